"""The interface `default-rule`."""

from wit_world.exports import plan_rule
from wit_world.exports.default_rule import Default

from .modifier import run, value_at


class DefaultRule:
    def defaults(self, target: plan_rule.Target) -> list[Default]:
        return run(target, lambda rule, given: [Default(*value_at(target, it.at, it.value)) for it in rule.defaults(given)])
