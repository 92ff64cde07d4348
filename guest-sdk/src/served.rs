//! The model of the resource or data source that the running operation is about. The host reads replies about it.

use crate::{
    Model, Result, Type, Value,
    bindings::call::Request,
    context::host,
    exports::decode,
    json,
    model::{stored, with_stand_ins, with_unknown_variants},
};
use std::{
    any::type_name,
    cell::{Cell, RefCell},
};

struct Served {
    /// A `TypeId` would need `'static`, which the callers of `Request::call` do not promise.
    model: &'static str,
    ty: fn() -> Type,
    json_shape: fn() -> json::JsonShape,
    secret_keys: fn() -> Vec<String>,
    with_stand_ins: fn(&Value) -> Option<Value>,
    /// Null unless the object has a state.
    state: Value,
}

thread_local! {
    static SERVED: RefCell<Option<Served>> = const { RefCell::new(None) };
    /// The last state or reply, if the model had no room for a value in it.
    static UNFIT: Cell<Value> = const { Cell::new(Value::Null) };
    static REPLIES_READ: Cell<usize> = const { Cell::new(0) };
}

/// Runs an operation on the model `M`.
pub fn serve<M: Model, T>(state: Value, operation: impl FnOnce() -> T) -> T {
    SERVED.set(Some(Served {
        model: type_name::<M>(),
        ty: M::ty,
        json_shape: M::json_shape,
        secret_keys: json::secret_keys::<M>,
        with_stand_ins: with_stand_ins::<M>,
        state,
    }));
    let result = operation();
    SERVED.take();
    result
}

/// Runs `read`. Where that only passes on the stand-in for a value that an enum lacks, the value itself stays.
pub fn serve_read<M: Model>(
    state: Value,
    read: impl FnOnce() -> Result<Option<M>>,
) -> Result<Value> {
    UNFIT.set(state.clone());
    let current = serve::<M, _>(state, read)?.to_value();
    Ok(with_unknown_variants::<M>(current, &UNFIT.take()))
}

pub fn is(model: &str) -> bool {
    SERVED.with_borrow(|served| served.as_ref().is_some_and(|served| served.model == model))
}

pub fn secret_keys() -> Vec<String> {
    let list = SERVED.with_borrow(|served| served.as_ref().map(|served| served.secret_keys));
    list.map_or_else(Vec::new, |list| list())
}

/// What the API calls the attribute `id`.
pub fn id_key() -> Option<String> {
    let json_shape = SERVED.with_borrow(|served| Some(served.as_ref()?.json_shape))?;
    Some(json_shape().json_name("id").into())
}

/// The model as a value. If it is the stored state, then without the blanks that stand for what it has no room for.
pub fn as_stored<T: Model>(model: &T) -> Value {
    let value = model.to_value();
    let state = SERVED.with_borrow(|served| match served {
        Some(served) if served.model == type_name::<T>() => served.state.clone(),
        _ => Value::Null,
    });
    let is_the_state =
        state.is_present() && stored::<T>(&state).is_ok_and(|given| given.to_value() == value);
    if is_the_state { state } else { value }
}

/// The object that this JSON describes, completed by the host, or else the reason why it is not the object.
pub fn read_reply(json: String, is_write: bool) -> Result<Value, String> {
    REPLIES_READ.set(replies_read() + 1);
    let request = if is_write {
        Request::Write
    } else {
        Request::Read
    };
    let bytes = host::read_reply(&json, request)?;
    drop(json);
    let model = SERVED.with_borrow(|served| served.as_ref().map(|it| (it.ty, it.with_stand_ins)));
    let (ty, with_stand_ins) = model.ok_or("no object is being served")?;
    let object = decode(&bytes, &ty()).map_err(|error| error.to_string())?;
    drop(bytes);
    // What the host takes from the state may be a value that an enum lacks.
    match with_stand_ins(&object) {
        Some(fitting) => {
            UNFIT.set(object);
            Ok(fitting)
        }
        None => {
            UNFIT.take();
            Ok(object)
        }
    }
}

/// Has the host checkpoint what fits of a reply to a write that could not be decoded, as that may hold the ID.
pub fn checkpoint_what_fits(json: &str) {
    // The caller reports its own error.
    let _ = host::read_reply(json, Request::Write);
}

/// How often the host has been asked to read a reply.
pub fn replies_read() -> usize {
    REPLIES_READ.get()
}
