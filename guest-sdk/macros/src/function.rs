//! The parameters become the fields of a model that shares the function's name.

use crate::{docs, fields::model, options::Options};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, FnArg, ItemFn, Pat, PatType, Result, ReturnType, ext::IdentExt};

pub fn expand(options: TokenStream, mut function: ItemFn) -> Result<TokenStream> {
    let mut fields = Vec::new();
    let mut names = Vec::new();
    let mut parameters = Vec::new();
    let count = function.sig.inputs.len();
    for (position, input) in function.sig.inputs.iter_mut().enumerate() {
        let FnArg::Typed(PatType { attrs, pat, ty, .. }) = input else {
            return Err(Error::new_spanned(
                input,
                "a provider function takes no `self`",
            ));
        };
        let Pat::Ident(pattern) = &**pat else {
            return Err(Error::new_spanned(pat, "a parameter needs a plain name"));
        };
        let name = pattern.ident.clone();
        let attributes = std::mem::take(attrs);
        let mut options = Options::of(&attributes)?;
        let variadic = options.take_flag("variadic")?;
        if variadic && position + 1 != count {
            return Err(Error::new(
                name.span(),
                "only the last parameter can be variadic",
            ));
        }
        let method = if variadic {
            quote!(variadic)
        } else {
            quote!(parameter)
        };
        let text = name.unraw().to_string();
        let model = model(ty);
        let docs = docs::call(&attributes);
        let schema = options.apply(quote!(#model::schema() #docs))?;
        parameters.push(quote!(.#method(#text, #schema)));
        fields.push(quote!(#name: #ty));
        names.push(name);
    }
    let ReturnType::Type(_, output) = &function.sig.output else {
        return Err(Error::new(
            function.sig.ident.span(),
            "a provider function returns a value",
        ));
    };
    let visibility = &function.vis;
    let name = &function.sig.ident;
    let docs = docs::call(&function.attrs);
    let about = Options::parse(options)?.apply(quote!(::tfwasm_sdk::Schema::object() #docs))?;
    let returns = quote!(<<#output as ::tfwasm_sdk::__private::Returned>::Value as ::tfwasm_sdk::Model>::schema());
    Ok(quote! {
        #function

        #[doc(hidden)]
        #[allow(non_camel_case_types)]
        #[derive(::tfwasm_sdk::Model)]
        #visibility struct #name { #(#fields),* }

        impl ::tfwasm_sdk::Function for #name {
            fn define() -> ::tfwasm_sdk::Definition {
                ::tfwasm_sdk::Definition::function(#about, #returns) #(#parameters)*
            }
            fn call(self) -> ::tfwasm_sdk::Result<::tfwasm_sdk::Value> {
                ::tfwasm_sdk::__private::Returned::into_value(#name(#(self.#names),*))
            }
        }
    })
}
