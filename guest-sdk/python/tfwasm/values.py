"""Values as the host's marked JSON, which has room for unknowns and for numbers of any length."""

import json
from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from typing import Any, Final, NoReturn

from . import _host as host

MARK = "\0tfwasm:"
_MARK_IN_JSON = "\\u0000tfwasm:"


class Unknown(Enum):
    """The type of `UNKNOWN`, a value that only the apply will tell. It is never `None`."""

    UNKNOWN = MARK + "unknown"

    def __repr__(self) -> str:
        return "UNKNOWN"

    def __str__(self) -> NoReturn:
        raise ValueError("this value is not known yet")

    def __bool__(self) -> NoReturn:
        raise ValueError("this value is not known yet; compare it with `is UNKNOWN`")


UNKNOWN: Final = Unknown.UNKNOWN


def known[T](value: T | Unknown) -> T:
    """The value of a computed attribute that must have one by now."""
    if value is UNKNOWN:
        raise ValueError("this value is not known yet")
    return value


class Record:
    """Something that is written as a JSON object."""

    def _entries(self) -> dict[str, Any]:
        raise NotImplementedError


def loads(text: str) -> Any:
    data = json.loads(text)
    return _without_marks(data) if _MARK_IN_JSON in text else data


def dumps(value: object) -> str:
    return _ENCODER.encode(value)


def decode(value: bytes, type_json: str) -> Any:
    """Reads the host's encoding of a value of a Terraform type."""
    return loads(host.ask(host.json.to_json, value, type_json.encode()))


def encode(value: object, type_json: str) -> bytes:
    return host.ask(host.json.from_json, dumps(value).encode(), type_json.encode())


def loads_plain(text: str) -> Any:
    """Reads ordinary JSON. A number that a float cannot hold is a `Decimal`."""
    return loads(host.ask(host.json.from_plain, text))


def dumps_plain(value: object) -> str:
    return host.ask(host.json.to_plain, dumps(value).encode())


def _without_marks(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _without_marks(part) for key, part in data.items()}
    if isinstance(data, list):
        return [_without_marks(part) for part in data]
    if not isinstance(data, str) or not data.startswith(MARK):
        return data
    if data == UNKNOWN.value:
        return UNKNOWN
    number = Decimal(data.removeprefix(MARK))
    return int(number) if number.as_tuple().exponent == 0 else number


def _as_json(value: object) -> object:
    if isinstance(value, Record):
        return value._entries()
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Decimal):
        return MARK + str(value)
    if isinstance(value, set | frozenset):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"Terraform has no value like {type(value).__name__}")


_ENCODER = json.JSONEncoder(default=_as_json, allow_nan=False, separators=(",", ":"))
