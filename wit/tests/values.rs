use proptest::{collection, prelude::*, test_runner::RngSeed};
use serde_json::json;
use tfwasm_wit::{
    Bound, Expression, Number, Path, Refinements, Type, Value,
    codec::{Strays, msgpack},
    duration,
};

fn ty(json: serde_json::Value) -> Type {
    Type::from_json(json.to_string().as_bytes()).unwrap()
}

fn number(text: &str) -> Number {
    text.parse().unwrap()
}

fn any_type() -> impl Strategy<Value = Type> {
    prop_oneof![
        Just(Type::Bool),
        Just(Type::Number),
        Just(Type::String),
        Just(Type::Dynamic)
    ]
    .prop_recursive(4, 24, 3, |inner| {
        prop_oneof![
            inner.clone().prop_map(|element| Type::List(element.into())),
            inner.clone().prop_map(|element| Type::Set(element.into())),
            inner.clone().prop_map(|element| Type::Map(element.into())),
            collection::vec(inner.clone(), 0..3).prop_map(|types| Type::Tuple(types.into())),
            collection::btree_map("[a-c]", inner, 0..3).prop_map(Type::object),
        ]
    })
}

fn value_of(ty: &Type) -> BoxedStrategy<Value> {
    let present = match ty {
        Type::Bool => any::<bool>().prop_map(Value::from).boxed(),
        Type::Number => "-?[0-9]{1,30}(\\.[0-9]{1,30})?"
            .prop_map(|text| number(&text).into())
            .boxed(),
        Type::String => "[a-cé\"]{0,40}".prop_map(Value::from).boxed(),
        Type::Dynamic => value_of(&Type::Number)
            .prop_map(|inner| Value::dynamic(Type::Number, inner))
            .boxed(),
        Type::List(element) => collection::vec(value_of(element), 0..4)
            .prop_map(Value::list)
            .boxed(),
        Type::Set(element) => collection::vec(value_of(element), 0..4)
            .prop_map(Value::set)
            .boxed(),
        Type::Map(element) => collection::btree_map("[a-c]", value_of(element), 0..4)
            .prop_map(Value::map)
            .boxed(),
        Type::Tuple(types) => types
            .iter()
            .map(value_of)
            .collect::<Vec<_>>()
            .prop_map(Value::list)
            .boxed(),
        Type::Object(object) => object
            .iter()
            .map(|(name, ty)| (Just(name.clone()), value_of(ty)))
            .collect::<Vec<_>>()
            .prop_map(Value::object)
            .boxed(),
    };
    prop_oneof![1 => Just(Value::Null), 1 => Just(Value::UNKNOWN), 8 => present].boxed()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_value_survives_the_wire((ty, value) in any_type().prop_flat_map(|ty| (Just(ty.clone()), value_of(&ty)))) {
        prop_assert_eq!(Type::from_json(ty.to_json().to_string().as_bytes()).unwrap(), ty.clone());
        let bytes = msgpack::encode(&value);
        prop_assert_eq!(msgpack::decode(&bytes, &ty).unwrap(), value);
        for length in 1..bytes.len() {
            prop_assert!(msgpack::decode(&bytes[..length], &ty).is_err());
        }
    }

    #[test]
    fn numbers_order_as_their_values_do(a in any::<i64>(), b in any::<i64>(), scale in -30..30) {
        prop_assert_eq!(number(&format!("{a}e{scale}")).cmp(&number(&format!("{b}e{scale}"))), a.cmp(&b));
    }
}

#[test]
fn a_number_has_one_spelling_and_keeps_every_digit() {
    for (text, plain) in [
        ("+001.500", "1.5"),
        ("-0.0", "0"),
        (".5e-2", "0.005"),
        ("12E2", "1200"),
        ("1e19", "10000000000000000000"),
    ] {
        assert_eq!(number(text).to_string(), plain);
    }
    assert_ne!(number("0.1"), number("0.10000000000000000000000000000001"));
    for text in ["", ".", "1e", "0x10", "NaN", "1_000", " 1", "--1"] {
        assert_eq!(
            text.parse::<Number>().unwrap_err().message,
            "expected a number",
            "{text}"
        );
    }
    for text in ["1e4096", "1e-4097", "1e99999999999"] {
        assert_eq!(
            text.parse::<Number>().unwrap_err().message,
            "a number has more than 4096 digits"
        );
    }
}

