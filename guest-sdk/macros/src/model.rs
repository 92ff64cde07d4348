//! `#[derive(Model)]`.

use crate::{docs, fields, json, options::Options, variants};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Field, Fields, Result, parse_quote};

/// The bodies of `Model`'s items.
pub struct Parts {
    pub shape: TokenStream,
    pub ty: TokenStream,
    pub schema: TokenStream,
    pub json_shape: TokenStream,
    pub from_value: TokenStream,
    pub to_value: TokenStream,
}

impl Parts {
    /// A type with a mistake is still a `Model`, so that no follow-on error buries the real one.
    fn reporting(mistake: Error) -> Self {
        let error = mistake.into_compile_error();
        let never = quote!(::core::unreachable!());
        Self {
            shape: quote!(::tfwasm_sdk::shape::Any),
            ty: quote!(#error #never),
            schema: never.clone(),
            json_shape: never.clone(),
            from_value: never.clone(),
            to_value: never,
        }
    }
}

pub fn derive(mut input: DeriveInput) -> TokenStream {
    for parameter in input.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::tfwasm_sdk::Model));
    }
    let is_json = Options::of(&input.attrs).is_ok_and(|options| options.has("json"));
    let serde_impls = is_json.then(|| json::serde_impls(&input));
    let Parts {
        shape,
        ty,
        schema,
        json_shape,
        from_value,
        to_value,
    } = parts_with_options(&input).unwrap_or_else(Parts::reporting);
    let name = &input.ident;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #generics ::tfwasm_sdk::Model for #name #arguments #bounds {
            type Plain = Self;
            type Shape = #shape;
            type Presence = ::tfwasm_sdk::shape::Required;
            fn ty() -> ::tfwasm_sdk::Type { #ty }
            fn schema() -> ::tfwasm_sdk::Schema<Self> { #schema }
            fn json_shape() -> ::tfwasm_sdk::__private::JsonShape { #json_shape }
            #[allow(unused_variables)]
            fn from_value(value: &::tfwasm_sdk::Value, nulls: ::tfwasm_sdk::Nulls)
                -> ::core::result::Result<Self, ::tfwasm_sdk::ValueError> { #from_value }
            fn to_value(&self) -> ::tfwasm_sdk::Value { #to_value }
        }
        #serde_impls
    }
}

fn parts_with_options(input: &DeriveInput) -> Result<Parts> {
    let mut parts = parts(input)?;
    let mut options = Options::of(&input.attrs)?;
    if let Some(json) = options.take_nested("json")? {
        parts.json_shape.extend(json::type_calls(json)?);
    }
    parts.schema.extend(docs::call(&input.attrs));
    parts.schema = options.apply(parts.schema)?;
    Ok(parts)
}

fn parts(input: &DeriveInput) -> Result<Parts> {
    let unsuitable = || {
        let problem = "a model has named fields, one unnamed field, or unit variants";
        Err(Error::new(input.ident.span(), problem))
    };
    match &input.data {
        Data::Struct(data) => match &data.fields {
            Fields::Named(named) => fields::parts(named),
            Fields::Unnamed(one) if one.unnamed.len() == 1 => newtype(&one.unnamed[0]),
            _ => unsuitable(),
        },
        Data::Enum(choices) if !choices.variants.is_empty() => variants::parts(choices),
        _ => unsuitable(),
    }
}

fn newtype(field: &Field) -> Result<Parts> {
    let inner = fields::model(&field.ty);
    let mut options = Options::of(&field.attrs)?;
    let json_shape = json::newtype(&field.ty, &mut options)?;
    let schema = options.apply(quote!(#inner::schema()))?;
    Ok(Parts {
        shape: quote!(#inner::Shape),
        ty: quote!(#inner::ty()),
        schema: quote!(#schema.cast::<Self>()),
        json_shape,
        from_value: quote!(#inner::from_value(value, nulls).map(Self)),
        to_value: quote!(#inner::to_value(&self.0)),
    })
}
