#![no_main]

use tfwasm_fuzz::{assert_survives_the_wire, typed};
use tfwasm_wit::codec::{Strays, json};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((ty, input)) = typed(data) else {
        return;
    };

    if let Ok(value) = json::decode(input, ty, Strays::Ignore) {
        assert_survives_the_wire(&value, ty);
    }
});
