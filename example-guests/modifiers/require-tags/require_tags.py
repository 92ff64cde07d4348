"""Denies a plan whose map lacks the configured keys."""

import json

import msgpack
from componentize_py_types import Err
from wit.exports.tfwasm.plugin_v0_1.plan_rule import Action, Edit, Finding, Finding_Deny, Finding_Warn, Target, guest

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

JUDGED_LATE = "is not known yet. Without create_before_destroy, it is judged only after the old object is deleted."


@guest
class PlanRule:
    def describe(self) -> str:
        return json.dumps(DESCRIPTION)

    def adjust(self, target: Target) -> list[Edit]:
        return []

    def review(self, target: Target, action: Action) -> list[Finding]:
        if json.loads(target.value_type)[0] != "map":
            raise Err(f"It works on maps, but is attached to {target.value_type}")
        if action == Action.DELETE:
            return []

        keys = msgpack.unpackb(target.settings)["keys"]
        config = msgpack.unpackb(target.config)
        prior = msgpack.unpackb(target.prior)
        planned = msgpack.unpackb(target.planned)
        makes_object = action in (Action.CREATE, Action.REPLACE)

        if is_unknown(planned) and config is not None:
            # The client plans again during apply, once it knows. By then a replacement has deleted the old object.
            if action == Action.REPLACE:
                return [Finding_Warn(f"{target.attribute} {JUDGED_LATE}")]
            return []
        if is_unknown(planned):
            # The map is left to the provider, so no plan will show it. Only an existing object's keys are certain.
            planned = None if makes_object else prior

        # `terraform destroy` starts with an ordinary plan, which must get past an object that was never tagged.
        lacking = missing(keys, planned)
        excused = [] if makes_object else missing(keys, prior)
        denied = [key for key in lacking if key not in excused]
        if denied:
            return [Finding_Deny(f"{target.attribute} lacks {', '.join(denied)}.")]
        if lacking:
            return [Finding_Warn(f"{target.attribute} still lacks {', '.join(lacking)}.")]
        return []


def is_unknown(value: object) -> bool:
    """Every unknown is a MessagePack extension."""
    return isinstance(value, msgpack.ExtType)


def missing(keys: list[str], tags: object) -> list[str]:
    if is_unknown(tags):
        raise Err("It cannot judge a map that is hidden from it")
    if not isinstance(tags, dict):
        return keys
    return [key for key in keys if tags.get(key) is None]
