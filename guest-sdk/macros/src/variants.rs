//! An enum, as a string with fixed values.

use crate::{json, model::Parts, options::Options};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{DataEnum, Error, Fields, Ident, Result, Variant, ext::IdentExt};

#[derive(Default)]
struct Variants<'a> {
    names: Vec<String>,
    idents: Vec<&'a Ident>,
    json_calls: Vec<TokenStream>,
    /// The variant that holds any other string.
    other: Option<&'a Ident>,
}

impl<'a> Variants<'a> {
    fn add(&mut self, variant: &'a Variant) -> Result<()> {
        let mut options = Options::of(&variant.attrs)?;
        if options.take_flag("other")? {
            options.refuse_rest("the `other` variant takes no other option")?;
            return self.add_other(variant);
        }
        if !variant.fields.is_empty() {
            return Err(Error::new_spanned(
                &variant.fields,
                "an enum becomes a string, so its variants hold nothing, except one `#[tf(other)] Other(String)`",
            ));
        }
        let name = match options.take_text("rename")? {
            Some(name) => name.value(),
            None => snake_case(&variant.ident.unraw().to_string()),
        };
        self.json_calls.push(json::variant(&name, &mut options)?);
        options.refuse_rest("a variant takes only `rename`, `json` and `other`")?;
        if self.names.contains(&name) {
            let problem = format!("another variant is already named `{name}`");
            return Err(Error::new(variant.ident.span(), problem));
        }
        self.names.push(name);
        self.idents.push(&variant.ident);
        Ok(())
    }

    fn add_other(&mut self, variant: &'a Variant) -> Result<()> {
        let span = variant.ident.span();
        if !matches!(&variant.fields, Fields::Unnamed(fields) if fields.unnamed.len() == 1) {
            let problem = "the `other` variant holds the API's value: `Other(String)`";
            return Err(Error::new(span, problem));
        }
        if self.other.is_some() {
            return Err(Error::new(span, "only one variant can be `other`"));
        }
        self.other = Some(&variant.ident);
        Ok(())
    }
}

pub fn parts(choices: &DataEnum) -> Result<Parts> {
    let mut variants = Variants::default();
    for variant in &choices.variants {
        variants.add(variant)?;
    }
    let Variants {
        names,
        idents,
        json_calls,
        other,
    } = variants;
    let string = quote!(<::std::string::String as ::tfwasm_sdk::Model>);
    let is_open = other.is_some();
    let read_other = match other {
        Some(other) => quote!(#string::from_value(value, nulls).map(Self::#other)),
        None => {
            let first = idents[0];
            quote!(::tfwasm_sdk::__private::no_variant(value, nulls, &[#(#names),*], Self::#first))
        }
    };
    let write_other = other.map(|other| quote!(Self::#other(text) => #string::to_value(text),));
    Ok(Parts {
        shape: quote!(::tfwasm_sdk::shape::String),
        ty: quote!(::tfwasm_sdk::Type::String),
        schema: quote!(::tfwasm_sdk::Schema::<Self>::of_enum(&[#(#names),*], #is_open)),
        json_shape: quote!(::tfwasm_sdk::__private::JsonShape::of_enum() #(#json_calls)*),
        from_value: quote! {
            match value.as_str() {
                #(::core::option::Option::Some(#names) => ::core::result::Result::Ok(Self::#idents),)*
                _ => #read_other,
            }
        },
        to_value: quote! {
            match self {
                #(Self::#idents => ::tfwasm_sdk::Value::from(#names),)*
                #write_other
            }
        },
    })
}

fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        if index > 0 && letter.is_uppercase() {
            let follows_acronym = letters[index - 1].is_uppercase();
            let starts_word = letters
                .get(index + 1)
                .is_some_and(|next| next.is_lowercase());
            if !follows_acronym || starts_word {
                snake.push('_');
            }
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

#[test]
fn variants_are_named_in_snake_case() {
    let names = ["Tcp", "ReadWrite", "HTTPProxy", "Base64Url", "TLS"].map(snake_case);
    assert_eq!(
        names,
        ["tcp", "read_write", "http_proxy", "base64_url", "tls"]
    );
}
