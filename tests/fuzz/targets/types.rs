//! Types, and the other short texts that a schema or a value may hold.

#![no_main]

use tfwasm_wit::{Expression, Number, Type, duration};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(ty) = Type::from_json(text.as_bytes()) {
        assert_eq!(Type::from_json(ty.to_json().to_string().as_bytes()), Ok(ty));
    }
    if let Ok(expression) = text.parse::<Expression>() {
        assert_eq!(expression.to_string().parse(), Ok(expression));
    }
    if let Ok(number) = text.parse::<Number>() {
        assert_eq!(text.parse(), Ok(number.to_f64()));
        assert_eq!(number.to_string().parse(), Ok(number));
    }
    if let Some(length) = duration::nanoseconds(text) {
        assert_eq!(duration::nanoseconds(&format!("{length}ns")), Some(length));
    }
});
