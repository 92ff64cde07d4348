"""The host's interfaces. They exist only inside a component, and a modifier has only `json`."""

from collections.abc import Callable
from contextlib import suppress

from .errors import Error, Stopped

with suppress(ImportError):
    from componentize_py_types import Err
    from wit.imports.tfwasm.plugin_v0_1 import json, types

with suppress(ImportError):
    from wit.imports.tfwasm.plugin_v0_1 import api, call, services, tls

__all__ = ["api", "ask", "call", "json", "services", "tls", "types"]


def ask[**P, R](function: Callable[P, R], *arguments: P.args, **keywords: P.kwargs) -> R:
    """Calls a function of the host that may refuse, which is then an `Error`."""
    try:
        return function(*arguments, **keywords)
    except Err as refusal:
        raise _as_error(refusal.value) from None


def _as_error(reason: object) -> Error:
    if isinstance(reason, str):
        return Error(reason)
    if isinstance(reason, types.Diagnostic):
        return Error(reason.summary, reason.detail)
    if isinstance(reason, services.HelperFailure_Failed):
        return Error("The helper program failed", reason.value)
    return Stopped()
