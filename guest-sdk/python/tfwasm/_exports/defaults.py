"""The interface `default-rule`."""

from wit.exports.tfwasm.plugin_v0_1 import plan_rule
from wit.exports.tfwasm.plugin_v0_1.default_rule import Default, guest

from .modifier import run, value_at


@guest
class DefaultRule:
    def defaults(self, target: plan_rule.Target) -> list[Default]:
        return run(
            target, lambda rule, given: [Default(*value_at(target, it.at, it.value)) for it in rule.defaults(given)]
        )
