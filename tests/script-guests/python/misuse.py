"""mypy must refuse each marked line, as it reports a mark that it did not need."""

from typing import Self

from tfwasm import Computed, Context, Provider, Resource, attribute, hooks, rules

provider = Provider()


def is_short(name: str, cx: Context) -> None: ...


@provider.resource("misuse_thing")
class Thing(Resource):
    id: Computed[str]
    name: str = attribute(rules.length(1, 8), hooks.check(is_short))
    note: str | None = attribute(rules.length(1, 8))
    count: int = attribute(rules.length(1, 8))  # type: ignore[assignment]
    size: int = attribute(hooks.check(is_short))  # type: ignore[assignment]
    port: int = attribute(default="80")  # type: ignore[assignment]
    color: str = attribute(sensitiv=True)  # type: ignore[call-arg]

    def create(self, cx: Context) -> Self:
        self.id.upper()  # type: ignore[union-attr]
        self.note.upper()  # type: ignore[union-attr]
        self.name = self.nmae  # type: ignore[attr-defined]
        self.count = None  # type: ignore[assignment]
        return self

    def read(self, cx: Context) -> str:  # type: ignore[override]
        return "gone"
