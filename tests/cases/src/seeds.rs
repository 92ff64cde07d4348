use std::ops::Range;

/// The seeds that a property test runs. `TFWASM_SEEDS=5000` asks for more, and `TFWASM_SEEDS=17..18` for one.
pub fn seeds(default_count: u64) -> Range<u64> {
    let Ok(wanted) = std::env::var("TFWASM_SEEDS") else {
        return 0..default_count;
    };
    let (start, end) = wanted.split_once("..").unwrap_or(("0", &wanted));
    match (start.parse(), end.parse()) {
        (Ok(start), Ok(end)) => start..end,
        _ => panic!("TFWASM_SEEDS is {wanted:?}, and not a count or a range such as 17..18"),
    }
}
