use crate::options::{Options, operation};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Ident, ImplItem, ItemImpl, Result, parse_quote};

pub fn expand(options: TokenStream, mut block: ItemImpl) -> TokenStream {
    let definition = definition(options, &block).unwrap_or_else(Error::into_compile_error);
    block.items.push(parse_quote! {
        #[allow(unused_variables)]
        fn define(definition: ::tfwasm_sdk::Definition<Self>) -> ::tfwasm_sdk::Definition<Self> {
            #definition
        }
    });
    quote!(#block)
}

fn definition(options: TokenStream, block: &ItemImpl) -> Result<TokenStream> {
    let method = |name: &str| -> Option<&Ident> {
        block.items.iter().find_map(|item| match item {
            ImplItem::Fn(method) if method.sig.ident == name => Some(&method.sig.ident),
            _ => None,
        })
    };
    let mut options = Options::parse(options)?;
    let import = match (method("import"), options.take_text("import_form")?) {
        (Some(_), Some(form)) => Some(quote!(.import_with(Self::import, #form))),
        (Some(name), None) => {
            return Err(Error::new(
                name.span(),
                "say what the ID looks like: `#[define(import_form = \"ZONE/NAME\")]`",
            ));
        }
        (None, Some(form)) => {
            return Err(Error::new(
                form.span(),
                "`import_form` needs a `fn import` that parses it",
            ));
        }
        (None, None) => None,
    };
    // Every data source reads, so only a resource declares it.
    let optional: &[_] = if method("create").is_some() {
        &["read", "update", "delete"]
    } else {
        &["renew", "close"]
    };
    let operations = optional
        .iter()
        .filter_map(|name| method(name))
        .map(operation);
    options.apply(quote!(definition.operations([#(#operations),*]) #import))
}
