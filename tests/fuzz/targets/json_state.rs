#![no_main]

use tfwasm_engine::state_formats::json;
use tfwasm_fuzz::{assert_survives_the_wire, typed};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((ty, input)) = typed(data) else {
        return;
    };

    if let Ok(value) = json::decode(input, ty) {
        assert_survives_the_wire(&value, ty);
    }
});
