"""From Python's annotations to schemas."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from enum import Enum
from inspect import cleandoc
from types import NoneType
from typing import Annotated, Any, Literal, TypeAliasType, Union, get_args, get_origin, get_type_hints

from ._docstrings import field_docstrings
from ._options import apply_declaration
from .model import AS_SET, Model
from .schema import Node, Rule, Schema
from .values import UNKNOWN, Unknown

_MODELS: dict[type[Model], Schema] = {}


def model_schema(model: type[Model]) -> Schema:
    """The schema of a whole object, which nobody may edit."""
    if model not in _MODELS:
        _MODELS[model] = schema_of(model)
    return _MODELS[model]


def schema_of(annotation: Any) -> Schema:
    origin = get_origin(annotation)
    arguments = get_args(annotation)
    if isinstance(annotation, TypeAliasType):
        return schema_of(annotation.__value__)
    if isinstance(origin, TypeAliasType):
        return schema_of(origin.__value__[arguments])
    if origin is Annotated:
        return _annotated(arguments[0], arguments[1:])
    if origin is Union:
        return _union(arguments)
    if origin is Literal:
        return _variants(arguments)
    if origin is list:
        return _sequence("list", arguments[0], list)
    if origin in (set, frozenset):
        return _sequence("set", arguments[0], origin)
    if origin is dict and arguments[0] is str:
        return _map(arguments[1])
    if origin is tuple:
        return _tuple(arguments)
    if isinstance(annotation, type) and issubclass(annotation, Model):
        return _object(annotation)
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return _enum(annotation)
    return _primitive(annotation)


def _required(shape: object, **more: object) -> Node:
    return {"type": shape, "presence": "required", "refinements": {"not_null": True}, **more}


def _primitive(annotation: Any) -> Schema:
    if annotation is str:
        return Schema(_required("string"), "string")
    if annotation is bool:
        return Schema(_required("bool"), "bool")
    if annotation is int:
        return Schema(_required("number", validators=[{"integer": {"signed": True, "bits": 128}}]), "number")
    if annotation is float:
        return Schema(_required("number", validators=[{"float": {"bits": 64}}], equality="float64"), "number", float)
    if annotation is Decimal:
        return Schema(_required("number"), "number", lambda number: Decimal(str(number)))
    if annotation is Any:
        return Schema(_required("dynamic", refinements={}), "dynamic")
    raise TypeError(f"Terraform has no type for {annotation!r}")


def _annotated(inner: Any, remarks: tuple[object, ...]) -> Schema:
    is_set = any(remark is AS_SET for remark in remarks)
    schema = _sequence("set", get_args(inner)[0], list) if is_set else schema_of(inner)
    for remark in remarks:
        if isinstance(remark, Rule):
            remark.apply(schema)
        elif isinstance(remark, str):
            schema.node.update(description=remark, markdown=True)
    return schema


def _union(members: tuple[Any, ...]) -> Schema:
    others = [member for member in members if member not in (NoneType, Unknown)]
    if len(others) != 1:
        raise TypeError(f"an attribute has one type, not any of {others}")
    schema = schema_of(others[0])
    if NoneType in members:
        schema.node["refinements"]["not_null"] = False
    is_computed = Unknown in members or schema.node["presence"] == "computed"
    schema.node["presence"] = "computed" if is_computed else "optional"
    return schema


def _variants(names: Iterable[object]) -> Schema:
    return Schema(_required("string", validators=[{"variants": list(names)}]), "string")


def _enum(enum: type[Enum]) -> Schema:
    members = {member.value: member for member in enum}
    schema = _variants(members)
    # The state may hold a string that the enum lacks, which must not stop a destroy.
    schema.convert = lambda name: members.get(name, name)
    return schema


def _collection(kind: str, element: Schema, convert: Callable[[Any], Any] | None) -> Schema:
    is_of_objects = "object" in element.node["type"]
    node = _required({kind: element.node}, syntax="nested" if is_of_objects else "value")
    return Schema(node, [kind, element.terraform_type], convert)


def _sequence(kind: str, annotation: Any, container: type) -> Schema:
    element = schema_of(annotation)
    if container is list and element.convert is None:
        return _collection(kind, element, None)
    return _collection(kind, element, lambda data: container(map(element.from_data, data)))


def _map(annotation: Any) -> Schema:
    element = schema_of(annotation)
    if element.convert is None:
        return _collection("map", element, None)
    return _collection("map", element, lambda data: {key: element.from_data(part) for key, part in data.items()})


def _tuple(annotations: tuple[Any, ...]) -> Schema:
    elements = [schema_of(annotation) for annotation in annotations]
    return Schema(
        _required({"tuple": [element.node for element in elements]}),
        ["tuple", [element.terraform_type for element in elements]],
        lambda data: tuple(element.from_data(part) for element, part in zip(elements, data, strict=True)),
    )


def object_of(attributes: dict[str, Schema], docstring: str) -> Schema:
    nodes = {name: schema.node for name, schema in attributes.items()}
    types = {name: schema.terraform_type for name, schema in attributes.items()}
    node = _required({"object": nodes}, syntax="nested", description=cleandoc(docstring), markdown=True)
    return Schema(node, ["object", types])


def _object(model: type[Model]) -> Schema:
    fields = _fields(model)
    schema = object_of({name.removesuffix("_"): field for name, field in fields.items()}, model._docstring)
    schema.convert = _constructor(model, fields)
    for rule in model._rules:
        rule.apply(schema)
    return schema


def _fields(model: type[Model]) -> dict[str, Schema]:
    annotations = get_type_hints(model, include_extras=True)
    docstrings = field_docstrings(model)
    fields = {}
    for name, declaration in model._declarations.items():
        try:
            schema = schema_of(annotations[name])
        except TypeError as error:
            raise TypeError(f"{model.__name__}.{name}: {error}") from None
        if name in docstrings:
            schema.node.update(description=docstrings[name], markdown=True)
        if model._json_names is not None:
            schema.node["json_name"] = model._json_names(name.removesuffix("_"))
        apply_declaration(declaration, schema)
        fields[name] = schema
    return fields


def _constructor(model: type[Model], fields: dict[str, Schema]) -> Callable[[dict[str, Any]], Model]:
    """It runs for each element of a collection, so it touches only the fields that need it."""
    nulls = dict.fromkeys(fields)
    renamed = list(model._renamed.items())
    converted = [(name, field.convert) for name, field in fields.items() if field.convert]

    def construct(data: dict[str, Any]) -> Model:
        for field_name, attribute_name in renamed:
            data[field_name] = data.pop(attribute_name, None)
        if data.keys() != nulls.keys():
            data = {name: data.get(name) for name in nulls}
        for name, convert in converted:
            part = data[name]
            if part is not None and part is not UNKNOWN:
                data[name] = convert(part)
        instance = object.__new__(model)
        instance.__dict__ = data
        return instance

    return construct
