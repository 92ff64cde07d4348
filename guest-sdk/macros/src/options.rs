//! `name`, `name = value` and `name(values)` each become a call of `name`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{
    Attribute, Error, Expr, Ident, LitStr, Meta, MetaNameValue, Result, Token, ext::IdentExt,
    parse::Parser, punctuated::Punctuated,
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
    &["write_only", "state_only", "not_returned"],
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
        let options = Punctuated::<Meta, Token![,]>::parse_terminated.parse2(tokens)?;
        Ok(Self(options.into_iter().collect()))
    }

    /// Those of all `#[tf(...)]` attributes.
    pub fn of(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Vec::new();
        for attribute in attributes {
            if attribute.path().is_ident("tf") {
                options.extend(Self::inside(&attribute.meta)?.0);
            }
        }
        Ok(Self(options))
    }

    fn inside(option: &Meta) -> Result<Self> {
        Self::parse(option.require_list()?.tokens.clone())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|option| option.path().is_ident(name))
    }

    fn take(&mut self, name: &str) -> Option<Meta> {
        let is_it = |option: &Meta| option.path().is_ident(name);
        let index = self.0.iter().position(is_it)?;
        Some(self.0.remove(index))
    }

    pub fn take_flag(&mut self, name: &str) -> Result<bool> {
        let Some(option) = self.take(name) else {
            return Ok(false);
        };
        option.require_path_only()?;
        Ok(true)
    }

    pub fn take_value(&mut self, name: &str) -> Result<Option<Expr>> {
        match self.take(name) {
            Some(option) => Ok(Some(option.require_name_value()?.value.clone())),
            None => Ok(None),
        }
    }

    pub fn take_text(&mut self, name: &str) -> Result<Option<LitStr>> {
        match self.take_value(name)? {
            Some(value) => syn::parse2(value.to_token_stream()).map(Some),
            None => Ok(None),
        }
    }

    /// The options inside every `name(...)`. A bare `name` has none.
    pub fn take_nested(&mut self, name: &str) -> Result<Option<Self>> {
        let mut nested: Option<Self> = None;
        while let Some(option) = self.take(name) {
            let all = nested.get_or_insert_default();
            if !matches!(option, Meta::Path(_)) {
                all.0.extend(Self::inside(&option)?.0);
            }
        }
        Ok(nested)
    }

    pub fn refuse_rest(&self, why: &str) -> Result<()> {
        match self.0.first() {
            Some(option) => Err(Error::new_spanned(option.path(), why)),
            None => Ok(()),
        }
    }

    /// Calls each option's method on the builder.
    pub fn apply(&self, mut builder: TokenStream) -> Result<TokenStream> {
        self.refuse_rivals()?;
        for option in &self.0 {
            builder = call(builder, option)?;
        }
        Ok(builder)
    }

    fn refuse_rivals(&self) -> Result<()> {
        for group in RIVALS {
            let names = self.0.iter().filter_map(|option| option.path().get_ident());
            let rivals: Vec<_> = names
                .filter(|name| group.iter().any(|member| name == member))
                .collect();
            if let [first, second, ..] = rivals[..] {
                let problem = if first == second {
                    format!("`{second}` is given twice")
                } else {
                    format!("`{second}` contradicts `{first}`")
                };
                return Err(Error::new(second.span(), problem));
            }
        }
        Ok(())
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
    let holds_rules = matches!(
        name.to_string().as_str(),
        "all" | "any" | "any_with_all_warnings" | "keys"
    );
    let arguments = if holds_rules {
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
    let mut variant = name.unraw().to_string();
    if let Some(initial) = variant.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    let variant = Ident::new(&variant, name.span());
    quote_spanned!(variant.span()=> ::tfwasm_sdk::Operation::#variant)
}

fn arguments(option: &Meta) -> TokenStream {
    match option {
        Meta::Path(_) => TokenStream::new(),
        Meta::List(list) => list.tokens.clone(),
        Meta::NameValue(pair) => pair.value.to_token_stream(),
    }
}
