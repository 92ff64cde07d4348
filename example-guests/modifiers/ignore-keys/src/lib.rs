use tfwasm_sdk::{Text, Type, modifier::*, prelude::*};
use wildmatch::WildMatch;

modifier!(IgnoreKeys);

/// Keeps a map's prior value when the plan differs from it only in the given keys.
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
        let (Value::Map(prior), Value::Map(planned)) = (&target.prior, &target.planned) else {
            return Ok(vec![]);
        };
        let patterns: Vec<_> = self.keys.iter().map(|key| WildMatch::new(key)).collect();
        let is_relevant =
            |(key, _): &(&Text, &Value)| !patterns.iter().any(|pattern| pattern.matches(key));
        let relevant_before = prior.iter().filter(is_relevant);
        let relevant_after = planned.iter().filter(is_relevant);
        // An unknown value equals no prior one, so a real edit that is not known yet is never hidden.
        if prior != planned && relevant_before.eq(relevant_after) {
            Ok(vec![Edit::keep_prior()])
        } else {
            Ok(vec![])
        }
    }
}

#[test]
fn keeps_the_prior_map_only_if_nothing_else_differs() {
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
    assert_eq!(edits(&[("env", 2), ("scanned", 2)]), []);
    assert_eq!(edits(&[("scanned", 1)]), []);
}
