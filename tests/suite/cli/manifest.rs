//! Manifests, right and wrong, and what `inspect` shows of their components.

use super::*;

const GUEST: &str = "[[guest]]\nsource = \"load.wasm\"";

fn with_modifier(keys: &str) -> Folder {
    let pin = sha256(&component(IGNORE_KEYS));
    let modifier =
        format!("[[modifier]]\nsource = \"ignore-keys.wasm\"\nsha256 = \"{pin}\"\n{keys}");
    Folder::new(
        "load",
        &[LOAD, IGNORE_KEYS],
        &format!("{GUEST}\n{modifier}"),
    )
}

/// The error has each of `texts`, and underlines `marked` on its line of the manifest.
#[track_caller]
fn refuses(folder: &Folder, marked: &str, texts: &[&str]) {
    let error = folder
        .tfwasm(&["build", "--quiet"])
        .fails_with("--> ./tfwasm.toml:")
        .stderr;
    let lines: Vec<_> = error.lines().collect();
    let underlined = lines
        .windows(2)
        .filter_map(|pair| pair[0].get(pair[1].find('^')?..=pair[1].rfind('^')?));
    assert!(
        underlined.into_iter().any(|it| it == marked),
        "expected {marked} to be marked in\n{error}"
    );
    texts
        .iter()
        .for_each(|text| assert!(error.contains(text), "expected {text:?} in\n{error}"));
}

#[test]
fn a_misspelt_key_shows_its_line_and_a_suggestion() {
    let folder = Folder::new(
        "load",
        &[],
        "[[guest]]\nsource = \".\"\nalow = { env = [] }",
    );
    let expected = "\
error: unknown key `alow`
 --> ./tfwasm.toml:6:1
  |
6 | alow = { env = [] }
  | ^^^^
  |
  = help: did you mean `allow`?
";
    assert_eq!(folder.tfwasm(&["build"]).fails_with("").stderr, expected);
}

#[test]
fn each_mistake_is_marked_where_it_is() {
    let folder = Folder::new("load", &[LOAD], "");
    folder.write("crate/Cargo.toml", "");
    folder.write("text.wasm", "hello");
    for (entries, marked, text) in [
        ("", "[provider]", "add `[[guest]]`"),
        ("[[guests]]", "guests", "did you mean `guest`?"),
        ("[guest]\nsource = \".\"", "[guest]", "write `[[guest]]`"),
        ("[[guest]]", "[[guest]]", "missing key `source`"),
        ("[[guest]]\nsource = 1", "1", "expected path"),
        (
            "[[guest]]\nsource = \"lod.wasm\"",
            "\"lod.wasm\"",
            "there is no crate, script or .wasm file at",
        ),
        (
            "[[guest]]\nsource = \"text.wasm\"",
            "\"text.wasm\"",
            "not a WebAssembly component",
        ),
        (
            "[[guest]]\nsource = \"crate\"\nsha256 = \"00\"",
            "\"00\"",
            "a crate cannot be pinned",
        ),
        ("GUEST\nzzz = 1", "zzz", "expected one of `source`, `name`"),
        ("GUEST\nallow = { htp = [] }", "htp", "did you mean `http`?"),
        (
            "GUEST\nallow.http = [\"ftp://example.com\"]",
            "[\"ftp://example.com\"]",
            "cannot be granted",
        ),
        (
            "GUEST\nallow = { http = [\"${provider.url}\"] }",
            "[\"${provider.url}\"]",
            "has no `url`",
        ),
        (
            "GUEST\nlimits = { memory = 1 }",
            "memory",
            "did you mean `memory_mib`?",
        ),
        ("GUEST\nlimits = { memory_mib = 0 }", "0", "from 1 to 4096"),
        (
            "GUEST\nsecrets = [\"token\"]",
            "\"load.wasm\"",
            "`secrets` names token",
        ),
        ("GUEST\nname = \"\"", "\"\"", "one line of text"),
        ("GUEST\nGUEST", "[[guest]]", "two guests are called load"),
        (
            "GUEST\n[[modifier]]\nsource = \"crate\"\nattach = []",
            "[]",
            "attaches it nowhere",
        ),
        (
            "GUEST\n[[modifier]]\nsource = \".\"\nattach = []\nmay = [\"keep_prior\"]",
            "\"keep_prior\"",
            "`keep-prior`?",
        ),
    ] {
        folder.manifest("load", &entries.replace("GUEST", GUEST));
        refuses(&folder, marked, &[text]);
    }
}

