"""One place in a schema, and the rules that can be put on it."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from . import _host as host
from .errors import Place, steps
from .values import UNKNOWN, decode, encode

type Node = dict[str, Any]
"""A node as `describe` returns it."""


@dataclass
class Schema:
    node: Node
    terraform_type: object
    """As Terraform writes it in JSON."""
    convert: Callable[[Any], Any] | None = None
    """Gives known JSON data its Python type, unless it has that already."""

    @cached_property
    def type_json(self) -> str:
        return json.dumps(self.terraform_type)

    def from_data(self, data: Any) -> Any:
        if self.convert is None or data is None or data is UNKNOWN:
            return data
        return self.convert(data)

    def decode(self, value: bytes) -> Any:
        return self.from_data(decode(value, self.type_json))

    def encode(self, value: object) -> bytes:
        return encode(value, self.type_json)

    def path_to(self, place: Place) -> list[host.types.Step]:
        path, _ = host.ask(host.json.locate, self.type_json, steps(place))
        return path

    def append(self, key: str, rule: object) -> None:
        self.node.setdefault(key, []).append(rule)


DYNAMIC = Schema({"type": "dynamic"}, "dynamic")


class Rule[T]:
    """Something that can be said of a value of type `T`, in `attribute(...)` or `Annotated[...]`."""

    def __init__(self, apply: Callable[[Schema], None]) -> None:
        self.apply = apply


class Validator[T](Rule[T]):
    """A rule on configuration, which can be combined with others."""

    def __init__(self, describe: Callable[[Schema], object]) -> None:
        super().__init__(lambda schema: schema.append("validators", describe(schema)))
        self.describe = describe
