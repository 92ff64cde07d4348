from tfwasm import UNKNOWN
from tfwasm.modifier import Default, Deny, KeepPrior, Modifier, Warn


class Tidy(Modifier, rights=["set-default", "keep-prior", "deny"]):
    """Gives a map an owner, ignores the case of its values, and guards it."""

    owner: str

    def defaults(self, target):
        if target.config is not UNKNOWN and "owner" not in (target.config or {}):
            yield Default(self.owner, at="owner")

    def adjust(self, target):
        if str(target.prior).lower() == str(target.planned).lower():
            yield KeepPrior()

    def review(self, target, action):
        if action == "delete" and "keep" in target.prior:
            yield Deny(f"This {target.resource_type} is kept.")
        if action == "create" and "draft" in target.planned:
            yield Warn(f"{target.attribute} has a draft.")
        if action == "create" and "crash" in target.planned:
            raise KeyError("crash")
