//! What each kind of edit does on a type of the older SDK, and on one that the client holds to its configuration.

use super::*;

/// A resource `a` of some type, and its API.
pub trait Subject {
    fn type_name(&self) -> &'static str;
    fn is_legacy(&self) -> bool;
    /// An optional attribute that is not computed, and three values for it.
    fn setting(&self) -> (&'static str, [Value; 3]);
    /// An attribute whose change replaces the resource, and two expressions for it.
    fn fixed(&self) -> (&'static str, [&'static str; 2]);
    /// `lines` set all that the table varies.
    fn config(&self, lines: &str) -> String;

    fn stored_tags(&self, tf: &Test) -> Value;
    fn stored_setting(&self, tf: &Test) -> Value;
    fn store_tag(&self, tf: &Test, key: &str, value: &str);
    fn store_setting(&self, tf: &Test, value: &Value);
}

const REFUSED: &str = "the client would refuse the plan";

struct Row<'a> {
    tf: &'a Test,
    subject: &'a dyn Subject,
}

pub fn run(tf: &Test, subject: &dyn Subject) {
    let row = Row { tf, subject };
    row.a_scanners_tag();
    row.a_map_that_is_unknown_until_apply();
    row.a_drifted_attribute();
    row.a_replacing_attribute();
    row.default_tags();
}

