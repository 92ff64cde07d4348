"""The docstrings below fields, which Python keeps only in the source. It is there while a component is built."""

import ast
import sys
from functools import cache
from inspect import cleandoc
from itertools import pairwise
from pathlib import Path


def field_docstrings(model: type) -> dict[str, str]:
    docstrings: dict[str, str] = {}
    for base in reversed(model.__mro__):
        file = getattr(sys.modules.get(base.__module__), "__file__", None)
        if file and vars(base).get("_declarations"):
            docstrings |= _by_class(file).get(base.__name__, {})
    return docstrings


@cache
def _by_class(file: str) -> dict[str, dict[str, str]]:
    nodes = ast.walk(ast.parse(Path(file).read_bytes()))
    return {node.name: _by_field(node) for node in nodes if isinstance(node, ast.ClassDef)}


def _by_field(definition: ast.ClassDef) -> dict[str, str]:
    docstrings = {}
    for statements in pairwise(definition.body):
        match statements:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                docstrings[name] = cleandoc(text)
    return docstrings
