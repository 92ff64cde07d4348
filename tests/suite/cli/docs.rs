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
    let folder = documented();
    let expected = root().join("tests/suite/cli/pages");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        folder.tfwasm(&["docs", "--out"]).arg(&expected).succeeds();
    }
    let pages = files(&folder.path("docs"));
    let expected = files(&expected);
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
    let fresh = files(&folder.path("docs"));
    let page = folder.read("docs/resources/note.md");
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

const MARK: &str = "---\n# Written by `tfwasm docs`, which undoes any edit.\n";

/// As `tfplugindocs validate` requires.
#[test]
fn the_index_has_no_subcategory() {
    let folder = documented();
    assert!(!folder.read("docs/index.md").contains("subcategory"));
    assert!(
        folder
            .read("docs/resources/note.md")
            .contains("subcategory")
    );
}

#[test]
fn a_template_of_tfplugindocs_shapes_its_page() {
    let folder = documented();
    let default_page = folder.read("docs/resources/note.md");
    let (_, schema_and_import) = default_page.split_once("## Schema").unwrap();
    let template = r#"---
page_title: "{{.Name}} {{.Type}} - {{.ProviderName}}"
subcategory: "{{ index (split .Name "_") 1 | title }}"
description: |-
{{ .Description | plainmarkdown | trimspace | prefixlines "  " }}
---
{{/* Any kind of resource. */ -}}
{{ range .ExampleFiles }}{{ tffile . }}{{ end }}
{{- if .HasImport }}
{{ codefile "shell" .ImportFile }}
{{- else }}{{ .SchemaMarkdown }}

{{ .ImportMarkdown }}
{{- end }}
"#;
    folder.write(
        "templates/resources.md.tmpl",
        format!("\u{feff}{}", template.replace('\n', "\r\n")),
    );
    folder.tfwasm(&["docs"]).succeeds();

    assert_eq!(
        folder.read("docs/resources/note.md"),
        format!(
            "{MARK}page_title: \"catalog_note Resource - terraform-provider-catalog\"\n\
             subcategory: \"Note\"\ndescription: |-\n  A note on the server.\n---\n\
             ## Schema{schema_and_import}"
        )
    );
    let examples = "````terraform\n# ``` is no way out\nlocals {}\n````\n\
                    ```shell\nterraform import catalog_shelf.a hall/tall\n```\n";
    assert!(folder.read("docs/resources/shelf.md").ends_with(examples));
    assert!(!folder.read("docs/resources/unruly.md").contains("[2J<b>"));
    folder.tfwasm(&["docs", "--check"]).succeeds();
}

#[test]
fn a_pages_own_template_wins_and_guides_follow_theirs() {
    let folder = documented();
    folder.write("templates/resources.md.tmpl", "Any {{ .Type | lower }}.");
    folder.write("templates/resources/note.md", "Just {{ this }}.");
    folder.write(
        "templates/guides/start.md.tmpl",
        "Use {{ .ProviderShortName }}.",
    );
    folder.tfwasm(&["docs"]).succeeds();
    for (page, text) in [
        ("docs/resources/shelf.md", "Any resource."),
        ("docs/resources/note.md", "Just {{ this }}."),
        ("docs/guides/start.md", "Use catalog."),
    ] {
        assert_eq!(folder.read(page), format!("{MARK}---\n\n{text}"));
    }

    fs::remove_dir_all(folder.path("templates/guides")).unwrap();
    folder.tfwasm(&["docs"]).succeeds();
    assert!(!folder.path("docs/guides/start.md").exists());
}

#[test]
fn a_mistake_in_a_template_is_named() {
    let folder = documented();
    for (template, cause) in [
        ("{{ .Nmae }}", "Nmae"),
        ("{{ tffile \"absent.tf\" }}", "absent.tf"),
        ("\n{{ if }}", "template: 2:"),
    ] {
        folder.write("templates/index.md.tmpl", template);
        let said = folder
            .tfwasm(&["docs"])
            .fails_with("templates/index.md.tmpl");
        assert!(said.stderr.contains(cause), "{}", said.stderr);
    }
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
