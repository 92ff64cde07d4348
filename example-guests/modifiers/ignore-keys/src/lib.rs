use tfwasm_sdk::{Type, modifier::*, prelude::*};
use wildmatch::WildMatch;

modifier!(IgnoreKeys);

/// Keeps the prior value of a map's given keys.
#[derive(Model)]
struct IgnoreKeys {
    /// The keys to ignore. `*` stands for any text and `?` for one character.
    #[tf(validate(size = 1..))]
    keys: Vec<String>,
}

impl Modifier for IgnoreKeys {
    const RIGHTS: &[Right] = &[Right::KeepPrior];
    const ADJUSTS_ONLY: bool = true;

    fn adjust(&self, target: &Target) -> Result<Vec<Edit>> {
        ensure!(
            matches!(target.ty, Type::Map(_)),
            "It works on maps, but is attached to {}",
            target.ty
        );
        let patterns: Vec<_> = self.keys.iter().map(|key| WildMatch::new(key)).collect();
        let is_ignored = |key: &str| patterns.iter().any(|pattern| pattern.matches(key));
        let places = ignored_keys(&target.prior, &target.planned, is_ignored);
        let keep = |place| Edit::keep_prior().at(place);
        Ok(places.into_iter().map(keep).collect())
    }
}

#[test]
fn keeps_the_whole_prior_map_only_if_nothing_else_differs() {
    let map = |entries: &[(&str, i32)]| {
        BTreeMap::from_iter(entries.iter().map(|&(key, n)| (key.to_owned(), n)))
    };
    let modifier = IgnoreKeys {
        keys: vec!["scan*".into()],
    };
    let edits = |planned| {
        let prior = map(&[("env", 1), ("scanned", 1)]);
        let target = Target::between(prior, map(planned));
        modifier.adjust(&target).unwrap()
    };
    assert_eq!(edits(&[("env", 1), ("scanner", 2)]), [Edit::keep_prior()]);
    let one_key = Edit::keep_prior().at(tfwasm_sdk::Path::default().key("scanned"));
    assert_eq!(edits(&[("env", 2), ("scanned", 2)]), [one_key]);
    assert_eq!(edits(&[("scanned", 1)]), []);
}