#[test]
fn a_number_leaves_in_the_form_that_the_client_reads_as_the_same() {
    let float = |float: f64| [&[0xcb][..], &float.to_be_bytes()].concat();
    let decode = |bytes: &[u8]| msgpack::decode(bytes, &Type::Number);
    for bytes in [
        float(0.1),
        float(f64::NEG_INFINITY),
        b"\xa30.1".to_vec(),
        vec![0xd0, 0x80],
    ] {
        assert_eq!(msgpack::encode(&decode(&bytes).unwrap()), bytes);
    }
    assert_eq!(decode(&float(0.1)), decode(b"\xa30.1"));
    assert_eq!(
        decode(&float(1e23)).unwrap().to_string(),
        "99999999999999991611392"
    );
    assert!(decode(&float(f64::NAN)).is_err());
}

#[test]
fn refinements_travel_as_the_client_writes_them() {
    let from_client = b"\xc7\x07\x0c\x82\x01\xc2\x02\xa2i-";
    let decoded = msgpack::decode(from_client, &Type::String).unwrap();
    let Value::Unknown(unknown) = &decoded else {
        panic!("not unknown")
    };
    assert_eq!(
        unknown.refinements(),
        Some(&Refinements {
            not_null: true,
            prefix: Some("i-".into()),
            ..Default::default()
        })
    );
    assert_eq!(msgpack::encode(&decoded), from_client);
    assert_eq!(
        msgpack::encode(&msgpack::decode(b"\xd5\x07ab", &Type::String).unwrap()),
        b"\xd4\0\0"
    );

    let bounded = Refinements {
        lower: Some(Bound {
            limit: number("0.5"),
            inclusive: false,
        }),
        ..Default::default()
    };
    let again = msgpack::decode(
        &msgpack::encode(&Value::Unknown(bounded.clone().into())),
        &Type::Number,
    )
    .unwrap();
    assert!(matches!(again, Value::Unknown(unknown) if unknown.refinements() == Some(&bounded)));
    assert!(bounded.allow(&1.into()) && !bounded.allow(&number("0.5").into()));
}

#[test]
fn a_size_that_the_client_cannot_read_is_left_out() {
    let written = |min_size, max_size| {
        msgpack::encode(&Value::Unknown(
            Refinements {
                not_null: true,
                min_size,
                max_size,
                ..Default::default()
            }
            .into(),
        ))
    };
    let largest = i64::MAX as u64;
    assert_eq!(
        written(Some(largest + 1), Some(u64::MAX)),
        b"\xc7\x03\x0c\x81\x01\xc2"
    );
    assert_eq!(
        written(None, Some(largest)),
        b"\xc7\x0d\x0c\x82\x01\xc2\x06\xcf\x7f\xff\xff\xff\xff\xff\xff\xff"
    );
    let alone = Refinements {
        max_size: Some(u64::MAX),
        ..Default::default()
    };
    assert_eq!(
        msgpack::decode(
            &msgpack::encode(&Value::Unknown(alone.into())),
            &Type::Dynamic
        ),
        Ok(Value::UNKNOWN)
    );
}

#[test]
fn a_set_merges_only_what_is_certainly_equal() {
    assert_eq!(Value::set(["b", "a", "b"]), Value::set(["a", "b"]));
    assert_eq!(
        Value::set([Value::list([Value::UNKNOWN]), Value::list([Value::UNKNOWN])]).size(),
        2
    );
}

#[cfg(feature = "nfc")]
#[test]
fn strings_are_normalised_before_they_are_compared() {
    let spellings = msgpack::encode(&Value::list(["e\u{301}", "\u{e9}"]));
    assert_eq!(
        msgpack::decode(&spellings, &ty(json!(["set", "string"]))).unwrap(),
        Value::set(["\u{e9}"])
    );
}

