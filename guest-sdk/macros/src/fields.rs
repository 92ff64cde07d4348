//! A struct with named fields, as an object.

use crate::{docs, json, model::Parts, options::Options};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use std::collections::BTreeMap;
use syn::{
    Error, Field, FieldsNamed, Ident, LitStr, Result, Type, ext::IdentExt, spanned::Spanned,
};

struct Attribute<'a> {
    field: &'a Ident,
    ty: &'a Type,
    schema: TokenStream,
    json_call: TokenStream,
}

#[derive(Default)]
struct Fields<'a> {
    /// In the order of their names, as an object holds them.
    attributes: BTreeMap<String, Attribute<'a>>,
    flattened: Vec<(&'a Ident, &'a Type)>,
    skipped: Vec<&'a Ident>,
}

impl<'a> Fields<'a> {
    /// Reports the mistakes of all fields at once.
    fn of(named: &'a FieldsNamed) -> Result<Self> {
        let mut fields = Self::default();
        let mut mistakes: Option<Error> = None;
        for field in &named.named {
            if let Err(mistake) = fields.add(field) {
                match &mut mistakes {
                    Some(earlier) => earlier.combine(mistake),
                    None => mistakes = Some(mistake),
                }
            }
        }
        match mistakes {
            Some(mistakes) => Err(mistakes),
            None => Ok(fields),
        }
    }

    fn add(&mut self, declared: &'a Field) -> Result<()> {
        let field = declared.ident.as_ref().expect("the fields are named");
        let ty = &declared.ty;
        let mut options = Options::of(&declared.attrs)?;
        if options.take_flag("skip")? {
            self.skipped.push(field);
            return options.refuse_rest("a skipped field takes no other option");
        }
        if options.take_flag("flatten")? {
            self.flattened.push((field, ty));
            return options.refuse_rest("a flattened field takes no other option");
        }
        let written = match options.take_text("rename")? {
            Some(renamed) => renamed,
            None => LitStr::new(&field.unraw().to_string(), field.span()),
        };
        let name = written.value();
        if !is_attribute_name(&name) {
            let problem = "an attribute's name has only `a-z`, `_` and, after its start, `0-9`";
            return Err(Error::new(written.span(), problem));
        }
        if self.attributes.contains_key(&name) {
            let problem = format!("another field is already named `{name}`");
            return Err(Error::new(written.span(), problem));
        }
        let json_call = json::attribute(&name, ty, &mut options)?;
        let model = model(ty);
        let docs = docs::call(&declared.attrs);
        let attribute = Attribute {
            field,
            ty,
            schema: options.apply(quote!(#model::schema() #docs))?,
            json_call,
        };
        self.attributes.insert(name, attribute);
        Ok(())
    }
}

fn is_attribute_name(name: &str) -> bool {
    let may_start = |letter: char| letter.is_ascii_lowercase() || letter == '_';
    let may_follow = |letter: char| may_start(letter) || letter.is_ascii_digit();
    name.starts_with(may_start) && name.chars().all(may_follow)
}

pub fn model(ty: &Type) -> TokenStream {
    quote_spanned!(ty.span()=> <#ty as ::tfwasm_sdk::Model>)
}

pub fn parts(named: &FieldsNamed) -> Result<Parts> {
    let Fields {
        attributes,
        flattened,
        skipped,
    } = Fields::of(named)?;
    let names: Vec<_> = attributes.keys().collect();
    let own: Vec<_> = attributes.values().map(|it| it.field).collect();
    let models: Vec<_> = attributes.values().map(|it| model(it.ty)).collect();
    let schemas = attributes.values().map(|it| &it.schema);
    let json_calls = attributes.values().map(|it| &it.json_call);
    let inner: Vec<_> = flattened.iter().map(|(field, _)| field).collect();
    let inner_models: Vec<_> = flattened.iter().map(|(_, ty)| model(ty)).collect();
    let layout = quote! {
        static __LAYOUT: ::tfwasm_sdk::__private::Layout =
            ::tfwasm_sdk::__private::Layout::new(&[#(#names),*]);
    };
    Ok(Parts {
        shape: quote!(::tfwasm_sdk::shape::Object),
        ty: quote! {
            #layout
            __LAYOUT.ty([#(#models::ty()),*].into(), &[#(#inner_models::ty()),*])
        },
        schema: quote! {
            ::tfwasm_sdk::Schema::<Self>::of_struct()
                #(.attribute(#names, #schemas))*
                #(.flatten(#inner_models::schema()))*
        },
        json_shape: quote! {
            ::tfwasm_sdk::__private::JsonShape::of_struct::<Self>()
                #(#json_calls)*
                #(.flatten(#inner_models::json_shape()))*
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
            #layout
            __LAYOUT.value(
                [#(#models::to_value(&self.#own)),*],
                &[#(#inner_models::to_value(&self.#inner)),*],
            )
        },
    })
}
