#![no_main]

use tfwasm_engine::state_formats::flatmap;
use tfwasm_fuzz::{assert_survives_the_wire, typed};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((ty, input)) = typed(data) else {
        return;
    };
    let text = String::from_utf8_lossy(input);
    let entries = text
        .lines()
        .filter_map(|line| line.split_once('='))
        .map(|(key, value)| (key.into(), value.into()));
    if let Ok(value) = flatmap::decode(&entries.collect(), ty) {
        assert_survives_the_wire(&value, ty);
    }
});
