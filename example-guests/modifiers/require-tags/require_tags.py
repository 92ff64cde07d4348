"""Denies a plan whose map lacks the configured keys."""

import json

import msgpack
from componentize_py_types import Err
from wit_world import exports
from wit_world.exports.plan_rule import Action, Edit, Finding, Finding_Deny, Target

DESCRIPTION = {
    "description": __doc__,
    "rights": ["deny"],
    "settings": {
        "type": {
            "object": {
                "keys": {
                    "type": {"list": {"type": "string", "refinements": {"not_null": True}}},
                    "presence": "required",
                    "description": "The keys that the map must have, each with a value that is not null.",
                }
            }
        }
    },
}


class PlanRule(exports.PlanRule):
    def describe(self) -> str:
        return json.dumps(DESCRIPTION)

    def adjust(self, target: Target) -> list[Edit]:
        return []

    def review(self, target: Target, action: Action) -> list[Finding]:
        if json.loads(target.value_type)[0] != "map":
            raise Err(f"It works on maps, but is attached to {target.value_type}")
        if action == Action.DELETE:
            return []
        tags = msgpack.unpackb(target.planned) or {}
        # Every unknown is a MessagePack extension. Terraform plans again at apply, once it knows.
        if isinstance(tags, msgpack.ExtType):
            return []
        missing = [key for key in msgpack.unpackb(target.settings)["keys"] if tags.get(key) is None]
        return [Finding_Deny(f"{target.attribute} lacks {', '.join(missing)}.")] if missing else []