#[test]
fn hostile_sizes_are_refused_at_once() {
    let nested = [
        b"\x92\xc4\x12[\"list\",\"dynamic\"]\x91".repeat(100),
        vec![0xc0],
    ]
    .concat();
    assert!(
        msgpack::decode(&nested, &Type::Dynamic)
            .unwrap_err()
            .message
            .contains("deeper than 60")
    );
    assert!(
        msgpack::decode(b"\xdd\xff\xff\xff\xff", &ty(json!(["list", "bool"])))
            .unwrap_err()
            .message
            .contains("cut short")
    );
}

#[test]
fn a_write_by_path_builds_parents_and_grows_a_list_by_one_only() {
    let ty = ty(
        json!(["object", {"a": ["list", ["object", {"x": "number", "y": "bool"}]], "s": ["set", "string"]}]),
    );
    let x = |index| Path::from("a").index(index).attribute("x");
    for (mut value, sibling) in [(Value::Null, "null"), (Value::UNKNOWN, "(unknown)")] {
        assert_eq!(value.at(&x(3)).to_string(), sibling);
        value.put(&ty, &x(0), "5".into()).unwrap();
        let written = format!("{{a = [{{x = 5, y = {sibling}}}], s = {sibling}}}");
        assert_eq!(
            value.put(&ty, &x(2), 1.into()).unwrap_err().to_string(),
            "a[2]: a list of 1 can grow only by its next element"
        );
        assert_eq!(
            value.put(&ty, &x(0), true.into()).unwrap_err().to_string(),
            "a[0].x: expected number"
        );
        assert_eq!(
            value
                .put(&ty, &Path::from("b"), 1.into())
                .unwrap_err()
                .to_string(),
            "b: the schema has no such place"
        );
        assert_eq!(value.to_string(), written);
        for element in ["p", "q", "p"] {
            value
                .put(&ty, &Path::from("s").element(element), element.into())
                .unwrap();
        }
        assert_eq!(*value.field("s"), Value::set(["p", "q"]));
    }
}

#[test]
fn an_expression_matches_every_place_and_stops_at_an_unknown() {
    let text = r#"/rules[*].tags["a.]"]"#;
    let expression: Expression = text.parse().unwrap();
    assert_eq!(expression.to_string(), text);
    let value = Value::object([(
        "rules",
        Value::list([
            Value::object([("tags", Value::map([("a.]", 1)]))]),
            Value::UNKNOWN,
        ]),
    )]);
    let found: Vec<_> = expression
        .matches(Path::default(), &value)
        .iter()
        .map(|(path, it)| format!("{path} {it}"))
        .collect();
    assert_eq!(found, [r#"rules[0].tags["a.]"] 1"#, "rules[1] (unknown)"]);
    for malformed in ["a..b", "a[", "a[x]", "a b", "/../a"] {
        assert!(malformed.parse::<Expression>().is_err(), "{malformed}");
    }
}

#[test]
fn durations_are_read_as_terraform_users_write_them() {
    let read = [
        "0", "1h30m", "1.5h", ".5s", "-2µs", "", "5", "1d", "1..2s", "9999999h",
    ]
    .map(duration::nanoseconds);
    let half_hours = Some(5_400_000_000_000);
    assert_eq!(
        read,
        [
            Some(0),
            half_hours,
            half_hours,
            Some(500_000_000),
            Some(-2000),
            None,
            None,
            None,
            None,
            None
        ]
    );
}

#[test]
fn values_that_arrive_together_share_the_limit_on_parts() {
    let half = tfwasm_wit::limits::VALUES / 2 + 1;
    let nulls = [&[0xdd], &(half as u32).to_be_bytes()[..], &vec![0xc0; half]].concat();
    let mut budget = tfwasm_wit::codec::Budget::default();
    let mut decode = || {
        msgpack::decode_within(
            &nulls,
            &ty(json!(["list", "bool"])),
            Strays::Refuse,
            &mut budget,
        )
    };
    assert_eq!(decode().unwrap().size(), half);
    assert!(decode().unwrap_err().to_string().contains("parts"));
}
