//! Precompiling a guest for the first time, and again after a one-line edit.

use std::fs;
use std::path::Path;
use std::process::Command;

use tfwasm_tests::{Language, root};

use crate::Bench;
use crate::measure::{Times, median, time};
use crate::report::{Table, megabytes, ratio, seconds};

/// So many copies of the sample's REST resource make a Rust component of about 10 MB.
const COPIES: usize = 380;

pub fn run(bench: &Bench) {
    let mut table = Table::new(
        "Guest | Size | CPU, first time | After an edit | Less by | Wall time after an edit",
    );
    for language in Language::ALL {
        let [before, after] = components(bench, language);
        let rounds: Vec<_> = (0..bench.runs)
            .map(|_| precompile_in_turn(bench, [&before, &after]))
            .collect();
        let [first, second] =
            [0, 1].map(|turn| median(rounds.iter().map(|round| round[turn].total_cpu())));
        let wall = median(rounds.iter().map(|round| round[1].wall));
        let size = megabytes(before.len() as f64);
        table.row([
            format!("{language:?}"),
            size,
            seconds(first),
            seconds(second),
            ratio(first / second),
            seconds(wall),
        ]);
    }
    bench.publish("edits", table);
}

/// A new project's component, before and after an edit of its greeting.
fn components(bench: &Bench, language: Language) -> [Vec<u8>; 2] {
    let project = root()
        .join("target/edits")
        .join(language.name())
        .join("notes");
    let source = project.join(match language {
        Language::Rust => "src/lib.rs",
        Language::Python => "provider.py",
        Language::TypeScript => "provider.ts",
    });
    let _ = fs::remove_dir_all(&project);
    let mut new = Command::new(bench.tfwasm());
    new.args(["new", "--lang", &language.name()]).arg(&project);
    time(new);
    let mut code = fs::read_to_string(&source).unwrap();
    if language == Language::Rust {
        code = with_many_resources(&code);
    }
    [code.clone(), code.replace("}!", "}!!")].map(|code| {
        fs::write(&source, code).unwrap();
        build(bench, &project)
    })
}

fn with_many_resources(code: &str) -> String {
    let item = &code[code.find("/// An object in a REST API").unwrap()..];
    let mut all = code.to_owned();
    let mut offers = String::new();
    for number in 0..COPIES {
        // Each differs, or the compiler would merge them.
        let fields = format!("    name: String,\n    field{number}: Option<Vec<u32>>,");
        all += &format!(
            "mod m{number} {{ use super::*;\n{}}}\n",
            item.replace("    name: String,", &fields)
                .replace("struct Item", "pub struct Item")
        );
        offers += &format!(".resource::<m{number}::Item>(\"notes_item{number}\")");
    }
    all.replacen(
        "|provider| provider",
        &format!("|provider| provider{offers}"),
        1,
    )
}

fn build(bench: &Bench, project: &Path) -> Vec<u8> {
    let mut command = Command::new(bench.tfwasm());
    let output = command
        .arg("build")
        .arg(project)
        .env("CARGO_TARGET_DIR", root().join("target/edits/target"))
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    let (_, file) = said
        .trim_end()
        .rsplit_once("notes is ")
        .unwrap_or_else(|| panic!("{said}"));
    fs::read(file).unwrap()
}

/// Each at the same path, with a cache that starts empty.
fn precompile_in_turn(bench: &Bench, components: [&[u8]; 2]) -> [Times; 2] {
    let scratch = tempfile::tempdir_in(root().join("target")).unwrap();
    components.map(|component| {
        let file = scratch.path().join("guest.wasm");
        fs::write(&file, component).unwrap();
        let mut inspect = Command::new(bench.tfwasm());
        inspect
            .arg("inspect")
            .arg(file)
            .env("TFWASM_CACHE_DIR", scratch.path().join("cache"));
        time(inspect)
    })
}