#[test]
fn an_address_or_version_that_clients_would_refuse_is_refused() {
    let folder = Folder::empty();
    for (address, version, text) in [
        ("demo/load", "1.0.0", "three parts"),
        ("../demo/load", "1.0.0", "not a host name"),
        ("example.com/../load", "1.0.0", "only ASCII letters"),
        ("example.com/demo/my_load", "1.0.0", "only ASCII letters"),
        (
            "example.com/demo/terraform-provider-load",
            "1.0.0",
            "starts with `terraform-`",
        ),
        ("example.com/demo/load", "v1.0.0", "such as `1.2.0`"),
        ("example.com/demo/load", "1.0", "such as `1.2.0`"),
    ] {
        folder.write(
            "tfwasm.toml",
            format!("[provider]\naddress = {address:?}\nversion = {version:?}\n{GUEST}"),
        );
        refuses(
            &folder,
            &format!("{:?}", if version == "1.0.0" { address } else { version }),
            &[text],
        );
    }
}

#[test]
fn a_missing_or_unreadable_manifest_is_named() {
    let folder = Folder::empty();
    folder
        .tfwasm(&["build"])
        .fails_with("there is no tfwasm.toml in .; `tfwasm new NAME`");
    folder.write("tfwasm.toml", b"\xff\xfe[\0p\0");
    folder
        .tfwasm(&["build"])
        .fails_with("tfwasm.toml is not saved as UTF-8");
    folder.write("tfwasm.toml", "[provider]\nversion =\u{a0}\"1.0.0\"");
    folder.tfwasm(&["build"]).fails_with("this line has U+00A0");
    folder
        .tfwasm(&["build", "tfwasm.toml"])
        .fails_with("give the folder");
}

#[test]
fn crlf_a_byte_order_mark_and_accents_change_nothing() {
    let folder = Folder::of(LOAD);
    let expected = folder.tfwasm(&["schema", "--json"]).succeeds().stdout;
    folder.write("déjà vu/mon invité.wasm", component(LOAD));
    let manifest = folder
        .read("tfwasm.toml")
        .replace("load.wasm", "déjà vu/mon invité.wasm")
        .replace('\n', "\r\n");
    folder.write("tfwasm.toml", format!("\u{feff}{manifest}"));
    assert_eq!(
        tfwasm_in(root(), &["schema", "--json"])
            .arg(folder.root())
            .succeeds()
            .stdout,
        expected
    );

    folder.write("tfwasm.toml", format!("\u{feff}{manifest}nmae = 1\r\n"));
    refuses(&folder, "nmae", &["did you mean `name`?"]);
}

#[test]
fn guests_that_define_the_same_type_clash() {
    let folder = Folder::new(
        "load",
        &[LOAD],
        &format!("{GUEST}\n[[guest]]\nsource = \"./load.wasm\"\nname = \"twin\""),
    );
    refuses(
        &folder,
        "\"./load.wasm\"",
        &[
            "in guest twin",
            "load_set",
            "load_list",
            "guest load already defines it",
        ],
    );
}

#[test]
fn a_pin_admits_only_its_component() {
    let pin = sha256(&component(LOAD));
    let folder = Folder::new(
        "load",
        &[LOAD],
        &format!("{GUEST}\nsha256 = \"{}\"", pin.to_uppercase()),
    );
    folder.tfwasm(&["build"]).succeeds();

    folder.manifest("load", &format!("{GUEST}\nsha256 = \"{pin}\""));
    folder.write("load.wasm", component(CATALOG));
    refuses(
        &folder,
        &format!("{pin:?}"),
        &[
            "not the component that is pinned",
            &sha256(&component(CATALOG)),
        ],
    );
    // It was neither compiled nor run.
    folder
        .tfwasm(&["build"])
        .env("TFWASM_CACHE_DIR", folder.path("cache"))
        .fails_with("pinned");
    assert!(!folder.path("cache").exists());
}

#[test]
fn a_prebuilt_modifier_needs_a_pin_and_the_right_table() {
    let folder = Folder::new("load", &[LOAD, IGNORE_KEYS], "");
    folder.manifest(
        "load",
        &format!("{GUEST}\n[[modifier]]\nsource = \"ignore-keys.wasm\"\nattach = [\"*\"]"),
    );
    refuses(
        &folder,
        "\"ignore-keys.wasm\"",
        &["must be pinned", &sha256(&component(IGNORE_KEYS))],
    );
    folder.manifest("load", "[[guest]]\nsource = \"ignore-keys.wasm\"");
    refuses(
        &folder,
        "\"ignore-keys.wasm\"",
        &["list it under `[[modifier]]`"],
    );
}

#[test]
fn a_pattern_that_matches_nothing_is_an_error() {
    let folder = with_modifier(
        "attach = [\"load_*.tags\", \"load_set.tgs\", \"aws_*\"]\nconfig = { keys = [\"a\"] }",
    );
    refuses(
        &folder,
        "\"load_set.tgs\"",
        &["matches no attribute", "did you mean `load_set.tags`?"],
    );
    refuses(&folder, "\"aws_*\"", &["matches no resource type"]);
}

