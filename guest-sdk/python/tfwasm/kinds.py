"""The classes to derive from. Write only the operations that exist: the host is told which they are."""

from abc import ABC, abstractmethod
from typing import Any, Self

from .context import Context
from .model import Model


class ProviderConfig(Model):
    """The provider block."""

    def configure(self, cx: Context) -> Model:
        """Runs once. What it returns is what `cx.provider` gives from then on."""
        return self


class Resource(Model, ABC):
    @abstractmethod
    def create(self, cx: Context) -> Self:
        """Makes the planned object, and returns it with its computed attributes."""

    def read(self, cx: Context) -> Self | None:
        """The object as it is now, or `None` if it is gone. After an import, all but the ID is `None`."""
        return self

    def update(self, prior: Self, cx: Context) -> Self:
        """Without it, any real change replaces the resource."""
        raise NotImplementedError

    def delete(self, cx: Context) -> None:
        """Without it, the object is only forgotten."""

    @classmethod
    def import_id(cls, id: str, cx: Context) -> Self:
        """Turns an import ID into enough of the object for `read`. Start from `cls.blank()`."""
        raise NotImplementedError

    @classmethod
    def import_identity(cls, identity: Any, cx: Context) -> Self:
        """Needed only for an identity that holds more than the state does."""
        raise NotImplementedError

    def satisfies(self, planned: Self, cx: Context) -> bool:
        """Whether this imported object already meets the planned `guessed` settings."""
        return False


class DataSource(Model, ABC):
    @abstractmethod
    def read(self, cx: Context) -> Self:
        """The object, with its computed attributes."""


class Ephemeral(Model, ABC):
    @abstractmethod
    def open(self, cx: Context) -> Self:
        """The object, with its computed attributes. Keep what `renew` and `close` need with `cx.set_private`."""

    @classmethod
    def renew(cls, cx: Context) -> None:
        """Runs at the time that `cx.renew_after` set."""

    @classmethod
    def close(cls, cx: Context) -> None:
        """Runs when the client no longer needs it."""


def overrides(model: type, base: type, method: str) -> bool:
    return next(owner for owner in model.__mro__ if method in vars(owner)) is not base
