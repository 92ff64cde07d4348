//! Everything else that users call, small and large.

use std::fs;
use std::process::Command;

use tfwasm_tests::gitea_server::Server;
use tfwasm_tests::mock::{Mock, Response};
use tfwasm_tests::{Provider, Test, json, real_random, root};

use crate::measure::{Times, empty_plan, time};
use crate::report::{Table, seconds, versus};
use crate::workload::Workload;
use crate::{Bench, terraform};

const APPLY: &[&str] = &["apply", "-auto-approve"];
const PLAN: &[&str] = &["plan"];

pub fn run(bench: &Bench) {
    beside_go(bench);
    alone(bench);
    commands(bench);
}

fn from_nothing(tf: &Test, arguments: &[&str]) -> Times {
    let _ = fs::remove_file(tf.path("terraform.tfstate"));
    time(tf.command(arguments))
}

fn beside_go(bench: &Bench) {
    let load = bench.rivals();
    let random = [bench.install("example-guests/random"), real_random()];
    let many = |kind: &str, count: usize, settings: &str| {
        format!("resource \"random_{kind}\" \"it\" {{\ncount = {count}\n{settings}\n}}\n")
    };
    let imports = |count: usize| {
        let import = format!(
            "import {{\nfor_each = range({count})\nto = random_id.it[each.key]\nid = \"p-9hUg\"\n}}\n"
        );
        import + &many("id", count, "byte_length = 4")
    };
    let mixed = [
        ("id", "byte_length = 8"),
        ("pet", ""),
        ("string", "length = 20"),
        ("uuid", ""),
    ];
    let cases: [(&str, &[Provider; 2], &[&str], String); _] = [
        (
            "`load`: create 1 resource",
            &load,
            APPLY,
            Workload::plain(1).config(),
        ),
        (
            "`load`: create 200 resources",
            &load,
            APPLY,
            Workload::plain(200).config(),
        ),
        (
            "`load`: create 20 sets of 10 rules",
            &load,
            APPLY,
            Workload {
                rules: 10,
                ..Workload::plain(20)
            }
            .config(),
        ),
        ("`random`: create 1 pet", &random, APPLY, many("pet", 1, "")),
        (
            "`random`: create 200 of four types",
            &random,
            APPLY,
            mixed.map(|(kind, it)| many(kind, 50, it)).concat(),
        ),
        (
            "`random`: create 10 passwords",
            &random,
            APPLY,
            many("password", 10, "length = 20"),
        ),
        ("`random`: plan 1 import", &random, PLAN, imports(1)),
        ("`random`: plan 200 imports", &random, PLAN, imports(200)),
    ];
    let mut table = Table::new("Command | Wall time | Provider CPU");
    for (name, providers, arguments, config) in cases {
        let tests = providers
            .clone()
            .map(|provider| terraform(provider, &config));
        let times = bench.race(&tests, |tf| from_nothing(tf, arguments));
        let figures = [times.map(|it| it.wall), times.map(|it| it.provider_cpu)];
        table.row(
            [name.into()]
                .into_iter()
                .chain(figures.map(|figure| versus(figure, seconds))),
        );
    }
    bench.publish("beside-go", table);
}

fn alone(bench: &Bench) {
    let provider = bench.install("tests/guests/bench");
    let api = Mock::start(|_| Response::json(200, json!({ "text": "hello" })));
    let data = |count: usize, requests: usize| {
        format!(
            "data \"bench_fetch\" \"it\" {{\ncount = {count}\nrequests = {requests}\nurl = \"{}\"\n}}",
            api.url
        )
    };
    let calls = |count: usize| {
        format!(
            "output \"it\" {{ value = sum([for i in range({count}) : provider::bench::double(i)]) }}"
        )
    };
    let list = |count: usize| {
        format!("list \"bench_note\" \"it\" {{\nprovider = bench\nlimit = {count}\n}}")
    };
    let config = ("main.tf", "plan");
    let query = ("main.tfquery.hcl", "query");

    let mut table = Table::new("Command | Wall time | Provider CPU | Client's own CPU");
    for (name, (file, command), text) in [
        ("Read 1 data source", config, data(1, 0)),
        ("Read 500 data sources", config, data(500, 0)),
        ("Make 1 HTTP request", config, data(1, 1)),
        ("Make 1,000 HTTP requests", config, data(10, 100)),
        ("Call a function once", config, calls(1)),
        ("Call a function 1,000 times", config, calls(1000)),
        ("List 10 objects", query, list(10)),
        ("List 5,000 objects", query, list(5000)),
    ] {
        let tf = terraform(provider.clone(), "");
        let [times] = bench.race(&[tf.write(file, text)], |tf| time(tf.command(&[command])));
        table.row(row_of(name, times));
    }
    gitea(bench, &mut table);
    bench.publish("alone", table);
}

fn row_of(name: &str, times: Times) -> [String; 4] {
    [
        name.into(),
        seconds(times.wall),
        seconds(times.provider_cpu),
        seconds(times.client_cpu),
    ]
}

fn gitea(bench: &Bench, table: &mut Table) {
    let server = Server::start("https");
    let tf = server.connect(terraform(bench.install("example-guests/gitea"), ""));
    tf.write("provider.tf", r#"provider "gitea" { ca = file("ca.pem") }"#);
    for (name, count) in [
        ("Refresh 1 Gitea organisation, over TLS", 1),
        ("Refresh 100 of them", 100),
    ] {
        tf.config(format!("resource \"gitea_organization\" \"it\" {{\ncount = {count}\nname = \"o${{count.index}}\"\n}}"));
        tf.run(&["apply", "-auto-approve", "-parallelism=1"])
            .succeeds();
        let [times] = bench.race(&[&tf], |tf| empty_plan(tf));
        table.row(row_of(name, times));
    }
}

fn commands(bench: &Bench) {
    let providers = ["example-guests/load", "tests/guests/wide"];
    for folder in providers {
        bench.install(folder);
    }
    let mut table = Table::new("Wall time | `load` | 1,000 types");
    for (name, command, output_flag, cached) in [
        ("`tfwasm build`, nothing changed", "build", None, true),
        ("`tfwasm build`, precompiling anew", "build", None, false),
        ("`tfwasm install`", "install", Some("--mirror"), true),
        ("`tfwasm docs`", "docs", Some("--out"), true),
    ] {
        let times = bench.race(&providers, |folder| {
            let scratch = tempfile::tempdir_in(root().join("target")).unwrap();
            let mut tfwasm = Command::new(bench.tfwasm());
            tfwasm.arg(command).arg(root().join(folder));
            if let Some(flag) = output_flag {
                tfwasm.arg(flag).arg(scratch.path());
            }
            if !cached {
                tfwasm.env("TFWASM_CACHE_DIR", scratch.path().join("cache"));
            }
            time(tfwasm)
        });
        table.row(
            [name.into()]
                .into_iter()
                .chain(times.map(|it| seconds(it.wall))),
        );
    }
    bench.publish("commands", table);
}
