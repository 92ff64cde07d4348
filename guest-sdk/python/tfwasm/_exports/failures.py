"""From an exception to words, which point at the author's file and line."""

from pathlib import PurePosixPath
from traceback import walk_tb

from ..errors import Error

# While a component is built, the folder of the author's module is mounted here.
_AUTHORS_FOLDER = PurePosixPath("/0")
_MOST_FRAMES = 10


def explain(exception: BaseException) -> tuple[str, str]:
    """A summary and a detail."""
    if isinstance(exception, Error):
        summary, paragraphs = exception.summary, [exception.detail]
    else:
        summary, paragraphs = f"{type(exception).__name__}: {exception}".removesuffix(": "), []
    if isinstance(exception, ImportError):
        paragraphs.append("A component holds only the modules that were imported at the top of a file.")
    paragraphs.append("\n".join(_authors_frames(exception)[:_MOST_FRAMES]))
    return summary, "\n\n".join(filter(None, paragraphs))


def _authors_frames(exception: BaseException) -> list[str]:
    """The innermost first."""
    frames = []
    for frame, line in walk_tb(exception.__traceback__):
        file = PurePosixPath(frame.f_code.co_filename)
        if file.is_relative_to(_AUTHORS_FOLDER):
            frames.append(f"at {file.relative_to(_AUTHORS_FOLDER)}:{line}, in {frame.f_code.co_name}")
    return frames[::-1]
