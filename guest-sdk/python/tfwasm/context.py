"""The request being served, and what the operations of one provider configuration share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from . import _host as host
from ._annotations import model_schema
from .errors import Error, Place
from .model import Model
from .schema import DYNAMIC, Schema
from .values import dumps_plain, loads, loads_plain


class Context:
    def __init__(self, schema: Schema, changes: Iterable[str] = ()) -> None:
        self._schema = schema
        self.changes = frozenset(changes)
        """In `update`: the attributes that change."""

    def provider[M: Model](self, model: type[M]) -> M:
        """The provider block, or what its `configure` returned. There is none in validation."""
        data = host.call.provider_data()
        if data is None:
            raise Error("The provider is not configured yet")
        provider: M = model_schema(model).from_data(DYNAMIC.decode(data))
        return provider

    def checkpoint(self, state: Model) -> None:
        """The state to save if this create, update or delete fails from here on."""
        host.ask(host.call.checkpoint, self._schema.encode(state))

    def lookup(self, source: Literal["config", "prior", "plan"], expression: str) -> list[Any]:
        """Every value that an expression such as `../region` or `/rules[*].port` matches, as plain data."""
        found: list[Any] = loads(host.ask(host.call.lookup_json, host.call.Source[source.upper()], expression))
        return found

    def warn(self, summary: str, detail: str = "", *, at: Place = ()) -> None:
        warning = host.types.Diagnostic(host.types.Severity.WARNING, summary, detail, self._schema.path_to(at))
        host.call.report(warning)

    def add_secret(self, secret: str) -> None:
        """Masks this text in all the provider's messages and logs."""
        host.call.add_secret(secret)

    # What the client keeps with an object.

    def private(self, key: str) -> Any:
        stored = host.call.get_private(key)
        return None if stored is None else loads_plain(stored)

    def set_private(self, key: str, data: object) -> None:
        """Stores JSON data that no plan shows. `None` removes it."""
        host.ask(host.call.set_private, key, None if data is None else dumps_plain(data))

    def record_aliases(self, vocabulary: str, canonical: str, aliases: Iterable[str]) -> None:
        """Says that the API takes these names for `canonical`. See `rules.aliases`."""
        host.ask(host.call.record_aliases, vocabulary, canonical, list(aliases))

    def identity[M: Model](self, model: type[M]) -> M | None:
        identity: M | None = model_schema(model).decode(host.call.identity())
        return identity

    def set_identity(self, identity: Model) -> None:
        """Needed only for an identity that holds more than the state does."""
        host.ask(host.call.set_identity, model_schema(type(identity)).encode(identity))

    @property
    def imported(self) -> bool:
        """Whether the object was imported and has not been applied since."""
        return host.call.imported()

    def renew_after(self, seconds: float) -> None:
        """In `open` and `renew`: when the client should renew."""
        host.call.renew_after(_milliseconds(seconds))

    # Waits, which a stop or a timeout ends with `Stopped`.

    def sleep(self, seconds: float) -> None:
        host.ask(host.services.sleep, _milliseconds(seconds))

    def wait_until[T](self, ready: Callable[[], T | None]) -> T:
        """Calls `ready` until it gives a value other than `None` or `False`, with pauses from 0.1 to 5 seconds."""
        pause = 0.1
        while (value := ready()) is None or value is False:
            self.sleep(pause)
            pause = min(pause * 1.5, 5)
        return value

    def throttle(self, name: str, seconds: float, burst: int = 1) -> None:
        """Waits until the calls with this name, across all operations, are so far apart."""
        host.ask(host.services.throttle, name, round(seconds * 1e6), burst)

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Waits until no other operation holds the lock."""
        host.ask(host.services.lock, name)
        try:
            yield
        finally:
            host.services.unlock(name)

    # What lies outside the sandbox.

    def cached(self, key: str, seconds: float, make: Callable[[], Any]) -> Any:
        """JSON data that operations share, such as a login token. However many ask at once, one runs `make`."""
        with self.lock(f".cache {key}"):
            stored = host.services.cached(key)
            if stored is None:
                stored = dumps_plain(make()).encode()
                host.services.cache(key, stored, _milliseconds(seconds))
        return loads_plain(stored.decode())

    def forget(self, key: str) -> None:
        """Removes what `cached` holds."""
        host.services.cache(key, b"", 0)

    def variable(self, name: str) -> str | None:
        """An environment variable, which `allow.env` must grant."""
        return host.ask(host.services.variable, name)

    def run_helper(self, command: Sequence[str]) -> str:
        """The output of a program that `allow.run` grants. It is a secret from then on."""
        return host.ask(host.services.run_helper, list(command))


def _milliseconds(seconds: float) -> int:
    return max(round(seconds * 1000), 0)
