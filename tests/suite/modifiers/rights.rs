use super::{ACCOUNT, ALL_RIGHTS, account, scripted};
use tfwasm_tests::UNKNOWN;

#[test]
fn each_right_does_what_it_says() {
    let tf = scripted(&format!("{ALL_RIGHTS}\nconfig = {{ region = \"us\" }}"));
    tf.apply(account("keep name", r#"name = "old""#));
    tf.plan(account("keep name", r#"name = "new""#))
        .changes_nothing();

    tf.apply(account("replace name", r#"name = "old""#))
        .updates(ACCOUNT);
    tf.apply(account("replace name", r#"name = "new""#))
        .replaces(ACCOUNT);

    tf.try_plan(account("deny Not today", ""))
        .fails_with("Modifier scripted-modifier denies this")
        .fails_with("Not today");

    tf.config("").run(&["state", "rm", ACCOUNT]).succeeds();
    tf.plan(account("set region", ""))
        .has("sdk_account.a.region", "us");
    tf.apply(account("set region", ""))
        .has("sdk_account.a.region", "us");
}

#[test]
fn a_right_that_the_manifest_does_not_give_fails_the_plan() {
    let scripts = [
        ("keep-prior", "keep name"),
        ("set-computed", "set region"),
        ("replace", "replace name"),
        ("deny", "deny it"),
    ];
    for (right, script) in scripts {
        let others: Vec<_> = scripts
            .iter()
            .map(|(other, _)| other)
            .filter(|other| **other != right)
            .collect();
        let tf = scripted(&format!("may = {others:?}"));
        tf.apply(account("", r#"name = "old""#));
        tf.try_plan(account(script, r#"name = "new""#))
            .fails_with("Modifier scripted-modifier failed")
            .fails_with(&format!("it used the right \"{right}\""));
    }
}

#[test]
fn no_right_overrides_the_configuration_or_leaves_the_schema() {
    let tf = scripted(ALL_RIGHTS);
    tf.apply(account("", ""));
    tf.try_plan(account("set name", ""))
        .fails_with("it tried to set name, which is configured or not computed");
    tf.try_plan(account("set region", r#"region = "ap""#))
        .fails_with("it tried to set region");
    tf.try_plan(account("replace missing", ""))
        .fails_with("missing, which the schema does not have");
    // The client lets no plan keep a null where the configuration has a value.
    tf.plan(account("keep name", r#"name = "new""#))
        .has("sdk_account.a.name", "new");
}

#[test]
fn a_warning_needs_no_right() {
    scripted("")
        .apply(account("show", ""))
        .creates(ACCOUNT)
        .warns("Modifier scripted-modifier warns");
}

#[test]
fn warn_only_says_what_it_would_do_and_does_nothing() {
    let tf = scripted(&format!("{ALL_RIGHTS}\nwarn_only = true"));
    tf.plan(account("set region", ""))
        .has("sdk_account.a.region", UNKNOWN)
        .warns("would set region");
    tf.apply(account("deny Not today", r#"name = "old""#))
        .creates(ACCOUNT)
        .warns("would deny this");
    let renamed = |script| tf.plan(account(script, r#"name = "new""#)).updates(ACCOUNT);
    renamed("keep name")
        .has("sdk_account.a.name", "new")
        .warns("would keep the prior value of name");
    renamed("replace name").warns("would replace the resource");
    renamed("panic now").warns("would fail the plan");
}
