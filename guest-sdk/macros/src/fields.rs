//! A struct with named fields, as an object.

use crate::{docs, model::Parts, options::Options};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use std::collections::BTreeMap;
use syn::{Error, Field, FieldsNamed, Ident, Result, Type, ext::IdentExt, spanned::Spanned};

struct Attribute<'a> {
    field: &'a Ident,
    ty: &'a Type,
    schema: TokenStream,
}

#[derive(Default)]
struct Fields<'a> {
    /// In the order of their names, as an object holds them.
    attributes: BTreeMap<String, Attribute<'a>>,
    flattened: Vec<(&'a Ident, &'a Type)>,
    skipped: Vec<&'a Ident>,
}

impl<'a> Fields<'a> {
    fn add(
        &mut self,
        Field {
            attrs, ident, ty, ..
        }: &'a Field,
    ) -> Result<()> {
        let field = ident.as_ref().expect("the fields are named");
        let mut options = Options::of(attrs)?;
        if options.take_flag("skip")? {
            self.skipped.push(field);
            return options.refuse_rest("a skipped field takes no other option");
        }
        if options.take_flag("flatten")? {
            self.flattened.push((field, ty));
            return options.refuse_rest("a flattened field takes no other option");
        }
        let renamed = options.take_text("rename")?;
        let (name, span) = renamed.map_or((field.unraw().to_string(), field.span()), |new| {
            (new.value(), new.span())
        });
        let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        if !name.chars().all(allowed)
            || name
                .chars()
                .next()
                .is_none_or(|first| first.is_ascii_digit())
        {
            return Err(Error::new(
                span,
                "an attribute's name has only `a-z`, `_` and, after its start, `0-9`",
            ));
        }
        let (model, docs) = (model(ty), docs::call(attrs));
        let schema = options.apply(quote!(#model::schema() #docs))?;
        match self
            .attributes
            .insert(name.clone(), Attribute { field, ty, schema })
        {
            Some(_) => Err(Error::new(
                span,
                format!("another field is already named `{name}`"),
            )),
            None => Ok(()),
        }
    }
}

pub fn model(ty: &Type) -> TokenStream {
    quote_spanned!(ty.span()=> <#ty as ::tfwasm_sdk::Model>)
}

pub fn parts(named: &FieldsNamed) -> Result<Parts> {
    let mut fields = Fields::default();
    let errors = named
        .named
        .iter()
        .filter_map(|field| fields.add(field).err());
    let all = errors.reduce(|mut all, error| {
        all.combine(error);
        all
    });
    all.map_or(Ok(()), Err)?;

    let Fields {
        attributes,
        flattened,
        skipped,
    } = fields;
    let names: Vec<_> = attributes.keys().collect();
    let own: Vec<_> = attributes
        .values()
        .map(|attribute| attribute.field)
        .collect();
    let models: Vec<_> = attributes
        .values()
        .map(|attribute| model(attribute.ty))
        .collect();
    let schemas = attributes.values().map(|attribute| &attribute.schema);
    let (inner, inner_models): (Vec<&Ident>, Vec<_>) = flattened
        .iter()
        .map(|&(field, ty)| (field, model(ty)))
        .unzip();
    let layout = quote!(static __LAYOUT: ::tfwasm_sdk::__private::Layout = ::tfwasm_sdk::__private::Layout::new(&[#(#names),*]););
    Ok(Parts {
        kind: quote!(::tfwasm_sdk::shape::Object),
        ty: quote!(#layout __LAYOUT.ty([#(#models::ty()),*].into(), &[#(#inner_models::ty()),*])),
        schema: quote! {
            ::tfwasm_sdk::Schema::<Self>::of_struct()
                #(.attribute(#names, #schemas))* #(.flatten(#inner_models::schema()))*
        },
        from_value: quote! {
            ::tfwasm_sdk::__private::expect_object(value, nulls)?;
            ::core::result::Result::Ok(Self {
                #(#own: ::tfwasm_sdk::__private::field(value, #names, nulls, #models::from_value)?,)*
                #(#inner: #inner_models::from_value(value, nulls)?,)*
                #(#skipped: ::core::default::Default::default(),)*
            })
        },
        to_value: quote! {
            #layout __LAYOUT.value([#(#models::to_value(&self.#own)),*], &[#(#inner_models::to_value(&self.#inner)),*])
        },
    })
}
