//! `tfwasm schema`.

use super::*;
use tfwasm_tests::{Client, Provider, Value};

/// The folders of the example providers.
pub fn examples() -> Vec<PathBuf> {
    let folders = fs::read_dir(root().join("example-guests"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let providers: Vec<_> = folders
        .filter(|folder| folder.join("tfwasm.toml").exists())
        .collect();
    assert!(providers.contains(&root().join(LOAD)));
    providers
}

fn as_json(folder: &Path) -> Value {
    serde_json::from_str(&tfwasm_in(folder, &["schema", "--json"]).succeeds().stdout).unwrap()
}

#[test]
fn the_json_is_what_terraform_prints() {
    for folder in examples().into_iter().chain([root().join(CATALOG)]) {
        let tf = Client::Terraform.test(Provider::install_with(tfwasm(), &folder));
        let ours = as_json(&folder);
        let theirs = tf.run(&["providers", "schema", "-json"]).succeeds().json();
        let ours = format!("{ours:#}");
        let theirs = format!("{theirs:#}");
        let first = ours
            .lines()
            .zip(theirs.lines())
            .position(|(ours, theirs)| ours != theirs)
            .unwrap_or(0);
        let near = |text: &str| {
            text.lines()
                .skip(first.saturating_sub(8))
                .take(16)
                .collect::<Vec<_>>()
                .join("\n")
        };
        assert!(
            ours == theirs,
            "{}: ours has\n{}\nand the client's\n{}",
            folder.display(),
            near(&ours),
            near(&theirs)
        );
    }
}

#[test]
fn the_tree_shows_every_type_or_one_in_full() {
    let folder = Folder::of(CATALOG);
    let outline = folder.tfwasm(&["schema"]).succeeds().stdout;
    let shelf = "\
resource catalog_shelf
├── book: list of blocks, optional, at most 3
│   └── title: string, required
├── code: string, optional, write-only
├── layout: string, optional, deprecated
├── name: string, required
├── tags: map(string), optional
└── width: number, optional
";
    assert!(
        outline.contains(shelf)
            && outline.contains("function join(separator string, words ...string) string"),
        "{outline}"
    );

    let one = folder
        .tfwasm(&["schema", "--type", "catalog_shelf"])
        .succeeds()
        .stdout;
    assert!(
        one.contains("Defaults to 80.") && !one.contains("catalog_note"),
        "{one}"
    );
    let one = folder
        .tfwasm(&["schema", "--json", "--type", "catalog_note"])
        .succeeds()
        .stdout;
    assert!(
        one.contains("data_source_schemas") && !one.contains("catalog_shelf"),
        "{one}"
    );
    folder
        .tfwasm(&["schema", "--type", "catalog_self"])
        .fails_with("did you mean `catalog_shelf`?");
    assert!(
        !folder
            .tfwasm(&["schema", "--type", "catalog_unruly"])
            .succeeds()
            .stdout
            .contains('\u{1b}')
    );
}

#[test]
fn changes_that_would_break_users_are_listed_and_no_others() {
    const SHELF: &str = "/resource_schemas/catalog_shelf";
    let folder = Folder::of(CATALOG);
    let current = as_json(folder.root());
    let retyped =
        "resource catalog_shelf: types changed, but there is no new version to upgrade state to";
    // Each case says how the older release differed: at this place it had this key, or with null lacked it.
    let cases: [(&str, &str, Value, &[&str]); 17] = [
        ("", "functions", Value::Null, &[]),
        ("SHELF/block/attributes", "tags", Value::Null, &[]),
        ("SHELF/block/attributes/tags", "required", json!(true), &[]),
        (
            "SHELF/block/attributes/name",
            "description",
            json!("Other words."),
            &[],
        ),
        (
            "/resource_schemas",
            "catalog_gone",
            json!({}),
            &["resource catalog_gone: removed"],
        ),
        (
            "/provider/block/attributes",
            "region",
            json!({}),
            &["provider.region: removed"],
        ),
        (
            "/provider/block/attributes/token",
            "sensitive",
            Value::Null,
            &["provider.token: now sensitive"],
        ),
        (
            "SHELF/block/attributes",
            "name",
            Value::Null,
            &["resource catalog_shelf.name: new, and required"],
        ),
        (
            "SHELF/block/attributes/name",
            "required",
            Value::Null,
            &["resource catalog_shelf.name: now required"],
        ),
        (
            "SHELF/block/attributes/tags",
            "computed",
            json!(true),
            &["resource catalog_shelf.tags: no longer computed"],
        ),
        (
            "SHELF/block/attributes/tags",
            "type",
            json!(["list", "string"]),
            &[
                "resource catalog_shelf.tags: type changed from list(string) to map(string)",
                retyped,
            ],
        ),
        (
            "SHELF/block/block_types/book",
            "max_items",
            json!(5),
            &["resource catalog_shelf.book: now allows at most 3"],
        ),
        (
            "SHELF/block/block_types/book",
            "nesting_mode",
            json!("map"),
            &[
                "resource catalog_shelf.book: nesting changed from map to list",
                retyped,
            ],
        ),
        (
            "SHELF",
            "version",
            json!(1),
            &["resource catalog_shelf: no upgrade for state of version 1"],
        ),
        (
            "SHELF",
            "version",
            json!(3),
            &["resource catalog_shelf: version lowered from 3 to 2"],
        ),
        (
            "/functions/join",
            "parameters",
            json!([]),
            &["function join: takes another number of arguments"],
        ),
        (
            "/resource_identity_schemas/catalog_note/attributes/id",
            "required_for_import",
            Value::Null,
            &["identity of catalog_note.id: now required"],
        ),
    ];
    for (place, key, value, expected) in cases {
        let mut older = current.clone();
        let provider = &mut older["provider_schemas"]["example.com/demo/catalog"];
        let object = provider
            .pointer_mut(&place.replace("SHELF", SHELF))
            .unwrap()
            .as_object_mut()
            .unwrap();
        object.insert(key.into(), value);
        object.retain(|_, value| !value.is_null());
        folder.write(
            "older.json",
            format!("\u{feff}{older:#}").replace('\n', "\r\n"),
        );

        let said = folder.tfwasm(&["schema", "--compare", "older.json"]).said();
        let lines: Vec<_> = said.stdout.lines().collect();
        let as_expected = lines.len() == expected.len()
            && lines.iter().zip(expected).all(|(a, b)| a.starts_with(b));
        assert!(
            as_expected && said.code == Some(i32::from(!expected.is_empty())),
            "{place} {key}: {said:#?}"
        );
    }
    folder
        .tfwasm(&["schema", "--compare", "tfwasm.toml"])
        .fails_with("is not the output of `tfwasm schema --json`");
}

#[test]
fn replacing_the_real_random_provider_breaks_nothing() {
    let folder = Folder::of(RANDOM);
    let tf = Client::Terraform.test(tfwasm_tests::real_random());
    folder.write(
        "older.json",
        tf.run(&["providers", "schema", "-json"]).succeeds().stdout,
    );
    assert_eq!(
        folder
            .tfwasm(&["schema", "--compare", "older.json"])
            .succeeds()
            .stdout,
        ""
    );
}
