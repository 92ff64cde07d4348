use crate::{docs, fields, options::Options};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{
    Data, DataEnum, DataStruct, DeriveInput, Error, Field, Fields, Result, ext::IdentExt,
    parse_quote,
};

/// The bodies of `Model`'s items.
pub struct Parts {
    pub kind: TokenStream,
    pub ty: TokenStream,
    pub schema: TokenStream,
    pub from_value: TokenStream,
    pub to_value: TokenStream,
}

pub fn derive(mut input: DeriveInput) -> Result<TokenStream> {
    for parameter in input.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::tfwasm_sdk::Model));
    }
    let mut json = None;
    let parts = parts(&input).and_then(|mut parts| {
        let mut options = Options::of(&input.attrs)?;
        json = options.take_flag("json")?.then(|| serde(&input));
        parts.schema.extend(docs::call(&input.attrs));
        parts.schema = options.apply(parts.schema)?;
        Ok(parts)
    });
    // A type with a mistake is still a `Model`, so that no follow-on error buries the real one.
    let Parts {
        kind,
        ty,
        schema,
        from_value,
        to_value,
    } = parts.unwrap_or_else(|error| {
        let (error, never) = (error.into_compile_error(), quote!(::core::unreachable!()));
        let ty = quote!(#error #never);
        Parts {
            kind: quote!(::tfwasm_sdk::shape::Any),
            ty,
            schema: never.clone(),
            from_value: never.clone(),
            to_value: never,
        }
    });
    let (name, (generics, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    Ok(quote! {
        #[automatically_derived]
        impl #generics ::tfwasm_sdk::Model for #name #arguments #bounds {
            type Plain = Self;
            type Shape = #kind;
            type Presence = ::tfwasm_sdk::shape::Required;
            fn ty() -> ::tfwasm_sdk::Type { #ty }
            fn schema() -> ::tfwasm_sdk::Schema<Self> { #schema }
            #[allow(unused_variables)]
            fn from_value(value: &::tfwasm_sdk::Value, nulls: ::tfwasm_sdk::Nulls)
                -> ::core::result::Result<Self, ::tfwasm_sdk::ValueError> { #from_value }
            fn to_value(&self) -> ::tfwasm_sdk::Value { #to_value }
        }
        #json
    })
}

fn parts(input: &DeriveInput) -> Result<Parts> {
    match &input.data {
        Data::Struct(DataStruct {
            fields: Fields::Named(named),
            ..
        }) => fields::parts(named),
        Data::Struct(DataStruct {
            fields: Fields::Unnamed(one),
            ..
        }) if one.unnamed.len() == 1 => newtype(&one.unnamed[0]),
        Data::Enum(choices) if !choices.variants.is_empty() => one_of(choices),
        _ => Err(Error::new(
            input.ident.span(),
            "a model has named fields, one unnamed field, or unit variants",
        )),
    }
}

fn newtype(Field { attrs, ty, .. }: &Field) -> Result<Parts> {
    let inner = fields::model(ty);
    let schema = Options::of(attrs)?.apply(quote!(#inner::schema()))?;
    Ok(Parts {
        kind: quote!(#inner::Shape),
        ty: quote!(#inner::ty()),
        schema: quote!(#schema.cast::<Self>()),
        from_value: quote!(#inner::from_value(value, nulls).map(Self)),
        to_value: quote!(#inner::to_value(&self.0)),
    })
}

fn one_of(choices: &DataEnum) -> Result<Parts> {
    let mut names = Vec::new();
    for variant in &choices.variants {
        if !variant.fields.is_empty() {
            return Err(Error::new_spanned(
                &variant.fields,
                "an enum becomes a string, so its variants hold nothing",
            ));
        }
        let mut options = Options::of(&variant.attrs)?;
        let renamed = options.take_text("rename")?;
        options.refuse_rest("a variant takes only `rename`")?;
        let name = renamed.map_or_else(
            || snake_case(&variant.ident.unraw().to_string()),
            |name| name.value(),
        );
        if names.contains(&name) {
            return Err(Error::new(
                variant.ident.span(),
                format!("another variant is already named `{name}`"),
            ));
        }
        names.push(name);
    }
    let variants: Vec<_> = choices
        .variants
        .iter()
        .map(|variant| &variant.ident)
        .collect();
    Ok(Parts {
        kind: quote!(::tfwasm_sdk::shape::String),
        ty: quote!(::tfwasm_sdk::Type::String),
        schema: quote! {
            <::std::string::String as ::tfwasm_sdk::Model>::schema()
                .validate(::tfwasm_sdk::Rule::one_of([#(#names),*])).cast::<Self>()
        },
        from_value: quote!(::tfwasm_sdk::__private::variant(value, nulls, &[#(#names),*], [#(Self::#variants),*])),
        to_value: quote!(::tfwasm_sdk::Value::from(match self { #(Self::#variants => #names),* })),
    })
}

fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let starts_word = || {
            !letters[index - 1].is_uppercase()
                || letters.get(index + 1).is_some_and(|c| c.is_lowercase())
        };
        if index > 0 && letter.is_uppercase() && starts_word() {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

fn serde(input: &DeriveInput) -> TokenStream {
    let (name, (generics, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    let parameters = &input.generics.params;
    quote! {
        impl #generics ::tfwasm_sdk::serde::Serialize for #name #arguments #bounds {
            fn serialize<__S: ::tfwasm_sdk::serde::Serializer>(&self, out: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                ::tfwasm_sdk::__private::serialize(self, out)
            }
        }
        impl<'de, #parameters> ::tfwasm_sdk::serde::Deserialize<'de> for #name #arguments #bounds {
            fn deserialize<__D: ::tfwasm_sdk::serde::Deserializer<'de>>(source: __D) -> ::core::result::Result<Self, __D::Error> {
                ::tfwasm_sdk::__private::deserialize(source)
            }
        }
    }
}

#[test]
fn variants_are_named_in_snake_case() {
    let names = ["Tcp", "ReadWrite", "HTTPProxy", "Base64Url", "TLS"].map(snake_case);
    assert_eq!(
        names,
        ["tcp", "read_write", "http_proxy", "base64_url", "tls"]
    );
}
