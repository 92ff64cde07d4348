"""What a provider offers, each with its description for the host and the code that serves it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, get_type_hints

from . import hooks
from ._annotations import model_schema, object_of, schema_of
from .context import Context
from .errors import Error
from .kinds import Ephemeral, ProviderConfig, Resource, overrides
from .model import Model
from .schema import Schema


@dataclass
class Definition:
    description: dict[str, Any]
    schema: Schema
    model: Any = None
    evaluate: Callable[[Any, Context], bytes] | None = None
    """Serves a data source, an ephemeral resource or a function."""
    identity: Schema | None = None
    upgrades: dict[tuple[str, int], Conversion] = field(default_factory=dict)
    """By part, which is `state` or `identity`, and version."""
    moves: list[Conversion] = field(default_factory=list)


class Conversion:
    """A function from one model to another, both of which its annotations name."""

    def __init__(self, function: Callable[[Any, Context], Model]) -> None:
        annotations = get_type_hints(function)
        first = next(iter(inspect.signature(function).parameters))
        if first not in annotations or "return" not in annotations:
            raise TypeError(f"{function.__name__} needs annotations for its first parameter and its result")
        self.source = model_schema(annotations[first])
        self.target = model_schema(annotations["return"])
        self.function = function

    def run(self, old: bytes) -> bytes:
        return self.target.encode(self.function(self.source.decode(old), Context(self.source)))


def of_model(kind: str, name: str, model: type[Model], **more: object) -> Definition:
    schema = model_schema(model)
    return Definition({"kind": kind, "name": name, "schema": schema.node, **more}, schema, model)


def _operations(model: type, base: type, *names: str) -> list[str]:
    if inspect.isabstract(model):
        missing = ", ".join(sorted(vars(model)["__abstractmethods__"]))
        raise TypeError(f"{model.__name__} lacks the method {missing}")
    return [name for name in names if overrides(model, base, name)]


def provider_block(model: type[ProviderConfig]) -> Definition:
    return of_model("provider", "", model, operations=_operations(model, ProviderConfig, "configure"))


def resource(name: str, model: type[Resource], import_id: str | None, import_form: str) -> Definition:
    operations = _operations(model, Resource, "read", "update", "delete")
    definition = of_model("resource", name, model, operations=operations)
    if overrides(model, Resource, "import_id"):
        definition.description["import"] = {"custom": {"form": import_form}}
    elif import_id is not None:
        definition.description["import"] = {"passthrough": import_id}
    if overrides(model, Resource, "satisfies"):
        definition.description["satisfied"] = hooks.register(model.satisfies, definition.schema)
    return definition


def add_identity(definition: Definition, identity: Sequence[str] | type[Model], is_mutable: bool) -> None:
    if isinstance(identity, type):
        definition.identity = model_schema(identity)
        node = definition.identity.node
    else:
        attributes = definition.schema.node["type"]["object"]
        node = {"type": {"object": {name: attributes[name] | {"presence": "required"} for name in identity}}}
    definition.description["identity"] = {"schema": node, "mutable": is_mutable}


def add_upgrade(definition: Definition, part: str, version: int, step: Conversion) -> None:
    owner = definition.description if part == "state" else definition.description["identity"]
    history = owner.setdefault("history", {"version": 0, "older": {}})
    history["older"][str(version)] = step.source.node
    history["version"] = max(history["version"], version + 1)
    definition.upgrades[part, version] = step


def add_move(definition: Definition, source: str, version: int, step: Conversion) -> None:
    provider, _, name = source.rpartition("/")
    described = {"provider": provider or None, "name": name, "version": version, "schema": step.source.node}
    definition.description.setdefault("moves", []).append(described)
    definition.moves.append(step)


def data_source(name: str, model: Any, **more: object) -> Definition:
    definition = of_model("data_source", name, model, **more)

    def evaluate(config: Any, cx: Context) -> bytes:
        found = config.read(cx)
        if found is None:
            raise Error("Not found", f"No {name} matches these arguments.")
        return definition.schema.encode(found)

    definition.evaluate = evaluate
    return definition


def ephemeral(name: str, model: type[Ephemeral], timeouts: Mapping[str, str]) -> Definition:
    operations = _operations(model, Ephemeral, "renew", "close")
    definition = of_model("ephemeral", name, model, operations=operations, timeouts=timeouts)
    definition.evaluate = lambda config, cx: definition.schema.encode(config.open(cx))
    return definition


def function(code: Callable[..., object]) -> Definition:
    annotations = get_type_hints(code, include_extras=True)
    returns = schema_of(annotations["return"])
    docstring = inspect.getdoc(code) or ""
    signature: dict[str, Any] = {"parameters": [], "allow_unknown": [], "returns": returns.node}
    signature["summary"] = docstring.split("\n\n")[0]

    parameters = {}
    for name, parameter in inspect.signature(code).parameters.items():
        annotation = annotations[name]
        if parameter.kind is parameter.VAR_POSITIONAL:
            signature["variadic"] = name
            parameters[name] = schema_of(list[annotation])  # type: ignore[valid-type]
            continue
        signature["parameters"].append(name)
        parameters[name] = schema_of(annotation)
        node = parameters[name].node
        if node["presence"] == "computed":
            signature["allow_unknown"].append(name)
            node["presence"] = "required" if node["refinements"].get("not_null") else "optional"

    def evaluate(given: dict[str, Any], _: Context) -> bytes:
        arguments = [schema.from_data(given[name]) for name, schema in parameters.items()]
        if "variadic" in signature:
            arguments += arguments.pop()
        return returns.encode(code(*arguments))

    schema = object_of(parameters, docstring)
    description = {"kind": "function", "name": code.__name__, "schema": schema.node, "signature": signature}
    return Definition(description, schema, evaluate=evaluate)
