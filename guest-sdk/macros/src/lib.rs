//! The macros of `tfwasm-sdk`. Each option becomes a call of the builder method of the same name, so the SDK's types
//! say what is allowed, and the compiler underlines what is not.

mod define;
mod docs;
mod fields;
mod function;
mod json;
mod model;
mod options;
mod variants;

use proc_macro::TokenStream;
use syn::parse_macro_input;

/// Makes a type a Terraform value, with a schema taken from its fields, doc comments and `#[tf(...)]` options.
///
/// A struct is an object, an enum of unit variants is a string with fixed values, and a struct of one unnamed field is
/// that field's type with rules of its own. Besides the methods of `Schema`, `#[tf(...)]` takes:
///
/// | Option | On | Does |
/// |---|---|---|
/// | `rename = "name"` | field, variant | Gives the name that Terraform sees |
/// | `flatten` | field | Takes in another struct's attributes |
/// | `skip` | field | Hides the field, which starts as its `Default` |
/// | `other` | variant | Holds any other value that the API gives: `Other(String)` |
/// | `json` | type | Implements serde's traits, for request and reply bodies |
/// | `json(rename_all = "camelCase")` | type | Also spells its attributes or variants so in JSON |
/// | `json(envelope = "data")` | type | Also wraps bodies in that key; `request_envelope` and `reply_envelope` do one way |
/// | `json(rename = "name")` | field, variant | Gives the name that the API sees |
/// | `json(embedded)` | field | Sends a string that holds JSON as that JSON |
#[proc_macro_derive(Model, attributes(tf))]
pub fn model(input: TokenStream) -> TokenStream {
    model::derive(parse_macro_input!(input)).into()
}

/// Writes the `define` method of an `impl` block, from the operations in it and the options given.
/// The options are the methods of `Definition`.
#[proc_macro_attribute]
pub fn define(options: TokenStream, item: TokenStream) -> TokenStream {
    define::expand(options.into(), parse_macro_input!(item)).into()
}

/// Makes an ordinary function a provider function. Its parameters take doc comments and `#[tf(...)]` like fields,
/// and the last may be a `#[tf(variadic)] Vec`.
#[proc_macro_attribute]
pub fn function(options: TokenStream, item: TokenStream) -> TokenStream {
    function::expand(options.into(), parse_macro_input!(item))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Where `tfwasm` finds this crate's sources, to copy them into new projects.
#[doc(hidden)]
#[proc_macro]
pub fn crate_folder(_: TokenStream) -> TokenStream {
    let folder = env!("CARGO_MANIFEST_DIR");
    quote::quote!(#folder).into()
}