#[test]
fn settings_are_checked_against_the_modifiers_schema() {
    for (config, text) in [
        ("{ keys = \"a\" }", "keys: expected"),
        ("{ kyes = [] }", "kyes"),
        ("{}", "keys"),
    ] {
        let folder = with_modifier(&format!("attach = [\"*.tags\"]\nconfig = {config}"));
        refuses(&folder, config, &["for modifier ignore-keys", text]);
    }
}

#[test]
fn inspect_shows_what_is_offered_asked_for_and_granted() {
    let folder = Folder::new(
        "catalog",
        &[CATALOG],
        "[[guest]]\nsource = \"catalog.wasm\"\nallow = { env = [\"A\"] }",
    );
    let alone = folder
        .tfwasm(&["inspect", "catalog.wasm"])
        .succeeds()
        .stdout;
    for text in [
        &format!("sha256    {}", sha256(&component(CATALOG))),
        "provider setting token: string, optional, sensitive",
        "resource catalog_note",
        "function join",
        "asks for  allow = { http = [\"${provider.endpoint}\"] }",
        "granted   nothing",
        "wasi:http",
    ] {
        assert!(alone.contains(text), "expected {text:?} in\n{alone}");
    }
    assert!(
        folder
            .tfwasm(&["inspect", "."])
            .succeeds()
            .stdout
            .contains("granted   allow = { env = [\"A\"] }")
    );

    let folder = with_modifier("attach = [\"*.tags\"]\nconfig = { keys = [\"a\"] }");
    let report = folder.tfwasm(&["inspect"]).succeeds().stdout;
    for text in [
        "modifier ignore-keys",
        "settings  keys: ",
        "asks for  may = [\"keep-prior\"]",
        "granted   may = []",
    ] {
        assert!(report.contains(text), "expected {text:?} in\n{report}");
    }
}

#[test]
fn the_json_schema_has_every_key_that_the_reference_does() {
    let schema: tfwasm_tests::Value =
        serde_json::from_str(&tfwasm_in(root(), &["manifest-schema"]).succeeds().stdout).unwrap();
    let [guest, modifier] = ["Guest", "Modifier"].map(|table| &schema["definitions"][table]);
    assert_eq!(
        (&guest["required"], &guest["additionalProperties"]),
        (&json!(["source"]), &json!(false))
    );
    assert_eq!(
        modifier["properties"]["may"]["items"]["enum"],
        json!([
            "keep-prior",
            "set-computed",
            "set-default",
            "replace",
            "deny"
        ])
    );

    let reference = fs::read_to_string(root().join("docs/manifest.md")).unwrap();
    let tables = [&schema["definitions"]["Release"], guest, modifier];
    for table in tables
        .into_iter()
        .chain(["allow", "limits"].map(|key| &guest["properties"][key]))
    {
        for key in table["properties"].as_object().unwrap().keys() {
            assert!(
                reference.contains(&format!("| `{key}` |")),
                "docs/manifest.md lacks `{key}`"
            );
        }
    }
}

#[test]
fn every_command_has_examples_completions_and_a_place_in_the_reference() {
    let said = |arguments: &[&str]| tfwasm_in(root(), arguments).succeeds().stdout;
    let help = said(&["--help"]);
    let completions = said(&["completions", "bash"]);
    let reference = fs::read_to_string(root().join("docs/commands.md")).unwrap();
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|it| it.split_whitespace().next());
    let commands: Vec<_> = listed.filter(|command| *command != "help").collect();
    assert!(commands.contains(&"install"), "{help}");
    for command in commands {
        let help = said(&["help", command]);
        assert!(
            help.split_once("Examples:")
                .unwrap()
                .1
                .contains(&format!("tfwasm {command}")),
            "{help}"
        );
        assert!(
            completions.contains(&format!("tfwasm,{command})")),
            "no completion for {command}"
        );
        let options = help
            .split_whitespace()
            .filter(|word| word.starts_with("--") && word.len() > 2);
        for word in options.chain([format!("tfwasm {command}").as_str()]) {
            assert!(
                reference.contains(word.trim_end_matches([',', ';'])),
                "docs/commands.md lacks {word}"
            );
        }
    }
}

#[test]
fn colour_goes_only_to_a_terminal() {
    let folder = Folder::new("load", &[], "[[guests]]");
    let mut build = folder.tfwasm(&["build"]);
    build
        .env("TERM", "xterm")
        .env_remove("NO_COLOR")
        .env_remove("CLICOLOR");
    assert!(!build.said().stderr.contains('\u{1b}'));
    let on_terminal = wrapping(python("import pty, sys; pty.spawn(sys.argv[1:])"), &build)
        .succeeds()
        .stdout;
    assert!(
        on_terminal.contains("\u{1b}[") && on_terminal.contains("did you mean"),
        "{on_terminal}"
    );
}
