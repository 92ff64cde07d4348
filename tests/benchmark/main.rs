//! Measures the host beside HashiCorp's Go framework. It runs on Linux; `docs/performance.md` has the method.

mod blocklist;
mod breadth;
mod calls;
mod chart;
mod edits;
mod everyday;
mod growth;
mod measure;
mod natives;
mod plans;
mod report;
mod rpcs;
mod shapes;
mod sharing;
mod workload;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use tfwasm_tests::{Client, Provider, Test, go_provider, root};

use crate::workload::Workload;

/// Measures the host that the variable TFWASM names, or else target/release/tfwasm.
#[derive(Parser)]
pub struct Bench {
    /// What to measure [default: everything]
    sections: Vec<Section>,
    /// A workload for `plans` and `rpcs`, such as 200x10:set for 200 resources with a set of 10 rules
    #[arg(long = "workload", default_values = ["1", "500", "200x10:set", "1x1000:list", "1x300:set"])]
    workloads: Vec<Workload>,
    /// A kind of collection for `growth`
    #[arg(long = "shape", default_values = growth::SHAPES, value_parser = growth::SHAPES)]
    shapes: Vec<String>,
    /// How many runs each median is taken from
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Put the results in docs/performance.md
    #[arg(long)]
    write: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Section {
    /// `terraform plan` of each workload in each language, and the package's size
    Plans,
    /// Each RPC on its own, with a check that both providers answer alike
    Rpcs,
    /// Collections of 1,000 to 100,000 elements
    Growth,
    /// Each rule on 1,000 and 10,000 elements
    Shapes,
    /// One sensitive string of 4 and 40 MiB
    String,
    /// Precompiling in each language, at first and after an edit
    Edits,
    /// A plan that edits one member of a large set, under the real client
    Blocklist,
    /// A provider of 1,000 resource types
    Breadth,
    /// Ten providers in one process
    Sharing,
    /// What a sandboxed modifier adds to a plan of 500 resources
    Modifiers,
    /// Apply, import, data sources, functions, list, HTTP, `random` and the commands
    Everyday,
    /// The real aws provider, directly and through tfwasm
    Natives,
    /// What a stock rule adds to a plan of 500 aws resources
    Rules,
}

impl Bench {
    fn tfwasm(&self) -> PathBuf {
        let path = std::env::var_os("TFWASM")
            .map_or_else(|| root().join("target/release/tfwasm"), PathBuf::from);
        path.canonicalize().unwrap_or_else(|_| {
            panic!("{} is missing: run `cargo build --release`", path.display())
        })
    }

    fn install(&self, folder: &str) -> Provider {
        Provider::install_with(self.tfwasm(), root().join(folder))
    }

    /// The `load` provider: ours, then the peer.
    fn rivals(&self) -> [Provider; 2] {
        [
            self.install("example-guests/load"),
            go_provider("go-peer", "load"),
        ]
    }
}

/// A Go provider writes its trace log unless told not to, even when the client throws it away.
const LOGS: [&str; 5] = [
    "TF_LOG",
    "TF_LOG_PROVIDER",
    "TF_LOG_SDK",
    "TF_LOG_SDK_PROTO",
    "TF_LOG_SDK_FRAMEWORK",
];

/// A working directory with a configuration, and all logs off.
fn terraform(provider: Provider, config: &str) -> Test {
    // The client runs `uname` if it finds one, which would count as provider CPU.
    let mut tf = Client::Terraform.test(provider).env("PATH", "");
    for name in LOGS {
        tf = tf.env(name, "off");
    }
    tf.config(config);
    tf
}

fn main() {
    measure::stand_in_for_a_provider();
    let bench = Bench::parse();
    bench.publish("machine", report::machine(&bench));
    let sections = if bench.sections.is_empty() {
        Section::value_variants()
    } else {
        &bench.sections
    };
    for section in sections {
        match section {
            Section::Plans => plans::run(&bench),
            Section::Rpcs => rpcs::run(&bench),
            Section::Growth => growth::run(&bench),
            Section::Shapes => shapes::run(&bench),
            Section::String => shapes::large_string(&bench),
            Section::Edits => edits::run(&bench),
            Section::Modifiers => sharing::modifiers(&bench),
            Section::Blocklist => blocklist::run(&bench),
            Section::Breadth => breadth::run(&bench),
            Section::Sharing => sharing::run(&bench),
            Section::Everyday => everyday::run(&bench),
            Section::Natives => natives::run(&bench),
            Section::Rules => natives::run_rules(&bench),
        }
    }
}
