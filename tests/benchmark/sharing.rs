//! Several guests in one process.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use sha2::{Digest, Sha256};
use tfwasm_tests::{Client, Provider, root};

use crate::measure::{EMPTY_PLAN, empty_plan, median, peak_memory, provider_peaks};
use crate::report::{Table, megabytes, seconds, versus};
use crate::workload::Workload;
use crate::{Bench, terraform};

pub fn run(bench: &Bench) {
    let [ours, go] = bench.rivals();
    let [one, ten] =
        [1, 10].map(|count| median((0..bench.runs).map(|_| served(bench, &ours, count))));
    let result = format!(
        "Ten providers: {}. Each guest after the first adds {}.\n",
        versus([ten, ten_processes(&go)], megabytes),
        megabytes((ten - one) / 9.0)
    );
    bench.publish("sharing", result);
}

fn resource(number: usize, provider: &str) -> String {
    format!("resource \"load_set\" \"r{number}\" {{\nprovider = {provider}\nname = \"a\"\n}}\n")
}

/// The peak memory of `tfwasm serve` after an apply and a plan over some providers.
fn served(bench: &Bench, load: &Provider, count: usize) -> f64 {
    let tf = Client::Terraform.test_without_provider();
    let mut files = walkdir::WalkDir::new(load.package())
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let component = fs::read(
        files
            .find(|path| path.extension() == Some("wasm".as_ref()))
            .unwrap(),
    )
    .unwrap();
    let mut serve = Command::new(bench.tfwasm());
    serve
        .arg("serve")
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut required = String::new();
    let mut resources = String::new();
    for number in 0..count {
        let address = format!("example.com/demo{number}/load");
        // A custom section makes each component another one, so that no code is shared.
        tf.write(
            &format!("{number}/load.wasm"),
            [&component[..], &[0, 3, 1, b'n', number as u8]].concat(),
        );
        tf.write(
            &format!("{number}/tfwasm.toml"),
            format!("provider = {{ address = '{address}', version = '0.1.0' }}\nguest = [{{ source = 'load.wasm' }}]"),
        );
        required += &format!("p{number} = {{ source = \"{address}\" }}\n");
        resources += &resource(number, &format!("p{number}"));
        // Compiling is a build's cost, and is timed there.
        let folder = tf.path(&number.to_string());
        assert!(
            Command::new(bench.tfwasm())
                .arg("build")
                .arg(&folder)
                .output()
                .unwrap()
                .status
                .success()
        );
        serve.arg(folder);
    }
    tf.config(format!(
        "terraform {{\nrequired_providers {{\n{required}}}\n}}\n{resources}"
    ));
    let mut server = serve.spawn().unwrap();
    let line = BufReader::new(server.stdout.as_mut().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    let (variable, value) = line.split_once('=').unwrap();
    let tf = tf.env(variable, value.trim_matches('\''));
    let outcomes = [&["apply", "-auto-approve"], EMPTY_PLAN].map(|arguments| tf.run(arguments));
    let peak = peak_memory(server.id());
    kill_process(Pid::from_child(&server), Signal::TERM).unwrap();
    server.wait().unwrap();
    for outcome in outcomes {
        outcome.succeeds();
    }
    peak
}

/// The client starts a process for each alias, as it would for each of ten providers.
fn ten_processes(peer: &Provider) -> f64 {
    let alias = |number| {
        format!("provider \"load\" {{ alias = \"p{number}\" }}\n")
            + &resource(number, &format!("load.p{number}"))
    };
    let tf = terraform(peer.clone(), &(0..10).map(alias).collect::<String>());
    tf.run(&["apply", "-auto-approve"]).succeeds();
    provider_peaks(tf, peer).iter().rev().take(10).sum()
}

pub fn modifiers(bench: &Bench) {
    let from_root = |path: &str| format!("source = {:?}\n", root().join(path));
    let pinned = |path: &str| {
        let component =
            fs::read(root().join(path)).expect("run `make -C example-guests/modifiers`");
        format!(
            "{}sha256 = '{}'\n",
            from_root(path),
            hex::encode(Sha256::digest(component))
        )
    };
    let tidy = |path: &str| {
        from_root(path)
            + "attach = ['load_*.tags']\nmay = ['set-default', 'keep-prior', 'deny']\nconfig.owner = 'ops'"
    };
    let modifiers = [
        (
            "Rust",
            from_root("tests/guests/scripted-modifier") + "attach = ['load_*']\nmay = ['deny']",
        ),
        ("Python", tidy("tests/script-guests/python/tidy/tidy.py")),
        (
            "TypeScript",
            tidy("tests/script-guests/typescript/tidy/tidy.ts"),
        ),
        (
            "`require-tags`, Python with no SDK",
            pinned("target/modifiers/require-tags.wasm")
                + "attach = ['load_*.tags']\nmay = ['deny']\nconfig.keys = ['env']",
        ),
        (
            "`protect`, JavaScript with no SDK",
            pinned("target/modifiers/protect.wasm") + "attach = ['load_*']\nmay = ['deny']",
        ),
    ];

    let load = "provider = { address = 'example.com/demo/load', version = '0.1.0' }\n[[guest]]\n"
        .to_owned()
        + &from_root("example-guests/load");
    let mut table = Table::new(
        "Modifier | Wall time, with and without | Added | Provider CPU, with and without",
    );
    for (name, entry) in modifiers {
        let providers = [format!("{load}[[modifier]]\n{entry}"), load.clone()];
        let providers =
            providers.map(|manifest| Provider::from_manifest(bench.tfwasm(), &manifest));
        let workload = Workload::plain(500);
        let tests = workload.applied(&providers);
        let [with, without] = bench.race(&tests, empty_plan);
        table.row([
            name.into(),
            format!("{} / {}", seconds(with.wall), seconds(without.wall)),
            format!("{:+.0}%", (with.wall / without.wall - 1.0) * 100.0),
            format!(
                "{} / {}",
                seconds(with.provider_cpu),
                seconds(without.provider_cpu)
            ),
        ]);
    }
    bench.publish("modifiers", table);
}
