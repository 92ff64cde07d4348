"""`python -m tfwasm._build SOURCE FOLDER`, which `tfwasm build` runs.

The folder holds `wit`, and gets `component.wasm` and `inputs.json`, the files that went into it.
"""

import json
import subprocess
import sys
import sysconfig
import traceback
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.metadata import packages_distributions
from pathlib import Path

from . import hooks
from ._load import load
from .provider import Provider

SDK = Path(__file__).parent
ENTRY = "tfwasm_entry"


def main(source: Path, folder: Path) -> None:
    modules_before = set(sys.modules)
    # First, since the author's frames are told by it.
    sys.path.insert(0, str(source.parent))
    world, exports = _choose_exports(source)
    added = {name: getattr(module, "__file__", None) for name, module in sys.modules.copy().items()}
    files = {name: Path(file) for name, file in added.items() if file and name not in modules_before}

    (folder / f"{ENTRY}.py").write_text(_entry(source.stem, exports), encoding="utf-8")
    if not _componentize(source, world, folder):
        sys.exit(_blame_native_code(files) or "componentize-py failed")
    inputs = [*files.values(), *SDK.rglob("*.py")]
    (folder / "inputs.json").write_text(json.dumps(list(map(str, inputs))), encoding="utf-8")


def _choose_exports(source: Path) -> tuple[str, list[str]]:
    """The world, and the modules of `_exports` that serve it."""
    try:
        guest = load(source.stem)
    except Exception as error:  # noqa: BLE001
        _print_authors_traceback(error)
        sys.exit(1)
    if isinstance(guest, Provider):
        if hooks.ALL:
            return "script-provider-with-hooks", ["provider", "hooks"]
        return "script-provider", ["provider"]
    if "set-default" in guest._rights:
        return "script-modifier-with-defaults", ["modifier", "defaults"]
    return "script-modifier", ["modifier"]


def _print_authors_traceback(error: Exception) -> None:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [
        frame
        for frame in frames
        if not frame.filename.startswith((str(SDK), "<")) and "importlib" not in frame.filename
    ]
    print(*traceback.format_list(theirs), *traceback.format_exception_only(error), sep="", end="", file=sys.stderr)


def _entry(module: str, exports: list[str]) -> str:
    lines = [f"import tfwasm._clients.{library}" for library in ("httpx", "requests") if library in sys.modules]
    lines += [f"import tfwasm._exports.{export}" for export in exports]
    lines += ["from tfwasm._load import load", f"tfwasm._exports.{exports[0]}.serve(load({module!r}))"]
    # The collector would otherwise write to every page of the component's memory.
    lines += ["import gc", "gc.collect()", "gc.freeze()"]
    return "\n".join(lines)


def _componentize(source: Path, world: str, folder: Path) -> bool:
    standard = (sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib"))
    installed = [path for path in sys.path[1:] if "site-packages" in path or not path.startswith(standard)]
    command = [str(Path(sysconfig.get_path("scripts"), "componentize-py")), "--quiet"]
    command += ["--wit-path", str(folder / "wit"), "--world", world, "componentize", ENTRY]
    for path in dict.fromkeys([source.parent, folder, *map(Path, installed)]):
        if path.is_dir():
            command += ["--python-path", str(path)]
    command += ["--output", str(folder / "component.wasm")]
    return subprocess.run(command, check=False).returncode == 0


def _blame_native_code(files: dict[str, Path]) -> str | None:
    """A compiled module that has no Python twin beside it cannot be left out."""
    distributions = packages_distributions()
    culprits = set()
    for module, file in files.items():
        is_compiled = file.name.endswith(tuple(EXTENSION_SUFFIXES))
        has_twin = file.with_name(module.rpartition(".")[2] + ".py").exists()
        if is_compiled and not has_twin and not module.endswith("__mypyc"):
            culprits.update(distributions.get(module.partition(".")[0], []))
    if not culprits:
        return None
    return (
        f"{', '.join(sorted(culprits))} has native code, which cannot run in a WebAssembly component; "
        "use a package that is written in Python alone"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
