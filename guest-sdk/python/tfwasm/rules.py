"""The rules that are data. The host runs them, and the generated docs state them.

Limits are inclusive. Other attributes are named by path expressions, such as `port`, `../region` or `/rules[*].key`.
"""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any, Literal

from ._options import set_default
from .schema import Rule, Schema, Validator

type Format = Literal[
    "json",
    "case_insensitive",
    "rfc3339",
    "duration",
    "ip_address",
    "ipv4_address",
    "ipv6_address",
    "ip_prefix",
    "ipv4_prefix",
    "ipv6_prefix",
    "mac_address",
    "host_name",
    "trimmed",
    "yaml",
    "size",
    "rfc3339_seconds",
]


def _validator(description: object) -> Validator[Any]:
    return Validator(lambda _: description)


def _setting(**settings: object) -> Rule[Any]:
    return Rule(lambda schema: schema.node.update(settings))


def _combination(name: str, validators: Iterable[Validator[Any]]) -> Validator[Any]:
    return Validator(lambda schema: {name: [validator.describe(schema) for validator in validators]})


# Strings.


def length(min: int | None = None, max: int | None = None) -> Validator[str]:
    """In Unicode code points."""
    return _validator({"length": {"min": min, "max": max}})


def byte_length(min: int | None = None, max: int | None = None) -> Validator[str]:
    return _validator({"byte_length": {"min": min, "max": max}})


def matches(pattern: str, message: str | None = None) -> Validator[str]:
    """`message` is shown in place of the pattern: "must start with a letter"."""
    return _validator({"matches": {"pattern": pattern, "message": message}})


def valid_as(format: Format) -> Validator[str]:
    """Checks the format, but compares exactly."""
    return _validator({"format": format})


def one_of_ignoring_case(*values: str) -> Validator[str]:
    return _validator({"one_of_ignoring_case": values})


def none_of_ignoring_case(*values: str) -> Validator[str]:
    return _validator({"none_of_ignoring_case": values})


# Any value.


def one_of[T](*values: T) -> Validator[T]:
    return _validator({"one_of": values})


def none_of[T](*values: T) -> Validator[T]:
    return _validator({"none_of": values})


def not_null() -> Validator[Any]:
    """Set, and for a collection of blocks not empty."""
    return _validator("not_null")


# Numbers.


def between[N: (int, float, Decimal)](min: N | None = None, max: N | None = None) -> Validator[N]:
    return _validator({"range": {"min": min, "max": max}})


def bits(bits: int, *, signed: bool = True) -> Validator[int]:
    """A whole number that fits the API's type."""
    return _validator({"integer": {"signed": signed, "bits": bits}})


def compare(
    relation: Literal["at_least", "at_most", "equal"], *others: str, total: Literal["sum", "product"] = "sum"
) -> Validator[Any]:
    """This number against another attribute, or against the total of several."""
    return _validator({"compare": {"relation": relation, "total": total, "of": others}})


# Collections.


def size(min: int | None = None, max: int | None = None) -> Validator[Any]:
    return _validator({"size": {"min": min, "max": max}})


def no_null_values() -> Validator[Any]:
    return _validator("no_null_values")


def unique_values() -> Validator[Any]:
    return _validator("unique_values")


def keys(*validators: Validator[str]) -> Validator[dict[str, Any]]:
    return _combination("keys", validators)


def items(min: int = 0, max: int = 0) -> Rule[Any]:
    """Limits on a block, which the client enforces. Zero is no limit."""
    return _setting(min_items=min, max_items=max)


# Other attributes.


def also_requires(*others: str) -> Validator[Any]:
    return _validator({"also_requires": others})


def conflicts_with(*others: str) -> Validator[Any]:
    return _validator({"conflicts_with": others})


def at_least_one_of(*others: str) -> Validator[Any]:
    """Of this attribute and these."""
    return _validator({"at_least_one_of": others})


def exactly_one_of(*others: str) -> Validator[Any]:
    """Of this attribute and these."""
    return _validator({"exactly_one_of": others})


def required_when(other: str, *values: object) -> Validator[Any]:
    return _validator({"required_when": {"attribute": other, "values": values}})


def forbidden_when(other: str, *values: object) -> Validator[Any]:
    return _validator({"forbidden_when": {"attribute": other, "values": values}})


def prefer_write_only(other: str) -> Validator[Any]:
    return _validator({"prefer_write_only": other})


def group(count: Literal["at_least_one", "at_most_one", "exactly_one", "all_or_none"], *of: str) -> Validator[Any]:
    """On a model: how many of these attributes may be set."""
    return _validator({"group": {"count": count, "of": of}})


# Combinations.


def all_of[T](*validators: Validator[T]) -> Validator[T]:
    return _combination("all", validators)


def any_of[T](*validators: Validator[T], all_warnings: bool = False) -> Validator[T]:
    return _combination("any_with_all_warnings" if all_warnings else "any", validators)


# Equality.


def format(format: Format) -> Rule[str]:
    """Checks the format, and compares by meaning."""

    def apply(schema: Schema) -> None:
        valid_as(format).apply(schema)
        schema.node["equality"] = {"format": format}

    return Rule(apply)


def unordered() -> Rule[list[Any]]:
    return _setting(equality="unordered")


def float32() -> Rule[float]:
    """For an API that rounds the number to 32 bits."""
    return _setting(equality="float32")


def aliases(vocabulary: str) -> Rule[str]:
    """Two names mean the same once `Context.record_aliases` has said so."""
    return _setting(equality={"aliases": vocabulary})


# Defaults, and promises about a value that is planned as unknown.


def default_from_children() -> Rule[Any]:
    """An object that is left out is one of its attributes' defaults."""
    return Rule(lambda schema: set_default(schema, "children"))


def _promise(**promises: object) -> Rule[Any]:
    return Rule(lambda schema: schema.node["refinements"].update(promises))


def will_start_with(prefix: str) -> Rule[str]:
    return _promise(prefix=prefix)


def will_be_within[N: (int, float, Decimal)](min: N | None = None, max: N | None = None) -> Rule[N]:
    lower, upper = (None if limit is None else {"limit": limit, "inclusive": True} for limit in (min, max))
    return _promise(lower=lower, upper=upper)


def will_have_size(min: int | None = None, max: int | None = None) -> Rule[Any]:
    return _promise(min_size=min, max_size=max)
