//! What each resource draws.

use base64::prelude::*;
use tfwasm_tests::{Client, example, json};

use super::{EVERYTHING, random};

#[test]
fn results_follow_their_settings() {
    let state = random().apply(EVERYTHING);
    let count = |text: &str, class: fn(char) -> bool| text.chars().filter(|it| class(*it)).count();

    let string = state.string("random_string.full.result");
    let classes = [
        |it: char| it.is_ascii_uppercase(),
        |it: char| it.is_ascii_digit(),
        |it| "é€".contains(it),
    ];
    let [upper, digits, special] = classes.map(|class| count(&string, class));
    assert!(
        upper >= 2 && digits >= 3 && special >= 4 && upper + digits + special == 12,
        "{string}"
    );

    let password = state.string("random_password.full.result");
    assert_eq!(count(&password, |it| it.is_ascii_alphabetic()), 80);
    assert!(count(&password, |it| it.is_ascii_lowercase()) >= 70);
    assert!(bcrypt::verify(&password, &state.string("random_password.full.bcrypt_hash")).unwrap());

    let bytes = BASE64_STANDARD
        .decode(state.string("random_id.plain.b64_std"))
        .unwrap();
    let number = u64::from_be_bytes(bytes.try_into().unwrap());
    let pet = state.string("random_pet.full.id");
    assert!(
        pet.starts_with("my_") && pet.split('_').count() == 5,
        "{pet}"
    );
    assert!(state.string("random_id.full.dec").starts_with("id-"));
    assert_eq!(&state.string("random_uuid4.plain.result")[14..15], "4");
    assert_eq!(&state.string("random_uuid7.plain.result")[14..15], "7");
    state
        .has("random_id.plain.hex", format!("{number:016x}"))
        .has("random_id.plain.dec", number.to_string())
        .has("random_password.full.numeric", false)
        .has("random_password.plain.number", true);
}

/// These values are a promise to users: no release may change them.
#[test]
fn a_seed_always_gives_the_same_result() {
    random()
        .apply(
            r#"resource "random_integer" "seeded" {
                 min  = 1
                 max  = 1000000
                 seed = "acorn"
               }
               resource "random_shuffle" "seeded" {
                 input        = ["ash", "elm", "fir", "oak"]
                 result_count = 6
                 seed         = "acorn"
               }"#,
        )
        .has("random_integer.seeded.result", 14115)
        .has(
            "random_shuffle.seeded.result",
            json!(["ash", "oak", "elm", "fir", "fir", "oak"]),
        );
}

#[test]
fn without_a_seed_each_instance_draws_its_own_from_the_widest_range() {
    let state = random().apply(
        r#"resource "random_integer" "wide" {
             count = 20
             min   = -9223372036854775808
             max   = 9223372036854775807
           }
           output "distinct" { value = length(distinct(random_integer.wide[*].result)) }"#,
    );
    state.has("output.distinct", 20);
}

#[test]
fn zero_and_empty_are_not_taken_for_unset() {
    random()
        .apply(
            r#"resource "random_shuffle" "none" {
                 input        = ["ash", "elm"]
                 result_count = 0
               }
               resource "random_shuffle" "of_nothing" {
                 input        = []
                 result_count = 3
                 seed         = ""
               }
               resource "random_pet" "bare" { prefix = "" }"#,
        )
        .has("random_shuffle.none.result", json!([]))
        .has("random_shuffle.none.result_count", 0)
        .has("random_shuffle.none.id", "-")
        .has("random_shuffle.of_nothing.result", json!([]))
        .has("random_pet.bare.prefix", "");
}

#[test]
fn ephemeral_values_can_be_used_and_are_not_stored() {
    for client in Client::BOTH {
        let tf = client.test(example("random"));
        tf.apply(
            r#"ephemeral "random_bytes" "key" { length = 4 }
               ephemeral "random_password" "db" {
                 length  = 24
                 special = false
               }
               resource "terraform_data" "user" {
                 provisioner "local-exec" {
                   command = "echo '${ephemeral.random_bytes.key.hex} ${ephemeral.random_password.db.result} ${ephemeral.random_password.db.bcrypt_hash}' > drawn"
                 }
               }"#,
        );
        let drawn = tf.read("drawn").unwrap();
        let [key, password, hash] = drawn.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("{drawn}")
        };
        assert!(
            key.len() == 8 && password.len() == 24 && password.chars().all(char::is_alphanumeric),
            "{drawn}"
        );
        assert!(bcrypt::verify(password, hash).unwrap());
        assert!(!tf.state().to_string().contains(password));
    }
}
