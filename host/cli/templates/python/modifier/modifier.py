"""A plan modifier, which a manifest can attach to any provider."""

from collections.abc import Iterator
from decimal import Decimal

from tfwasm.modifier import Action, Deny, Finding, Modifier, Target


class Ceiling(Modifier, rights=["deny"]):
    """Denies a plan that raises a number above a limit."""

    limit: Decimal
    """The highest number allowed."""

    def review(self, target: Target, action: Action) -> Iterator[Finding]:
        is_number = isinstance(target.planned, int | float | Decimal)
        if is_number and target.planned > self.limit and target.planned != target.prior:
            yield Deny(f"{target.planned} is above the limit of {self.limit}.")
