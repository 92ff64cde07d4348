//! A step is a verb and its argument, such as `read shelf/a.txt`. After `try`, its error becomes its result.

use std::{
    env, fs,
    io::{Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    thread,
    time::{Duration, UNIX_EPOCH},
};
use tfwasm_sdk::{Lock, cache, prelude::*, socket};

pub fn take(steps: &[String], cx: &Context) -> Result<Vec<String>> {
    let mut results = Vec::new();
    let mut locks = Vec::new();
    for step in steps {
        let result = match step.strip_prefix("try ") {
            Some(step) => one(step, &results, &mut locks, cx)
                .unwrap_or_else(|error| format!("failed: {error}")),
            None => one(step, &results, &mut locks, cx)?,
        };
        results.push(result);
    }
    Ok(results)
}

fn one(step: &str, results: &[String], locks: &mut Vec<Lock>, cx: &Context) -> Result<String> {
    let (verb, argument) = step.split_once(' ').unwrap_or((step, ""));
    let milliseconds = || argument.parse().map(Duration::from_millis);
    match verb {
        "GET" | "POST" | "PUT" | "impatient" | "upload" | "limited" => {
            return request(verb, argument, cx);
        }
        "fault" => return crate::faults::commit(argument, cx),
        "login" => {
            return cache::get_or_insert("token", milliseconds()?, || {
                request("POST", "/login", cx)
            });
        }
        "cached" => return Ok(cache::get("token")?.unwrap_or_default()),
        "now" => return Ok(UNIX_EPOCH.elapsed()?.as_millis().to_string()),
        "variable" => return Ok(tfwasm_sdk::env::var(argument)?.unwrap_or_default()),
        "getenv" => return Ok(env::var(argument)?),
        "environment" => {
            return Ok(env::vars()
                .map(|variable| variable.0)
                .collect::<Vec<_>>()
                .join(" "));
        }
        "read" => return Ok(fs::read_to_string(argument)?),
        "list" => return list(argument),
        "connect" => return ping(TcpStream::connect(argument)?),
        "socket" => return ping(socket::connect(argument)?),
        "socket-http" => return request("GET", &(socket::url(argument)? + "/version"), cx),
        "run" => return tfwasm_sdk::run_helper(argument.split('|')),
        "log" => log::debug!("{argument}{}", results.concat()),
        "listen" => drop(TcpListener::bind(argument)?),
        "write" => fs::write(argument, "written")?,
        "mkdir" => fs::create_dir_all(argument)?,
        "remove" => fs::remove_dir_all(argument)?,
        "rename" => argument
            .split_once(' ')
            .map_or(Ok(()), |(old, new)| fs::rename(old, new))?,
        "link" => fs::hard_link(argument, "desk/link")?,
        "lock" => locks.push(tfwasm_sdk::lock(argument)?),
        "sleep" => tfwasm_sdk::sleep(milliseconds()?)?,
        "await" => tfwasm_sdk::wait_until(|| Ok(fs::exists(argument)?.then_some(())))?,
        "doze" => thread::sleep(milliseconds()?),
        "checkpoint" => cx.checkpoint(&Value::object([
            ("steps", Value::UNKNOWN),
            ("results", Value::list(results.to_vec())),
        ]))?,
        "print" => println!("{argument}"),
        "secret" => cx.add_secret(&results.concat()),
        "present" => drop(
            crate::client(None, cx)?
                .get("/")
                .header("x-api-key", results.concat())
                .send()?,
        ),
        "tell" => {
            log::info!("logged {}", results.concat());
            eprintln!("printed {}", results.concat());
            panic!("panicked with {:?}", results.concat());
        }
        _ => bail!("There is no step {verb:?}"),
    }
    Ok(String::new())
}

/// `target` is a whole URL, or a path below the provider's endpoint.
fn request(verb: &str, target: &str, cx: &Context) -> Result<String> {
    let (url, path) = if target.starts_with('/') {
        (None, target)
    } else {
        (Some(target), "")
    };
    let client = crate::client(url, cx)?;
    let request = match verb {
        "GET" => client.get(path),
        "impatient" => client.timeout(Duration::from_millis(200)).post(path),
        "upload" => client
            .put(path)
            .bytes("text/plain", "0123456789".repeat(300_000)),
        "limited" => client.rate_limit(Duration::from_millis(200), 1).get(path),
        method => client.request(method, path).json("body"),
    };
    Ok(request.send()?.ok()?.text())
}

fn list(directory: &str) -> Result<String> {
    let names =
        fs::read_dir(directory)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    Ok(Vec::from_iter(names.collect::<Result<BTreeSet<_>>>()?).join(" "))
}

fn ping(mut stream: TcpStream) -> Result<String> {
    let mut answer = String::new();
    stream.write_all(b"ping")?;
    stream.shutdown(Shutdown::Write)?;
    stream.read_to_string(&mut answer)?;
    Ok(answer)
}
