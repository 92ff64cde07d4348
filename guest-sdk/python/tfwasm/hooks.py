"""Rules of your own. The first paragraph of each function's docstring goes into the generated docs."""

from collections.abc import Callable
from dataclasses import dataclass, field
from inspect import getdoc
from typing import Any

from ._options import set_default
from .context import Context
from .errors import Place
from .schema import Rule, Schema, Validator
from .values import Unknown


@dataclass
class Hook:
    run: Callable[..., Any]
    schema: Schema
    """Of the values that it gets."""


ALL: list[Hook] = []
"""A hook's place here is its number."""


def register(run: Callable[..., Any], schema: Schema, described_by: object = None) -> dict[str, object]:
    ALL.append(Hook(run, schema))
    summary = (getdoc(described_by or run) or "").split("\n\n")[0]
    return {"id": len(ALL) - 1, "description": summary}


def check[T](function: Callable[[T, Context], None]) -> Validator[T]:
    """Judges a value that is set and wholly known, by raising an `Error`."""
    return Validator(lambda schema: {"value_hook": register(function, schema)})


def check_always[T](function: Callable[[T | Unknown | None, Context], None]) -> Validator[T]:
    """As `check`, for null and unknown values too."""
    return Validator(lambda schema: {"hook": register(function, schema)})


def check_in_plan[T](function: Callable[[T | Unknown | None, Context], None]) -> Validator[T]:
    """As `check_always`, but while planning, when the provider is configured."""
    return Validator(lambda schema: {"plan_hook": register(function, schema)})


def default_with[T](function: Callable[[Context], T]) -> Rule[T]:
    return Rule(lambda schema: set_default(schema, {"hook": register(function, schema)}))


def replace_if[T](function: Callable[[T, T, Context], bool]) -> Rule[T]:
    """Says whether going from the old value to the new one replaces the resource."""
    return Rule(lambda schema: schema.append("modifiers", {"replace_if": register(function, schema)}))


def equivalent[T](
    function: Callable[[T, T, Context], bool], key: Callable[[T, Context], object] | None = None
) -> Rule[T]:
    """Says whether an old and a new value mean the same. In a set, only those with the same `key` are compared."""
    return _equality(function, key, function)


def equivalent_by[T](canonical: Callable[[T, Context], object]) -> Rule[T]:
    """Values with the same canonical form mean the same."""
    return _equality(lambda old, new, cx: canonical(old, cx) == canonical(new, cx), canonical, canonical)


def _equality(compare: Callable[..., bool], key: Callable[..., object] | None, described_by: object) -> Rule[Any]:
    def apply(schema: Schema) -> None:
        hooks = {"compare": register(compare, schema, described_by), "key": key and register(key, schema)}
        schema.node["equality"] = {"hook": hooks}

    return Rule(apply)


@dataclass
class Plan[T]:
    """The plan of one value. Assign to `planned`, or edit it, to change it."""

    config: T | Unknown | None
    prior: T | None
    planned: T | Unknown | None
    replacements: list[Place] = field(default_factory=list)

    def replace(self, at: Place = ()) -> None:
        """Replaces the resource if this value, or this part of it, changes."""
        self.replacements.append(at)


def modify[T](function: Callable[[Plan[T], Context], None]) -> Rule[T]:
    """Edits a plan. On a resource's own class it runs last, and on destroy too."""
    return Rule(lambda schema: schema.append("modifiers", {"hook": register(function, schema)}))
