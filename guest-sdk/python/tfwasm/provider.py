"""The list of what a provider offers."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from . import _definitions as definitions
from ._definitions import Conversion, Definition
from .context import Context
from .kinds import DataSource, Ephemeral, ProviderConfig, Resource
from .model import Model

type Converter = Callable[[Any, Context], Model]


class Asks(TypedDict, total=False):
    """The access that `tfwasm inspect` shows, spelled as in a manifest's `allow`. Asking grants nothing."""

    http: list[str]
    read: list[str]
    write: list[str]
    env: list[str]
    run: list[list[str]]
    insecure: str


class Provider:
    """The module that a manifest names holds one of these. Its methods are decorators."""

    def __init__(self, config: type[ProviderConfig] | None = None, *, asks: Asks | None = None) -> None:
        self._asks = asks or Asks()
        self._definitions: dict[tuple[str, str], Definition] = {}
        self._resources: dict[type, list[Definition]] = {}
        # An annotation may name a class further down, so schemas are made once the module has run.
        self._pending: list[Callable[[], object]] = []
        if config is not None:
            self._pending.append(lambda: self._add(definitions.provider_block(config)))

    def resource[R: type[Resource]](
        self,
        name: str,
        *,
        import_id: str | None = None,
        import_form: str = "ID",
        identity: Sequence[str] | type[Model] = (),
        mutable_identity: bool = False,
        timeouts: Mapping[Literal["create", "read", "update", "delete"], str] | None = None,
        timeouts_attribute: bool = False,
    ) -> Callable[[R], R]:
        """`import_id` is the attribute that takes the import ID, and `import_form` documents one that a method parses."""

        def define(model: type[Resource]) -> None:
            definition = self._add(definitions.resource(name, model, import_id, import_form))
            definition.description.update(timeouts=timeouts or {}, timeouts_attribute=timeouts_attribute)
            if identity:
                definitions.add_identity(definition, identity, mutable_identity)
            self._resources.setdefault(model, []).append(definition)

        return self._later(define)

    def upgrade[Step: Converter](
        self, resource: type[Resource], version: int, *, part: Literal["state", "identity"] = "state"
    ) -> Callable[[Step], Step]:
        """Marks a function from the model of that version to the next one, or to the current one."""

        def define(step: Converter) -> None:
            for definition in self._resources[resource]:
                definitions.add_upgrade(definition, part, version, Conversion(step))

        return self._later(define)

    def moved[Step: Converter](self, resource: type[Resource], source: str, version: int = 0) -> Callable[[Step], Step]:
        """Marks a function that accepts a `moved` block from a type such as `hashicorp/random/random_id`."""

        def define(step: Converter) -> None:
            for definition in self._resources[resource]:
                definitions.add_move(definition, source, version, Conversion(step))

        return self._later(define)

    def data_source[D: type[DataSource]](self, name: str, *, timeout: str | None = None) -> Callable[[D], D]:
        timeouts = {"read": timeout} if timeout else {}
        return self._later(lambda model: self._add(definitions.data_source(name, model, timeouts=timeouts)))

    def data_source_of[R: type[Resource]](self, name: str, *, found_by: Sequence[str]) -> Callable[[R], R]:
        """Makes a resource a data source too, which requires these attributes and computes the rest."""
        return self._later(lambda model: self._add(definitions.data_source(name, model, found_by=list(found_by))))

    def ephemeral[E: type[Ephemeral]](self, name: str, *, timeout: str | None = None) -> Callable[[E], E]:
        timeouts = {"open": timeout} if timeout else {}
        return self._later(lambda model: self._add(definitions.ephemeral(name, model, timeouts)))

    def function[F: Callable[..., object]](self, code: F) -> F:
        """A parameter may be null if it may be `None`, and unknown if it may be `Unknown`."""
        self._pending.append(lambda: self._add(definitions.function(code)))
        return code

    def _later(self, define: Callable[[Any], object]) -> Callable[[Any], Any]:
        def decorate(decorated: object) -> object:
            self._pending.append(lambda: define(decorated))
            return decorated

        return decorate

    def _add(self, definition: Definition) -> Definition:
        kind, name = definition.description["kind"], definition.description["name"]
        if (kind, name) in self._definitions:
            raise TypeError(f"the {kind} {name} is defined twice")
        self._definitions[kind, name] = definition
        return definition

    def _finish(self) -> None:
        for define in self._pending:
            define()
        self._pending.clear()
