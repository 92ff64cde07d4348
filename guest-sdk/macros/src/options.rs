//! `name`, `name = value` and `name(values)` each become a call of `name`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{
    Attribute, Error, Ident, LitStr, Meta, MetaNameValue, Result, Token, parse::Parser,
    punctuated::Punctuated,
};

/// Within each group, options exclude one another.
const RIVALS: &[&[&str]] = &[
    &["required", "optional", "computed"],
    &[
        "required",
        "default",
        "default_with",
        "default_from_children",
    ],
    &["required", "env"],
    &["env", "default_with", "default_from_children"],
    &[
        "write_only",
        "default",
        "default_with",
        "default_from_children",
    ],
    &["write_only", "state_only"],
    &["block", "group", "plain"],
    &["replace", "replace_if_configured"],
    &["keep_state", "keep_non_null_state", "keep_state_unless"],
    &[
        "equality",
        "equivalent",
        "equivalent_by",
        "unordered",
        "aliases",
        "format",
    ],
    &["extras", "drop_extras"],
    &["import", "import_with"],
    &["timeouts", "timeouts_attribute"],
];

#[derive(Default)]
pub struct Options(Vec<Meta>);

impl Options {
    pub fn parse(tokens: TokenStream) -> Result<Self> {
        Ok(Self(
            Punctuated::<Meta, Token![,]>::parse_terminated
                .parse2(tokens)?
                .into_iter()
                .collect(),
        ))
    }

    /// Those of all `#[tf(...)]` attributes.
    pub fn of(attributes: &[Attribute]) -> Result<Self> {
        let ours = attributes
            .iter()
            .filter(|attribute| attribute.path().is_ident("tf"));
        let lists = ours
            .map(|attribute| Self::inside(&attribute.meta))
            .collect::<Result<Vec<_>>>()?;
        Ok(Self(lists.into_iter().flat_map(|list| list.0).collect()))
    }

    fn inside(option: &Meta) -> Result<Self> {
        Self::parse(option.require_list()?.tokens.clone())
    }

    fn take(&mut self, name: &str) -> Option<Meta> {
        self.0
            .iter()
            .position(|option| option.path().is_ident(name))
            .map(|index| self.0.remove(index))
    }

    pub fn take_flag(&mut self, name: &str) -> Result<bool> {
        Ok(self
            .take(name)
            .map(|option| option.require_path_only().map(drop))
            .transpose()?
            .is_some())
    }

    pub fn take_text(&mut self, name: &str) -> Result<Option<LitStr>> {
        self.take(name)
            .map(|option| syn::parse2(option.require_name_value()?.value.to_token_stream()))
            .transpose()
    }

    pub fn refuse_rest(&self, why: &str) -> Result<()> {
        self.0
            .first()
            .map_or(Ok(()), |option| Err(Error::new_spanned(option.path(), why)))
    }

    /// Calls each option's method on the builder.
    pub fn apply(&self, builder: TokenStream) -> Result<TokenStream> {
        for group in RIVALS {
            let mut rivals = self
                .0
                .iter()
                .filter_map(|o| o.path().get_ident())
                .filter(|o| group.iter().any(|g| o == g));
            if let (Some(first), Some(second)) = (rivals.next(), rivals.next()) {
                let conflict = if first == second {
                    "is given twice".into()
                } else {
                    format!("contradicts `{first}`")
                };
                return Err(Error::new(second.span(), format!("`{second}` {conflict}")));
            }
        }
        self.0.iter().try_fold(builder, call)
    }

    fn rules(&self) -> Result<Vec<TokenStream>> {
        self.0.iter().map(rule).collect()
    }
}

fn call(builder: TokenStream, option: &Meta) -> Result<TokenStream> {
    let name = option.path().require_ident()?;
    let arguments = match name.to_string().as_str() {
        "validate" => {
            let rules = Options::inside(option)?.rules()?;
            return Ok(quote!(#builder #(.#name(#rules))*));
        }
        "each" => {
            let element = Options::inside(option)?.apply(quote!(element))?;
            quote!(|element| #element)
        }
        "timeouts" | "timeouts_attribute" => {
            let defaults = option
                .require_list()?
                .parse_args_with(Punctuated::<_, Token![,]>::parse_terminated)?;
            let defaults = defaults.iter().map(timeout).collect::<Result<Vec<_>>>()?;
            quote!([#(#defaults),*])
        }
        _ => arguments(option),
    };
    // The compiler blames the receiver for a method that does not fit it, so the receiver takes the option's place.
    Ok(quote_spanned!(name.span()=> ::core::convert::identity(#builder).#name(#arguments)))
}

fn rule(option: &Meta) -> Result<TokenStream> {
    let name = option.path().require_ident()?;
    let arguments = if ["all", "any", "any_with_all_warnings", "keys"]
        .iter()
        .any(|nesting| name == nesting)
    {
        let rules = Options::inside(option)?.rules()?;
        quote!([#(#rules),*])
    } else {
        arguments(option)
    };
    Ok(quote_spanned!(name.span()=> ::tfwasm_sdk::Rule::#name(#arguments)))
}

fn timeout(MetaNameValue { path, value, .. }: &MetaNameValue) -> Result<TokenStream> {
    let operation = operation(path.require_ident()?);
    Ok(quote!((#operation, #value)))
}

/// `Operation::Create` for `create`.
pub fn operation(name: &Ident) -> TokenStream {
    let mut variant = name.to_string();
    variant.get_mut(..1).map(str::make_ascii_uppercase);
    let variant = Ident::new(variant.trim_start_matches("R#"), name.span());
    quote_spanned!(variant.span()=> ::tfwasm_sdk::Operation::#variant)
}

fn arguments(option: &Meta) -> TokenStream {
    match option {
        Meta::Path(_) => TokenStream::new(),
        Meta::List(list) => list.tokens.clone(),
        Meta::NameValue(pair) => pair.value.to_token_stream(),
    }
}
