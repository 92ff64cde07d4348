"""Classes whose annotated fields are attributes."""

import copy
import dataclasses
from annotationlib import Format, get_annotations
from collections.abc import Callable, Sequence
from typing import (
    Annotated,
    Any,
    ClassVar,
    Self,
    TypedDict,
    Unpack,
    dataclass_transform,
    get_origin,
)

from .schema import Rule
from .values import Record, Unknown

AS_SET = object()
NO_DEFAULT: Any = object()

type Computed[T] = T | Unknown
"""The provider sets it. In `create` and `update` it is `UNKNOWN` until then."""

type Set[T] = Annotated[list[T], AS_SET]
"""A Terraform set that is a list in Python, so that its elements need no hash."""

type Dynamic = Any
"""A value whose type the user chooses."""


class Options(TypedDict, total=False):
    optional: bool
    """On a `Computed`: the user may set it instead."""
    required: bool
    """Demands a value, though the field may hold `None`."""
    env: str | Sequence[str]
    """The default is the first of these variables that is set."""
    description: str
    deprecated: str
    sensitive: bool
    write_only: bool
    not_returned: bool
    state_only: bool
    guessed: bool
    empty_is_null: bool
    replace: bool
    replace_if_configured: bool
    keep_state: bool
    keep_non_null_state: bool
    keep_state_unless: Sequence[str]
    key: bool
    extras: str
    drop_extras: bool
    block: bool
    group: bool
    plain: bool
    json_name: str
    """What the API calls it."""


@dataclasses.dataclass
class Declaration:
    """What stands to the right of a field's annotation."""

    default: object = NO_DEFAULT
    rules: Sequence[Rule[Any]] = ()
    options: Options = dataclasses.field(default_factory=Options)


def attribute[T](*rules: Rule[T], default: T = NO_DEFAULT, **options: Unpack[Options]) -> T:
    """Says more of a field than its type does."""
    for name in options.keys() - Options.__annotations__.keys():
        raise TypeError(f"an attribute has no option `{name}`")
    declaration: Any = Declaration(default, rules, options)
    return declaration  # type: ignore[no-any-return]


@dataclass_transform(kw_only_default=True, field_specifiers=(attribute,))
class Model(Record):
    """A Terraform object. Its docstring, and the one below each field, become descriptions.

    A field whose name ends in `_`, such as `from_`, is the attribute without it.
    """

    _declarations: ClassVar[dict[str, Declaration]] = {}
    _renamed: ClassVar[dict[str, str]] = {}
    _rules: ClassVar[Sequence[Rule[Any]]] = ()
    _json_names: ClassVar[Callable[[str], str] | None] = None
    _docstring: ClassVar[str] = ""

    def __init_subclass__(
        cls, *, rules: Sequence[Rule[Any]] = (), json_names: Callable[[str], str] | None = None
    ) -> None:
        """`rules` are about the whole object, and `json_names` gives the API's name for an attribute."""
        cls._rules = (*cls._rules, *rules)
        cls._json_names = json_names or cls._json_names
        cls._docstring = cls.__doc__ or ""
        declared = {name: _take_declaration(cls, name) for name in _field_names(cls)}
        dataclasses.dataclass(kw_only=True)(cls)

        for base in reversed(cls.__mro__[1:]):
            declared = getattr(base, "_declarations", {}) | declared
        cls._declarations = declared
        cls._renamed = {name: name.removesuffix("_") for name in declared if name.endswith("_")}

    @classmethod
    def blank(cls) -> Self:
        """An object whose attributes are all `None`, for an import to fill in."""
        model = object.__new__(cls)
        vars(model).update(dict.fromkeys(cls._declarations))
        return model

    def _entries(self) -> dict[str, Any]:
        if not self._renamed:
            return vars(self)
        return {self._renamed.get(name, name): value for name, value in vars(self).items()}


def _field_names(model: type) -> list[str]:
    annotations = get_annotations(model, format=Format.FORWARDREF)
    return [name for name, annotation in annotations.items() if get_origin(annotation) is not ClassVar]


def _take_declaration(model: type, name: str) -> Declaration:
    """Leaves in the class what a dataclass understands."""
    written = vars(model).get(name, NO_DEFAULT)
    declaration = written if isinstance(written, Declaration) else Declaration(written)
    if declaration.default is NO_DEFAULT:
        setattr(model, name, dataclasses.field())
    else:
        setattr(model, name, dataclasses.field(default_factory=lambda: copy.deepcopy(declaration.default)))
    return declaration
