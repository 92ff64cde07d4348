"""From the arguments of `attribute` to a node."""

from typing import Any

from .model import NO_DEFAULT, Declaration
from .schema import Schema
from .values import UNKNOWN

_MODIFIERS = ("replace", "replace_if_configured", "keep_state", "keep_non_null_state")
_SYNTAXES = {"block": "block", "group": "group", "plain": "value"}


def apply_declaration(declaration: Declaration, schema: Schema) -> None:
    default = declaration.default
    if default is None and schema.node["presence"] == "required":
        schema.node["presence"] = "optional"
    elif not any(default is nothing for nothing in (NO_DEFAULT, None, UNKNOWN)):
        set_default(schema, {"static": default})
    for name, setting in declaration.options.items():
        if setting is not False:
            _apply_option(name, setting, schema)
    for rule in declaration.rules:
        rule.apply(schema)


def set_default(schema: Schema, default: object) -> None:
    schema.node.update(default=default, presence="optional_computed")


def _apply_option(name: str, setting: Any, schema: Schema) -> None:
    node = schema.node
    if name in _MODIFIERS:
        schema.append("modifiers", name)
    elif name == "keep_state_unless":
        schema.append("modifiers", {name: list(setting)})
    elif name in _SYNTAXES:
        node["syntax"] = _SYNTAXES[name]
    elif name == "optional":
        node["presence"] = "optional_computed" if "computed" in node["presence"] else "optional"
    elif name == "required":
        node["presence"] = "required"
    elif name == "env":
        variables = [setting] if isinstance(setting, str) else list(setting)
        fallback = node.get("default", {}).get("static")
        set_default(schema, {"environment": {"variables": variables, "fallback": fallback}})
    elif name == "drop_extras":
        node["extras"] = ""
    else:
        node[name] = setting
