"""The exceptions that become diagnostics in the author's own words."""

from collections.abc import Sequence

type Place = str | Sequence[str | int]
"""An attribute's name, or the steps to a value inside one: `("rules", 0, "port")`."""


class Error(Exception):
    """Fails the operation. In a hook, `at` starts at the hook's own value."""

    def __init__(self, summary: str, detail: str = "", *, at: Place = ()) -> None:
        super().__init__(f"{summary}: {detail}" if detail else summary)
        self.summary = summary
        self.detail = detail
        self.at = at


class Stopped(Error):
    """The user has asked to stop, or time has run out. Let it pass, and the last checkpoint is saved."""

    def __init__(self) -> None:
        super().__init__("Operation stopped")


def steps(place: Place) -> list[str]:
    return [place] if isinstance(place, str) else [str(step) for step in place]
