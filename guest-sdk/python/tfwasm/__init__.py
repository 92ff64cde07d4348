"""Write a Terraform or OpenTofu provider as a WebAssembly component."""

from . import hooks, http, modifier, rules
from .context import Context
from .errors import Error, Stopped
from .kinds import DataSource, Ephemeral, ProviderConfig, Resource
from .model import Computed, Dynamic, Model, Set, attribute
from .provider import Provider
from .values import UNKNOWN, Unknown, known

__all__ = [
    "UNKNOWN",
    "Computed",
    "Context",
    "DataSource",
    "Dynamic",
    "Ephemeral",
    "Error",
    "Model",
    "Provider",
    "ProviderConfig",
    "Resource",
    "Set",
    "Stopped",
    "Unknown",
    "attribute",
    "hooks",
    "http",
    "known",
    "modifier",
    "rules",
]
