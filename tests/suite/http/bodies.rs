//! Bodies that are packed, in parts or larger than a guest's memory.

use super::{relay::Relay, *};
use flate2::{Compression, write::GzEncoder};
use futures_util::{StreamExt, stream};
use http_body_util::{BodyExt, StreamBody};
use hyper::{
    body::{Bytes, Frame, Incoming},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::TokioIo;
use std::{
    io::{self, Write},
    sync::mpsc,
};

const MIB: usize = 1 << 20;
const GIB: usize = 1 << 30;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn gzip_is_unpacked_and_a_bomb_is_refused() {
    let packed = gzip(b"hello");
    let as_text = String::from_utf8_lossy(&packed).into_owned();
    let bomb = gzip(&vec![b'x'; MIB]).repeat(300);
    let api = Mock::start(move |request| {
        let response = match request.path.as_str() {
            "/hello" => Response::new(200, packed.clone()),
            "/cut" => Response::new(200, &packed[..packed.len() - 4]),
            "/bomb" => Response::new(200, bomb.clone()),
            _ => Response::new(204, ""),
        };
        response.header("content-encoding", "gzip")
    });
    let steps = [
        "GET /hello",
        "raw /hello",
        "GET /empty",
        "download /bomb",
        "GET /bomb",
        "POST /cut",
    ];
    let [hello, raw, empty, streamed, whole, cut] = probe(&web(), &api.url, "", steps);
    assert_eq!([hello, raw, empty], ["hello", &as_text, ""]);
    assert_eq!(streamed, (300 * MIB).to_string());
    assert_failed(
        &whole,
        "unpacks to more than a quarter of `limits.memory_mib`",
    );
    assert_failed(&cut, "not valid gzip");
}

#[test]
fn files_multipart_bodies_and_a_host_header_arrive() {
    let api = Mock::start(|request| match request.path.as_str() {
        "/moved" => Response::new(307, "").header("location", "/"),
        _ => Response::new(200, request.body.clone()),
    });
    let tf = web();
    tf.write("uploads/é a.txt", "contents");
    let [file, form, _] = probe(&tf, &api.url, "", ["file /moved", "multipart /", "host /"]);
    assert_eq!(file, "contents");

    let seen = api.requests();
    let content_type = seen[2].header("content-type").unwrap();
    let boundary = content_type
        .strip_prefix("multipart/form-data; boundary=")
        .unwrap();
    let expected = format!(
        "--{boundary}\r\nContent-Disposition: form-data; name=\"title\"\r\n\r\nhello\r\n\
         --{boundary}\r\nContent-Disposition: form-data; name=\"document\"; filename=\"é a.txt\"\r\n\
         Content-Type: text/plain\r\n\r\ncontents\r\n--{boundary}--\r\n"
    );
    assert_eq!(form, expected);
    assert_eq!(seen[3].header("host"), Some("virtual.test"));
}

/// Answers `GET /N` with N bytes, a PUT with the size of its body, and `/full` with a refusal before it reads any.
fn bulk_server(after_each_body: impl Fn() + Clone + Send + Sync + 'static) -> Relay {
    let answer = move |request: hyper::Request<Incoming>| {
        let after_each_body = after_each_body.clone();
        async move {
            let mut response = hyper::Response::builder();
            let last_segment = request.uri().path().rsplit('/').next().unwrap();
            let (piece, pieces) = if request.uri().path().starts_with("/full") {
                response = response.status(413);
                (Bytes::from("too large"), 1)
            } else if request.method() == "GET" {
                let size: usize = last_segment.parse().unwrap();
                (Bytes::from(vec![b'x'; MIB]), size / MIB)
            } else {
                let mut body = request.into_body();
                let mut size = 0;
                while let Some(frame) = body.frame().await {
                    size += frame?.data_ref().map_or(0, Bytes::len);
                }
                after_each_body();
                (Bytes::from(size.to_string()), 1)
            };
            let frames = stream::repeat(piece).take(pieces);
            let frames = frames.map(|piece| io::Result::Ok(Frame::data(piece)));
            hyper::Result::Ok(response.body(StreamBody::new(frames)).unwrap())
        }
    };
    Relay::listen(move |stream| {
        let service = service_fn(answer.clone());
        let connection = http1::Builder::new().serve_connection(TokioIo::new(stream), service);
        async { connection.await.map_err(io::Error::other) }
    })
}

/// The most memory that any provider running in this folder has used, in MiB.
#[cfg(target_os = "linux")]
fn peak_memory_of_provider_in(folder: &std::path::Path) -> usize {
    use std::fs;
    let peak = |process: fs::DirEntry| {
        let is_here = fs::read_link(process.path().join("cwd")).ok()? == folder;
        let status = fs::read_to_string(process.path().join("status")).ok()?;
        if !is_here || !status.starts_with("Name:\tterraform-prov") {
            return None;
        }
        let mut words = status
            .split_whitespace()
            .skip_while(|word| *word != "VmHWM:");
        words.nth(1)?.parse::<usize>().ok()
    };
    let processes = fs::read_dir("/proc").unwrap().flatten();
    processes.filter_map(peak).max().expect("a provider runs") >> 10
}

#[cfg(target_os = "linux")]
#[test]
fn a_gibibyte_goes_up_and_down_in_flat_memory() {
    use std::sync::{Arc, Mutex};
    let tf = web();
    let peak = Arc::new(Mutex::new(0));
    let folder = tf.path(".").canonicalize().unwrap();
    let measured = peak.clone();
    let server =
        bulk_server(move || *measured.lock().unwrap() = peak_memory_of_provider_in(&folder));
    let steps = [format!("download /{GIB}"), format!("upload /{GIB}")];
    let results = probe(&tf, &server.url("http"), "", [&steps[0], &steps[1]]);
    assert_eq!(results, [GIB.to_string(), GIB.to_string()]);
    let peak = *peak.lock().unwrap();
    println!("the provider's memory peaked at {peak} MiB");
    assert!(peak < 128, "the provider used {peak} MiB");
}

#[test]
fn an_upload_needs_no_length_and_ends_when_the_server_turns_it_down() {
    let server = bulk_server(|| ());
    let size = 100 * MIB;
    let steps = [
        format!("chunked /{size}"),
        format!("upload /full/{}", 1024 * GIB),
    ];
    let [chunked, refused] = probe(&web(), &server.url("http"), "", [&steps[0], &steps[1]]);
    assert_eq!(chunked, size.to_string());
    assert_failed(&refused, "/full/");
}

#[test]
fn half_a_body_is_not_passed_off_as_whole_when_the_guest_traps() {
    let (ended, endings) = mpsc::channel();
    let server = bulk_server(move || ended.send(()).unwrap());
    // The host still holds the first, and is already sending the second.
    for size in [MIB, 70 * MIB] {
        let step = format!("abandoned /{size}");
        run_probe(&web(), &server.url("http"), "", &[&step]).fails_with("the source broke");
    }
    assert_eq!(endings.try_iter().count(), 0);
}

#[test]
fn a_60_mib_string_is_created_and_saved() {
    let api = Mock::start(|request| {
        let rest = request.body.strip_prefix('{').unwrap();
        Response::new(201, format!(r#"{{"id": "19", {rest}"#))
    });
    let tf = web();
    tf.write("text", "x".repeat(60 * MIB));
    let note = r#"resource "web_note" "it" { text = file("text") }"#;
    let outcome = tf.config(provider(&api.url, "") + note).run(&APPLY);
    let outcome = outcome.succeeds().has("web_note.it.id", "19");
    assert_eq!(outcome.string("web_note.it.text").len(), 60 * MIB);
}

#[test]
fn an_object_too_large_for_the_guests_memory_is_refused_before_anything_is_sent() {
    let api = echo();
    let tf = Client::Terraform.test(tfwasm_tests::manifest(
        r#"provider = { address = "example.com/demo/web", version = "0.1.0" }
           [[guest]]
           source = "$ROOT/tests/guests/web"
           allow.http = ["${provider.endpoint}"]
           limits.memory_mib = 16"#,
    ));
    tf.write("text", "x".repeat(3 * MIB));
    let note = r#"resource "web_note" "it" { text = file("text") }"#;
    tf.config(provider(&api.url, "") + note)
        .run(&APPLY)
        .fails_with("needs 25 MiB of memory to create this object safely, and has 16 MiB");
    assert!(api.take_requests().is_empty());
}
