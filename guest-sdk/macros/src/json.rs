//! `#[tf(json)]`, and the options inside `json(...)`.

use crate::{fields::model, options::Options};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{DeriveInput, Error, Ident, LitStr, Result, Type, spanned::Spanned};

/// serde's names for the casings, and the SDK's.
const CASES: [(&str, &str); 8] = [
    ("camelCase", "Camel"),
    ("PascalCase", "Pascal"),
    ("snake_case", "Snake"),
    ("kebab-case", "Kebab"),
    ("lowercase", "Lower"),
    ("UPPERCASE", "Upper"),
    ("SCREAMING_SNAKE_CASE", "ScreamingSnake"),
    ("SCREAMING-KEBAB-CASE", "ScreamingKebab"),
];

/// The calls on a `JsonShape` that a type's own `json(...)` stands for.
pub fn type_calls(mut json: Options) -> Result<TokenStream> {
    let mut calls = TokenStream::new();
    if let Some(name) = json.take_text("rename_all")? {
        let case = case(&name)?;
        calls.extend(quote!(.rename_all(::tfwasm_sdk::__private::Case::#case)));
    }
    if let Some(keys) = json.take_value("envelope")? {
        calls.extend(quote!(.request_envelope(#keys).reply_envelope(#keys)));
    }
    if let Some(keys) = json.take_value("request_envelope")? {
        calls.extend(quote!(.request_envelope(#keys)));
    }
    if let Some(keys) = json.take_value("reply_envelope")? {
        calls.extend(quote!(.reply_envelope(#keys)));
    }
    json.refuse_rest(
        "on a type, `json` takes `rename_all`, `envelope`, `request_envelope` and `reply_envelope`",
    )?;
    Ok(calls)
}

fn case(name: &LitStr) -> Result<Ident> {
    match CASES.iter().find(|(known, _)| name.value() == *known) {
        Some((_, variant)) => Ok(Ident::new(variant, Span::call_site())),
        None => {
            let known = CASES.map(|(known, _)| known).join(", ");
            Err(Error::new(name.span(), format!("expected one of {known}")))
        }
    }
}

/// The call that adds an attribute to its struct's `JsonShape`.
pub fn attribute(name: &str, ty: &Type, options: &mut Options) -> Result<TokenStream> {
    let mut json = options.take_nested("json")?.unwrap_or_default();
    let json_name = json_name(&mut json)?;
    let shape = field_shape(ty, &mut json)?;
    json.refuse_rest("on a field, `json` takes `rename` and `embedded`")?;
    Ok(quote!(.member(#name, #json_name, #shape)))
}

/// The call that adds a variant to its enum's `JsonShape`.
pub fn variant(name: &str, options: &mut Options) -> Result<TokenStream> {
    let mut json = options.take_nested("json")?.unwrap_or_default();
    let json_name = json_name(&mut json)?;
    json.refuse_rest("on a variant, `json` takes only `rename`")?;
    Ok(quote!(.member(#name, #json_name, ::tfwasm_sdk::__private::JsonShape::Same)))
}

/// The `JsonShape` of a struct of one unnamed field.
pub fn newtype(ty: &Type, options: &mut Options) -> Result<TokenStream> {
    let mut json = options.take_nested("json")?.unwrap_or_default();
    let shape = field_shape(ty, &mut json)?;
    json.refuse_rest("on an unnamed field, `json` takes only `embedded`")?;
    Ok(quote!(#shape.also_of::<Self>()))
}

fn json_name(json: &mut Options) -> Result<TokenStream> {
    Ok(match json.take_text("rename")? {
        Some(name) => quote!(::core::option::Option::Some(#name)),
        None => quote!(::core::option::Option::None),
    })
}

fn field_shape(ty: &Type, json: &mut Options) -> Result<TokenStream> {
    if json.take_flag("embedded")? {
        return Ok(
            quote_spanned!(ty.span()=> ::tfwasm_sdk::__private::JsonShape::embedded::<#ty>()),
        );
    }
    let model = model(ty);
    Ok(quote!(#model::json_shape()))
}

pub fn serde_impls(input: &DeriveInput) -> TokenStream {
    let name = &input.ident;
    let parameters = &input.generics.params;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    quote! {
        impl #generics ::tfwasm_sdk::JsonModel for #name #arguments #bounds {}

        impl #generics ::tfwasm_sdk::serde::Serialize for #name #arguments #bounds {
            fn serialize<__S: ::tfwasm_sdk::serde::Serializer>(
                &self,
                out: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                ::tfwasm_sdk::__private::serialize(self, out)
            }
        }

        impl<'de, #parameters> ::tfwasm_sdk::serde::Deserialize<'de> for #name #arguments #bounds {
            fn deserialize<__D: ::tfwasm_sdk::serde::Deserializer<'de>>(
                source: __D,
            ) -> ::core::result::Result<Self, __D::Error> {
                ::tfwasm_sdk::__private::deserialize(source)
            }
        }
    }
}
