//! Markers by which the compiler refuses a rule that does not fit its field.

use crate::{Model, Value};
use std::marker::PhantomData;

pub struct Bool;
pub struct Number;
pub struct String;
pub struct Object;
pub struct Tuple;
pub struct List<T>(PhantomData<T>);
pub struct Set<T>(PhantomData<T>);
pub struct Map<T>(PhantomData<T>);

pub struct Required;
pub struct Optional;
pub struct Computed;

/// The shape and presence of a [`Value`]. Every rule fits, and `tfwasm build` judges instead.
pub struct Any;

macro_rules! classes {
    ($($class:ident, $message:literal: $($member:ident $(<$element:ident>)?),*;)*) => {$(
        #[diagnostic::on_unimplemented(message = $message, label = "does not fit this field's type")]
        pub trait $class {}
        #[diagnostic::do_not_recommend]
        impl $class for Any {}
        $(#[diagnostic::do_not_recommend] impl$(<$element>)? $class for $member$(<$element>)? {})*
    )*};
}

classes! {
    IsString, "this is for strings": String;
    IsNumber, "this is for numbers": Number;
    IsObject, "this is for structs": Object;
    IsList, "this is for lists": List<T>;
    IsMap, "this is for maps": Map<T>;
    IsNested, "this is for structs, and for lists, sets and maps of them": Object;
    HasExtras, "this is for sets, maps, `Json` and `Value`": Set<T>, Map<T>, String;
    IsComputed, "this is for `Computed` fields": Computed;
    IsConfigured, "this contradicts `Computed`": Required, Optional;
    IsUndecided, "the field's type says this: use `Computed<T>`":;
}

#[diagnostic::on_unimplemented(
    message = "this is for lists, sets and maps",
    label = "does not fit this field's type"
)]
pub trait IsCollection {
    type Element: Model;
}

impl IsCollection for Any {
    type Element = Value;
}

macro_rules! collections {
    ($($collection:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Model> IsCollection for $collection<T> {
            type Element = T;
        }
        #[diagnostic::do_not_recommend]
        impl<T: Model<Shape: IsObject>> IsNested for $collection<T> {}
    )*};
}

collections!(List, Set, Map);
