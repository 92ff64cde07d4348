//! `terraform plan` with nothing to change, ours beside the Go peer.

use std::path::Path;

use crate::measure::{empty_plan, provider_peaks};
use crate::report::{Table, megabytes, seconds, versus};
use crate::{Bench, chart};

pub fn run(bench: &Bench) {
    let providers = bench.rivals();
    let [python, typescript] =
        ["python", "typescript"].map(|it| bench.install(&format!("example-guests/{it}/load")));
    let everyone = [
        providers[0].clone(),
        providers[1].clone(),
        python,
        typescript,
    ];
    let mut scripts = Table::new(
        "Workload | Python: provider CPU | Wall time | TypeScript: provider CPU | Wall time",
    );
    let mut table =
        Table::new("Workload | Wall time | Provider CPU | Peak memory | Client's own CPU");
    let mut bars = Vec::new();
    for workload in &bench.workloads {
        let tests = workload.applied(&everyone);
        let [ours, go, python, typescript] = bench.race(&tests, empty_plan);
        let beside_go = [python, typescript].into_iter().flat_map(|it| {
            [[it.provider_cpu, go.provider_cpu], [it.wall, go.wall]]
                .map(|pair| versus(pair, seconds))
        });
        scripts.row([workload.to_string()].into_iter().chain(beside_go));
        let mut peaks = tests
            .into_iter()
            .zip(&providers)
            .map(|(tf, provider)| provider_peaks(tf, provider));
        let peaks = [(); 2].map(|()| peaks.next().unwrap().into_iter().fold(0.0, f64::max));
        table.row([
            workload.to_string(),
            versus([ours.wall, go.wall], seconds),
            versus([ours.provider_cpu, go.provider_cpu], seconds),
            versus(peaks, megabytes),
            format!("{} / {}", seconds(ours.client_cpu), seconds(go.client_cpu)),
        ]);
        bars.push((workload.to_string(), [ours, go]));
    }
    bench.publish("plans", table);
    bench.publish("scripts", scripts);
    bench.publish_chart(&chart::draw(&bars));

    let [ours, go, python, typescript] = everyone.map(|provider| size(&provider.package()) as f64);
    bench.publish(
        "size",
        format!(
            "The installed `load` package: {}. In Python it has {}, and in TypeScript {}.\n",
            versus([ours, go], megabytes),
            megabytes(python),
            megabytes(typescript)
        ),
    );
}

fn size(path: &Path) -> u64 {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| size(&entry.unwrap().path())).sum(),
        Err(_) => path.metadata().unwrap().len(),
    }
}
