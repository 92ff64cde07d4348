"""Finds the provider or modifier in the author's module. It runs in the build, and again inside the component."""

from collections.abc import Iterator
from importlib import import_module

from ._annotations import model_schema
from .model import Model
from .modifier import Modifier
from .provider import Provider


def load(module_name: str) -> Provider | type[Modifier]:
    found = {id(it): it for it in vars(import_module(module_name)).values() if _is_guest(it)}
    if len(found) != 1:
        raise TypeError(f"{module_name}.py must hold one `Provider` or one `Modifier` class, and holds {len(found)}")
    guest: Provider | type[Modifier] = found.popitem()[1]
    if isinstance(guest, Provider):
        guest._finish()
    # What is made now is in the component, and no call pays for it.
    for model in _models(Model):
        model_schema(model).type_json  # noqa: B018
    return guest


def _is_guest(value: object) -> bool:
    is_modifier = isinstance(value, type) and issubclass(value, Modifier) and value is not Modifier
    return is_modifier or isinstance(value, Provider)


def _models(base: type[Model]) -> Iterator[type[Model]]:
    for model in base.__subclasses__():
        yield model
        yield from _models(model)
