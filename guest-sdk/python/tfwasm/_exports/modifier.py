"""The interface `plan-rule`."""

from collections.abc import Callable
from typing import Any

from componentize_py_types import Err
from wit.exports.tfwasm.plugin_v0_1 import plan_rule as wit
from wit.imports.tfwasm.plugin_v0_1 import json, types

from .. import modifier
from .._annotations import model_schema
from .._host import ask
from ..errors import Place, steps
from ..kinds import overrides
from ..modifier import Action, Modifier, Target
from ..values import decode, dumps_plain, encode
from .failures import explain

_ACTIONS: list[Action] = ["no-op", "create", "update", "replace", "delete"]

_modifier = Modifier


def serve(model: type[Modifier]) -> None:
    global _modifier
    _modifier = model


def run[T](target: wit.Target, work: Callable[[Modifier, Target], T]) -> T:
    try:
        values = (target.config, target.prior, target.planned)
        config, prior, planned = (decode(value, target.value_type) for value in values)
        settings = model_schema(_modifier).decode(target.settings)
        return work(settings, Target(target.resource_type, target.attribute, config, prior, planned))
    except (Exception, SystemExit) as exception:  # noqa: BLE001
        raise Err("\n\n".join(filter(None, explain(exception)))) from None


def value_at(target: wit.Target, place: Place, value: Any) -> tuple[list[types.Step], bytes]:
    path, value_type = ask(json.locate, target.value_type, steps(place))
    return path, encode(value, value_type)


def _edit(edit: modifier.Edit, target: wit.Target) -> wit.Edit:
    if isinstance(edit, modifier.SetComputed):
        path, value = value_at(target, edit.at, edit.value)
        return wit.Edit(path, wit.Change_SetComputed(value))
    path, _ = ask(json.locate, target.value_type, steps(edit.at))
    return wit.Edit(path, wit.Change_KeepPrior() if isinstance(edit, modifier.KeepPrior) else wit.Change_Replace())


def _finding(finding: modifier.Finding) -> wit.Finding:
    if isinstance(finding, modifier.Warn):
        return wit.Finding_Warn(finding.message)
    return wit.Finding_Deny(finding.message)


@wit.guest
class PlanRule:
    def describe(self) -> str:
        settings = model_schema(_modifier).node
        description = {
            "description": settings["description"],
            "rights": _modifier._rights,
            "adjusts_only": not overrides(_modifier, Modifier, "review"),
            "settings": settings,
        }
        return dumps_plain(description)

    def adjust(self, target: wit.Target) -> list[wit.Edit]:
        return run(target, lambda rule, given: [_edit(edit, target) for edit in rule.adjust(given)])

    def review(self, target: wit.Target, action: wit.Action) -> list[wit.Finding]:
        return run(target, lambda rule, given: list(map(_finding, rule.review(given, _ACTIONS[action.value]))))
