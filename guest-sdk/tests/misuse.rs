//! Run with `TRYBUILD=overwrite` to accept new compiler output.

#[test]
fn misuse_fails_at_compile_time_where_it_is_written() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
