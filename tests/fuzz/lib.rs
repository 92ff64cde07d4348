//! What the fuzz targets share.

use std::sync::LazyLock;
use tfwasm_wit::{Type, Value, codec::msgpack};

/// The first byte chooses a type, and the rest is the input.
pub fn typed(data: &[u8]) -> Option<(&'static Type, &[u8])> {
    static TYPES: LazyLock<Vec<Type>> = LazyLock::new(|| {
        let of_resources = (0..8).map(|seed| tfwasm_cases::resource(seed).schema.ty());
        let primitives = [Type::Bool, Type::Number, Type::String, Type::Dynamic];
        let collections = primitives.iter().flat_map(|ty| {
            let tuple = Type::Tuple([ty.clone(), Type::String].into());
            [Type::List, Type::Set, Type::Map]
                .map(|kind| kind(ty.clone().into()))
                .into_iter()
                .chain([tuple])
        });
        let in_objects = collections.clone().map(|ty| Type::object([("a", ty)]));
        of_resources
            .chain(primitives.clone())
            .chain(collections)
            .chain(in_objects)
            .collect()
    });
    let (choice, rest) = data.split_first()?;
    Some((&TYPES[usize::from(*choice) % TYPES.len()], rest))
}

/// Whatever a parser accepts must reach the client as the same value.
pub fn assert_survives_the_wire(value: &Value, ty: &Type) {
    assert_eq!(
        msgpack::decode(&msgpack::encode(value), ty).as_ref(),
        Ok(value)
    );
}
