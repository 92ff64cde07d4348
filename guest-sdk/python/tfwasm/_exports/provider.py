"""The interface `operations`."""

import logging
from collections.abc import Callable
from typing import Any

from componentize_py_types import Err
from wit.exports.tfwasm.plugin_v0_1 import operations
from wit.exports.tfwasm.plugin_v0_1.operations import ImportBy, ImportBy_Id, Part
from wit.imports.tfwasm.plugin_v0_1 import call, json, types

from .._definitions import Definition
from ..context import Context
from ..errors import Error, steps
from ..provider import Provider
from ..schema import DYNAMIC, Schema
from ..values import dumps_plain
from .failures import explain

_provider = Provider()


def serve(provider: Provider) -> None:
    global _provider
    _provider = provider
    logging.basicConfig(level=logging.DEBUG, handlers=[_ClientLog()], format="%(name)s: %(message)s")


class _ClientLog(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        level = call.Level.ERROR
        for limit, below in (logging.ERROR, "WARN"), (logging.WARNING, "INFO"), (logging.INFO, "DEBUG"):
            if record.levelno < limit:
                level = call.Level[below]
        wanted = call.log_level()
        if wanted is not None and level.value <= wanted.value:
            call.log(level, self.format(record))


def guarded[T](schema: Schema, work: Callable[[], T]) -> T:
    try:
        return work()
    except (Exception, SystemExit) as exception:  # noqa: BLE001
        raise Err(_diagnostic(exception, schema)) from None


def _diagnostic(exception: BaseException, schema: Schema) -> types.Diagnostic:
    summary, detail = explain(exception)
    path: list[types.Step] = []
    if isinstance(exception, Error):
        try:
            path, _ = json.locate(schema.type_json, steps(exception.at))
        except Err as refusal:
            detail += f"\n\nIts `at` is wrong: {refusal.value}."
    return types.Diagnostic(types.Severity.ERROR, summary, detail, path)


def _operate[T](kind: str, name: str, work: Callable[[Definition, Context], T], changes: Any = ()) -> T:
    definition = _provider._definitions[kind, name]
    return guarded(definition.schema, lambda: work(definition, Context(definition.schema, changes)))


def _on_resource(name: str, value: bytes, method: Callable[[Any, Context], object], changes: Any = ()) -> bytes:
    return _operate("resource", name, lambda it, cx: it.schema.encode(method(it.schema.decode(value), cx)), changes)


@operations.guest
class Operations:
    def describe(self) -> str:
        definitions = [definition.description for definition in _provider._definitions.values()]
        return guarded(DYNAMIC, lambda: dumps_plain({"definitions": definitions, "asks": _provider._asks}))

    def configure(self, config: bytes) -> bytes:
        return _operate("provider", "", lambda it, cx: DYNAMIC.encode(it.schema.decode(config).configure(cx)))

    def create(self, name: str, planned: bytes) -> bytes:
        return _on_resource(name, planned, lambda model, cx: model.create(cx))

    def read(self, name: str, state: bytes) -> bytes:
        return _on_resource(name, state, lambda model, cx: model.read(cx))

    def update(self, name: str, prior: bytes, planned: bytes, changed: list[list[types.Step]]) -> bytes:
        schema = _provider._definitions["resource", name].schema
        changes = (path[0].value for path in changed if path)
        return _on_resource(name, planned, lambda model, cx: model.update(schema.decode(prior), cx), changes)

    def delete(self, name: str, prior: bytes) -> None:
        _operate("resource", name, lambda it, cx: it.schema.decode(prior).delete(cx))

    def import_(self, name: str, by: ImportBy) -> bytes:
        def work(it: Definition, cx: Context) -> bytes:
            if isinstance(by, ImportBy_Id):
                return it.schema.encode(it.model.import_id(by.value, cx))
            if it.identity is None:
                raise Error("Import is not supported", f"Without `read`, {name} cannot be imported by identity.")
            return it.schema.encode(it.model.import_identity(it.identity.decode(by.value), cx))

        return _operate("resource", name, work)

    def upgrade(self, name: str, part: Part, version: int, old: bytes) -> bytes:
        return _operate("resource", name, lambda it, _: it.upgrades[part.name.lower(), version].run(old))

    def move_state(self, name: str, source: int, old: bytes) -> bytes:
        return _operate("resource", name, lambda it, _: it.moves[source].run(old))

    def evaluate(self, subject: call.Subject, config: bytes) -> bytes:
        def work(it: Definition, cx: Context) -> bytes:
            assert it.evaluate is not None
            return it.evaluate(it.schema.decode(config), cx)

        return _operate(subject.kind.name.lower(), subject.name, work)

    def renew(self, name: str) -> None:
        _operate("ephemeral", name, lambda it, cx: it.model.renew(cx))

    def close(self, name: str) -> None:
        _operate("ephemeral", name, lambda it, cx: it.model.close(cx))

    def list(self, name: str, config: bytes, whole: bool, limit: int) -> None:
        raise NotImplementedError("a Python provider declares no list")
