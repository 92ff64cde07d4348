//! A step is a verb and a path, such as `GET /hello`.

use crate::api;
use std::{
    io::{self, Read, Write},
    time::Duration,
};
use tfwasm_sdk::{
    http::{Multipart, Paging, types},
    prelude::*,
};

#[derive(Model)]
pub struct Probe {
    steps: Vec<String>,
    /// What each step gave, or `failed: ` and its error.
    results: Computed<Vec<String>>,
}

#[define]
impl DataSource for Probe {
    fn read(self, cx: &Context) -> Result<Self> {
        let mut results = Vec::new();
        for step in &self.steps {
            results.push(take(step, cx).unwrap_or_else(|error| format!("failed: {error}")));
        }
        Ok(Self {
            results: results.into(),
            ..self
        })
    }
}

fn take(step: &str, cx: &Context) -> Result<String> {
    let (verb, path) = step.split_once(' ').context("A step needs a path")?;
    let api = api(cx)?;
    let request = match verb {
        "GET" => api.get(path),
        "POST" | "PUT" | "DELETE" => api.request(verb, path).json("body"),
        "once" => api.retries(0).post(path).json("body"),
        "impatient" => api.timeout(Duration::from_millis(200)).post(path),
        "unchecked" => api.insecure(true)?.get(path),
        "host" => api.get(path).header("host", "virtual.test"),
        "raw" => api.get(path).header("accept-encoding", "identity"),
        "large" => api
            .put(path)
            .bytes("text/plain", "0123456789".repeat(300_000)),
        "file" => api.put(path).file("text/plain", "uploads/é a.txt"),
        "multipart" => {
            let form = Multipart::new().text("title", "hello");
            api.post(path)
                .multipart(form.file("document", "text/plain", "uploads/é a.txt"))
        }
        "upload" => {
            let length = number_in(path)?;
            api.put(path)
                .stream("text/plain", Some(length), io::repeat(b'x'))
        }
        "chunked" => {
            let reader = io::repeat(b'x').take(number_in(path)?);
            api.put(path).stream("text/plain", None, reader)
        }
        "abandoned" => {
            let reader = io::repeat(b'x').take(number_in(path)?).chain(Panicking);
            api.put(path).stream("text/plain", None, reader)
        }
        "download" => {
            let mut counter = Counter(0);
            api.get(path).download(&mut counter)?;
            return Ok(counter.0.to_string());
        }
        "status" => return Ok(api.get(path).send()?.status.to_string()),
        "find" => return Ok(format!("{:?}", api.get(path).find::<String>()?)),
        "pages" => {
            let items = api.get(path).items::<String>(Paging::link_header());
            return Ok(items.collect::<Result<Vec<_>>>()?.join(" "));
        }
        "crate" => {
            let request = types::Request::put(path)
                .header("x-from", "crate")
                .body("body")?;
            let response = api.send(request)?;
            return Ok(format!(
                "{} {}",
                response.status(),
                str::from_utf8(response.body())?
            ));
        }
        _ => bail!("There is no step {verb:?}"),
    };
    Ok(request.send()?.ok()?.text())
}

fn number_in(path: &str) -> Result<u64> {
    Ok(path.rsplit('/').next().unwrap_or_default().parse()?)
}

struct Panicking;

impl Read for Panicking {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("the source broke")
    }
}

/// Counts the `x`s that it is given.
struct Counter(u64);

impl Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.iter().filter(|byte| **byte == b'x').count() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
