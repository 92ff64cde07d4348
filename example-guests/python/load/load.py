"""The benchmark's provider: a firewall that calls no API, with its rules as a set or as a list."""

from typing import Literal, Self

from tfwasm import Computed, Context, Error, Model, Provider, Resource, Set, attribute, known
from tfwasm.rules import between, length

provider = Provider()


class Rule(Model):
    key: str = attribute(length(1, 64))
    """The rule's name."""
    port: int = attribute(between(1, 65535))
    """The port to open."""
    protocol: Literal["tcp", "udp"]
    """The transport protocol."""
    cidrs: list[str | None] | None
    """The networks to admit."""
    description: str | None
    """What the rule is for."""
    rule_id: Computed[str]
    """`r-` and the key."""


@provider.resource("load_list", import_id="id")
class Firewall(Resource):
    """A firewall that exists only in the state."""

    id: Computed[str] = attribute(keep_state=True)
    """`fw-` and the name."""
    name: str = attribute(replace=True)
    """The firewall's name."""
    priority: int = 100
    """Its rank among firewalls."""
    tags: dict[str, str | None] | None
    """Labels of your choosing."""
    rules: list[Rule] | None
    """The traffic to let through."""

    def create(self, cx: Context) -> Self:
        self.id = f"fw-{self.name}"
        for rule in self.rules or []:
            rule.rule_id = f"r-{rule.key}"
        return self

    def read(self, cx: Context) -> Self:
        # After an import, the ID is all there is.
        if not known(self.id).startswith("fw-"):
            raise Error("An ID starts with `fw-`")
        self.name = known(self.id).removeprefix("fw-")
        return self.create(cx)

    def update(self, prior: Self, cx: Context) -> Self:
        return self.create(cx)


@provider.resource("load_set", import_id="id")
class UnorderedFirewall(Firewall):
    """A firewall that exists only in the state."""

    rules: Set[Rule] | None
