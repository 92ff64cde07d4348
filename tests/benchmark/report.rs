//! Results as Markdown, for the terminal and for the performance page.

use std::process::Command;
use std::{fmt, fs};

use tfwasm_tests::{Client, root};

use crate::Bench;

pub struct Table(String);

impl Table {
    pub fn new(headings: &str) -> Self {
        Self(format!(
            "| {headings} |\n|---|{}\n",
            "--:|".repeat(headings.matches('|').count())
        ))
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.0 += &format!(
            "| {} |\n",
            cells.into_iter().collect::<Vec<_>>().join(" | ")
        );
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Bench {
    /// Prints a result. With `--write`, it also replaces what the page has between its two `<!-- NAME -->` marks.
    pub fn publish(&self, name: &str, result: impl fmt::Display) {
        println!("## {name}\n\n{result}");
        if self.write {
            let path = root().join("docs/performance.md");
            let mark = format!("<!-- {name} -->");
            let page = fs::read_to_string(&path).unwrap();
            let [before, _, after] = page.split(&mark).collect::<Vec<_>>()[..] else {
                panic!("{} needs two {mark} marks", path.display())
            };
            fs::write(path, format!("{before}{mark}\n\n{result}\n{mark}{after}")).unwrap();
        }
    }

    pub fn publish_chart(&self, svg: &str) {
        if self.write {
            fs::write(root().join("docs/performance.svg"), svg).unwrap();
        }
    }
}

pub fn machine(bench: &Bench) -> String {
    let first_line = |command: &mut Command| {
        let output = command
            .env("CHECKPOINT_DISABLE", "1")
            .output()
            .unwrap()
            .stdout;
        String::from_utf8_lossy(&output)
            .lines()
            .next()
            .unwrap_or_default()
            .to_owned()
    };
    let cpus = fs::read_to_string("/proc/cpuinfo").unwrap();
    let cpu = cpus
        .lines()
        .find_map(|line| Some(line.strip_prefix("model name")?.split_once(": ")?.1));
    let load = fs::read_to_string("/proc/loadavg").unwrap();
    format!(
        "{} cores of {}, Linux, load average {} at the start. {}, {}, {}. Medians of at least {} runs.\n",
        std::thread::available_parallelism().unwrap(),
        cpu.unwrap_or(std::env::consts::ARCH),
        load.split(' ').next().unwrap(),
        first_line(Command::new(bench.tfwasm()).arg("--version")),
        first_line(Command::new(Client::Terraform.path()).arg("version")),
        first_line(Command::new("go").args(["env", "GOVERSION"])),
        bench.runs,
    )
}

/// Ours, the rival's, and the rival's divided by ours.
pub fn versus([ours, rival]: [f64; 2], unit: fn(f64) -> String) -> String {
    format!(
        "{} / {} (**{}**)",
        unit(ours),
        unit(rival),
        ratio(rival / ours)
    )
}

pub fn seconds(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.0} µs", seconds * 1e6),
        ..1.0 => format!("{} ms", rounded(seconds * 1e3)),
        _ => format!("{} s", rounded(seconds)),
    }
}

pub fn megabytes(bytes: f64) -> String {
    format!("{} MB", rounded(bytes / 1e6))
}

pub fn ratio(ratio: f64) -> String {
    format!("{}×", rounded(ratio))
}

/// To about three digits.
fn rounded(number: f64) -> String {
    format!(
        "{number:.*}",
        usize::from(number < 100.0) + usize::from(number < 10.0)
    )
}
