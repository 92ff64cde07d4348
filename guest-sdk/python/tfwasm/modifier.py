"""A plan rule that knows nothing of the provider that it is attached to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from .errors import Place
from .model import Model
from .schema import Rule

type Right = Literal["keep-prior", "set-computed", "set-default", "replace", "deny"]
type Action = Literal["no-op", "create", "update", "replace", "delete"]


@dataclass
class Target:
    """One attribute or whole resource, as plain data. A sensitive value is `UNKNOWN` unless the manifest shows it."""

    resource_type: str
    attribute: str
    """Dotted attribute names; empty for a whole resource."""
    config: Any
    prior: Any
    """`None` on create."""
    planned: Any
    """`None` on delete."""


@dataclass
class KeepPrior:
    at: Place = ()


@dataclass
class SetComputed:
    value: object
    at: Place = ()


@dataclass
class Replace:
    at: Place = ()


@dataclass
class Default:
    value: object
    at: Place = ()


@dataclass
class Warn:
    message: str


@dataclass
class Deny:
    message: str


type Edit = KeepPrior | SetComputed | Replace
type Finding = Warn | Deny


class Modifier(Model):
    """Its fields are its settings, which a manifest gives as `config`. Only the manifest's `may` gives it rights."""

    _rights: ClassVar[Sequence[Right]] = ()

    def __init_subclass__(cls, *, rights: Sequence[Right], rules: Sequence[Rule[Any]] = ()) -> None:
        super().__init_subclass__(rules=rules)
        cls._rights = rights

    def defaults(self, target: Target) -> Iterable[Default]:
        """Supplies what the user has left out, with `set-default`."""
        return ()

    def adjust(self, target: Target) -> Iterable[Edit]:
        """Proposes changes while a create or an update is planned."""
        return ()

    def review(self, target: Target, action: Action) -> Iterable[Finding]:
        """Judges each final plan, and runs again before every delete."""
        return ()
