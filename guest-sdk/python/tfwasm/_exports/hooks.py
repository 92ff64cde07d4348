"""The interface `hooks`."""

from collections.abc import Callable
from typing import Any

from wit.exports.tfwasm.plugin_v0_1.hooks import Hook, Modified, guest

from .. import hooks
from ..context import Context
from ..schema import Schema
from ..values import dumps, dumps_plain
from .provider import guarded


def _run_hook[T](hook: Hook, values: list[bytes], finish: Callable[[Any, Schema], T]) -> T:
    found = hooks.ALL[hook.id]
    schema = found.schema
    return guarded(schema, lambda: finish(found.run(*map(schema.decode, values), Context(schema)), schema))


@guest
class Hooks:
    def validate(self, hook: Hook, config: bytes) -> None:
        _run_hook(hook, [config], lambda _, __: None)

    def default(self, hook: Hook) -> bytes:
        return _run_hook(hook, [], lambda default, schema: schema.encode(default))

    def compare(self, hook: Hook, old: bytes, new: bytes) -> bool:
        return _run_hook(hook, [old, new], lambda verdict, _: bool(verdict))

    def key(self, hook: Hook, subject: bytes) -> bytes:
        return _run_hook(hook, [subject], lambda key, _: dumps_plain(key).encode())

    def modify(self, hook: Hook, config: bytes, prior: bytes, planned: bytes) -> Modified:
        found = hooks.ALL[hook.id]
        schema = found.schema

        def work() -> Modified:
            plan = hooks.Plan[Any](schema.decode(config), schema.decode(prior), schema.decode(planned))
            before = dumps(plan.planned)
            found.run(plan, Context(schema))
            edited = None if dumps(plan.planned) == before else schema.encode(plan.planned)
            return Modified(edited, [schema.path_to(place) for place in plan.replacements])

        return guarded(schema, work)