impl Row<'_> {
    fn attach(&self, attribute: &str) -> String {
        format!("{}.{attribute}", self.subject.type_name())
    }

    fn address(&self) -> String {
        self.attach("a")
    }

    fn config(&self, tags: &str, setting: Option<usize>, fixed: usize) -> String {
        let (setting_name, settings) = self.subject.setting();
        let (fixed_name, expressions) = self.subject.fixed();
        let setting = setting.map_or(Value::Null, |index| settings[index].clone());
        let lines = format!(
            "tags = {tags}\n{setting_name} = {setting}\n{fixed_name} = {}",
            expressions[fixed]
        );
        self.subject.config(&lines)
    }

    fn scan(&self) {
        self.subject.store_tag(self.tf, "scanned", "yes");
    }

    /// For an edit that only the older SDK's types allow. Any other gets the provider's own plan, and a warning.
    #[track_caller]
    fn tags_become(&self, applied: Outcome, rule: &str, if_legacy: Value, otherwise: Value) {
        if self.subject.is_legacy() {
            applied.has_no_warnings();
            assert_eq!(self.subject.stored_tags(self.tf), if_legacy);
        } else {
            applied
                .warns(&format!("Modifier {rule} cannot"))
                .warns(REFUSED);
            assert_eq!(self.subject.stored_tags(self.tf), otherwise);
        }
    }

    fn a_scanners_tag(&self) {
        let Self { tf, subject } = self;
        adopt(tf, &ignore_scanner(&self.attach("tags")));
        tf.apply(self.config(r#"{ env = "a" }"#, Some(0), 0));
        self.scan();
        tf.replan().changes_nothing().has_no_warnings();
        tf.apply(self.config(r#"{ env = "a" }"#, Some(1), 0))
            .updates(&self.address());
        assert_eq!(
            subject.stored_tags(tf),
            json!({ "env": "a", "scanned": "yes" })
        );

        let edited = tf.apply(self.config(r#"{ env = "b" }"#, Some(1), 0));
        self.tags_become(
            edited,
            "ignore-keys",
            json!({ "env": "b", "scanned": "yes" }),
            json!({ "env": "b" }),
        );
        self.scan();
        let unset = tf.apply(self.config("null", Some(1), 0));
        self.tags_become(unset, "ignore-keys", json!({ "scanned": "yes" }), json!({}));
    }

    fn a_map_that_is_unknown_until_apply(&self) {
        self.scan();
        let applied = self
            .tf
            .apply(later(r#"{ env = "c" }"#) + &self.config("local.later", Some(1), 0));
        self.tags_become(
            applied,
            "ignore-keys",
            json!({ "env": "c", "scanned": "yes" }),
            json!({ "env": "c" }),
        );
    }

    fn a_drifted_attribute(&self) {
        let Self { tf, subject } = self;
        let (name, [.., drifted]) = subject.setting();
        adopt(tf, &rule("ignore", &self.attach(name), ""));
        tf.apply(self.config(r#"{ env = "d" }"#, Some(1), 0));
        subject.store_setting(tf, &drifted);
        tf.replan().changes_nothing();
        tf.apply(self.config(r#"{ env = "e" }"#, Some(1), 0))
            .updates(&self.address());
        assert_eq!(
            (subject.stored_setting(tf), subject.stored_tags(tf)),
            (drifted.clone(), json!({ "env": "e" }))
        );

        let unset = tf.plan(self.config(r#"{ env = "e" }"#, None, 0));
        if subject.is_legacy() {
            unset.changes_nothing();
            tf.apply(self.config(r#"{ env = "f" }"#, None, 0));
            assert_eq!(subject.stored_setting(tf), drifted);
        } else {
            unset
                .updates(&self.address())
                .warns("Modifier ignore cannot")
                .warns(REFUSED);
        }
    }

    fn a_replacing_attribute(&self) {
        let Self { tf, subject } = self;
        adopt(tf, &rule("ignore", &self.attach(subject.fixed().0), ""));
        tf.apply(self.config(r#"{ env = "g" }"#, Some(0), 1))
            .updates(&self.address());
        assert_eq!(subject.stored_tags(tf), json!({ "env": "g" }));

        // A rule on another attribute never drops the replacement.
        adopt(tf, &rule("ignore", &self.attach("tags"), ""));
        tf.plan(self.config(r#"{ env = "h" }"#, Some(0), 1))
            .replaces(&self.address());
    }

    fn default_tags(&self) {
        let tf = self.tf;
        adopt(tf, &default_owner(&self.attach("tags")));
        let existing = tf.apply(self.config(r#"{ env = "g" }"#, Some(0), 0));
        self.tags_become(
            existing,
            "default-keys",
            json!({ "env": "g", "owner": "ops" }),
            json!({ "env": "g" }),
        );

        // moto would give a deleted object's tags to the next one of that name.
        adopt(tf, "");
        tf.apply(self.config("null", Some(0), 0));
        tf.destroy();
        adopt(tf, &default_owner(&self.attach("tags")));
        let created = tf.apply(self.config("null", Some(0), 0));
        self.tags_become(
            created,
            "default-keys",
            json!({ "owner": "ops" }),
            json!({}),
        );
    }
}

impl Subject for Sdk {
    fn type_name(&self) -> &'static str {
        "farm_barn"
    }

    fn is_legacy(&self) -> bool {
        *self == Sdk::Legacy
    }

    fn setting(&self) -> (&'static str, [Value; 3]) {
        ("description", ["red", "green", "blue"].map(Value::from))
    }

    fn fixed(&self) -> (&'static str, [&'static str; 2]) {
        ("zone", [r#""north""#, r#""south""#])
    }

    fn config(&self, lines: &str) -> String {
        barn(lines)
    }

    fn stored_tags(&self, tf: &Test) -> Value {
        stored(tf, "a")["tags"].take()
    }

    fn stored_setting(&self, tf: &Test) -> Value {
        stored(tf, "a")["description"].take()
    }

    fn store_tag(&self, tf: &Test, key: &str, value: &str) {
        tamper(tf, |barn| barn["tags"][key] = json!(value));
    }

    fn store_setting(&self, tf: &Test, value: &Value) {
        tamper(tf, |barn| barn["description"] = value.clone());
    }
}

#[test]
fn on_sdkv2() {
    for client in Client::BOTH {
        run(&farm(client, Sdk::Legacy), &Sdk::Legacy);
    }
}

#[test]
fn on_the_framework() {
    for client in Client::BOTH {
        run(&farm(client, Sdk::Modern), &Sdk::Modern);
    }
}
