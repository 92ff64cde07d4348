//! `tfwasm docs`.

use super::*;
use tfwasm_tests::{Client, Provider};

fn documented() -> Folder {
    let folder = Folder::of(CATALOG);
    folder.write(
        "examples/resources/catalog_shelf/resource.tf",
        "\u{feff}# ``` is no way out\r\nlocals {}\r\n",
    );
    folder.write(
        "examples/resources/catalog_shelf/import.sh",
        "terraform import catalog_shelf.a hall/tall\n",
    );
    folder.tfwasm(&["docs"]).succeeds();
    folder
}

#[test]
fn the_example_providers_pages_are_fresh() {
    for folder in schema::examples() {
        tfwasm_in(&folder, &["docs", "--check"]).succeeds();
    }
}

#[test]
fn the_examples_in_those_pages_are_valid() {
    for folder in schema::examples() {
        let tf = Client::Terraform.test(Provider::install_with(tfwasm(), &folder));
        // The provider's own example declares it.
        fs::remove_file(tf.path("providers.tf.json")).unwrap();
        for (path, text) in files(&folder.join("examples")) {
            tf.write(&path.to_string_lossy().replace('/', "-"), text);
        }
        tf.run(&["validate", "-query", "-json"])
            .succeeds()
            .has_no_warnings();
        tf.run(&["fmt", "-check", "-diff"]).succeeds();
    }
}

/// The pages beside this file show every kind, every sort of rule, and unruly text that stays text.
#[test]
fn every_kind_gets_the_page_that_is_expected() {
    let (folder, expected) = (documented(), root().join("tests/suite/cli/pages"));
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        folder.tfwasm(&["docs", "--out"]).arg(&expected).succeeds();
    }
    let (pages, expected) = (files(&folder.path("docs")), files(&expected));
    assert_eq!(
        Vec::from_iter(pages.keys()),
        Vec::from_iter(expected.keys())
    );
    for (path, page) in pages {
        let [page, expected] = [&page, &expected[&path]].map(|page| String::from_utf8_lossy(page));
        assert!(
            page == expected,
            "{} is now as follows; UPDATE_SNAPSHOTS=1 accepts that\n{page}",
            path.display()
        );
    }
}

#[test]
fn checking_finds_an_edited_a_missing_and_a_leftover_page_and_writes_nothing() {
    let folder = documented();
    let (fresh, page) = (
        files(&folder.path("docs")),
        folder.read("docs/resources/note.md"),
    );
    folder.write("docs/resources/note.md", page.replace('\n', "\r\n"));
    folder.tfwasm(&["docs", "--check"]).succeeds();

    folder.write("docs/resources/note.md", page.clone() + "An edit.\n");
    folder.write("docs/resources/gone.md", page);
    fs::remove_file(folder.path("docs/index.md")).unwrap();
    let stale = files(&folder.path("docs"));
    let error = folder
        .tfwasm(&["docs", "--check"])
        .fails_with("run `tfwasm docs`")
        .stderr;
    assert!(
        ["note.md", "gone.md", "index.md"]
            .iter()
            .all(|page| error.contains(page))
            && !error.contains("shelf")
    );
    assert!(files(&folder.path("docs")) == stale);

    folder.tfwasm(&["docs"]).succeeds();
    assert!(files(&folder.path("docs")) == fresh);
}

#[test]
fn a_page_that_a_person_wrote_is_never_lost() {
    let folder = documented();
    for page in ["docs/guides/start.md", "docs/resources/retired.md"] {
        folder.write(page, "Mine.");
        folder.tfwasm(&["docs"]).succeeds();
        assert_eq!(folder.read(page), "Mine.");
    }
    folder.write("docs/index.md", "Mine.");
    folder
        .tfwasm(&["docs"])
        .fails_with("tfwasm did not write these pages");
    assert_eq!(folder.read("docs/index.md"), "Mine.");
}
