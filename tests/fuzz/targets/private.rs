#![no_main]

use tfwasm_engine::Private;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(private) = Private::decode(data) {
        assert_eq!(Private::decode(&private.encode()), Ok(private));
    }
});
