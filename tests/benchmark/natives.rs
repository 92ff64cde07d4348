//! The real aws provider against moto, directly and through `tfwasm run`.

use std::fs;
use std::process::Command;

use tfwasm_tests::aws::{Moto, provider};
use tfwasm_tests::{Client, Test, adopt};

use crate::Bench;
use crate::measure::{EMPTY_PLAN, peak_of_family, time};
use crate::report::{Table, megabytes, seconds, versus};

const REGIONS: [&str; 10] = [
    "us-east-1",
    "us-east-2",
    "us-west-1",
    "us-west-2",
    "eu-west-1",
    "eu-west-2",
    "eu-west-3",
    "eu-north-1",
    "eu-central-1",
    "ap-south-1",
];

#[derive(Clone, Copy)]
enum Route {
    Warm,
    Cold,
    Direct,
}

fn log_groups(resources: usize, aliases: usize) -> String {
    let mut config = String::new();
    for region in &REGIONS[..aliases] {
        config += &provider(region, &format!("alias = \"{region}\""));
        config += &format!(
            r#"
            resource "aws_cloudwatch_log_group" "{region}" {{
              provider = aws.{region}
              count    = {}
              name     = "group-${{count.index}}"
              tags     = {{ env = "test" }}
            }}
            "#,
            resources / aliases
        );
    }
    config
}

impl Bench {
    fn applied_aws(&self, moto: &Moto, client: Client, rules: &str, config: &str) -> Test {
        let tf = client
            .through_tfwasm(moto.test(client))
            .env("TFWASM", self.tfwasm());
        adopt(&tf, rules);
        tf.config(config)
            .run(&["apply", "-auto-approve"])
            .succeeds();
        tf
    }
}

pub fn run(bench: &Bench) {
    let mut table = Table::new(
        "Plan | Total CPU | Wall time | Peak memory | CPU with a cold cache | Memory then",
    );
    let workloads = [
        ("1 resource", Client::Terraform, 1, 1),
        ("50 resources", Client::Terraform, 50, 1),
        ("50 over 10 aliases", Client::Terraform, 50, 10),
        ("1 resource, OpenTofu", Client::OpenTofu, 1, 1),
    ];
    for (name, client, resources, aliases) in workloads {
        let moto = Moto::start();
        let tf = bench.applied_aws(&moto, client, "", &log_groups(resources, aliases));
        let plan = |route: &Route| -> Command {
            let mut command = tf.command(EMPTY_PLAN);
            match route {
                Route::Warm => {}
                Route::Cold => {
                    _ = fs::remove_dir_all(tf.path("cold"));
                    command.env("TFWASM_CACHE_DIR", tf.path("cold"));
                }
                Route::Direct => {
                    command = client.command_of(&tf);
                    command.args(EMPTY_PLAN);
                }
            }
            command
        };
        let routes = [Route::Warm, Route::Cold, Route::Direct];
        let [warm, cold, direct] = bench.race(&routes, |route| time(plan(route)));
        let [warm_peak, cold_peak, direct_peak] = routes.map(|route| peak_of_family(plan(&route)));
        table.row([
            name.into(),
            versus([warm.total_cpu(), direct.total_cpu()], seconds),
            versus([warm.wall, direct.wall], seconds),
            versus([warm_peak, direct_peak], megabytes),
            seconds(cold.total_cpu()),
            megabytes(cold_peak),
        ]);
    }
    bench.publish("natives", table);
}

pub fn run_rules(bench: &Bench) {
    let rule = |name: &str, attach: &str, lines: &str| {
        format!("[[modifier]]\nsource = 'stock:{name}'\nattach = ['{attach}']\n{lines}\n")
    };
    let rules = [
        String::new(),
        rule(
            "ignore-keys",
            "aws_*.tags",
            "may = ['keep-prior']\nconfig.keys = ['env']",
        ),
        rule(
            "protect",
            "aws_*",
            "may = ['deny']\nwhen = 'prior != null && prior.name.startsWith(\"group\")'",
        ),
        rule(
            "default-keys",
            "aws_*.tags",
            "may = ['set-default']\nconfig.values.env = 'test'",
        ),
    ];
    let moto = Moto::start();
    let config = log_groups(500, 1);
    let tf = bench.applied_aws(&moto, Client::Terraform, "", &config);
    let [none, ruled @ ..] = bench.race(&rules, |rule| {
        adopt(&tf, rule);
        // A rule that can explain the tag's absence has that to do on every resource.
        let explains = rule.contains("default-keys") || rule.contains("ignore-keys");
        tf.config(config.replace(
            r#"{ env = "test" }"#,
            if explains {
                "{}"
            } else {
                r#"{ env = "test" }"#
            },
        ));
        time(tf.command(EMPTY_PLAN))
    });
    let mut table = Table::new("Rule | Total CPU, with and without | Added");
    let names = [
        "`ignore-keys`, which keeps a tag",
        "`protect`, with a `when`",
        "`default-keys`, which adds a tag",
    ];
    for (name, times) in names.into_iter().zip(ruled) {
        let (with, without) = (times.total_cpu(), none.total_cpu());
        table.row([
            name.into(),
            format!("{} / {}", seconds(with), seconds(without)),
            format!("{:+.0}%", (with / without - 1.0) * 100.0),
        ]);
    }
    bench.publish("rules", table);
}
