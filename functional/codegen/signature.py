"""Reads `Tensor (Tensor input, Int32List[1] dim=None, *, DataType dtype=None) => ReduceSum`."""

import keyword
import re
from dataclasses import replace

from .model import CatalogueError, Location, Parameter, Signature, TupleResult
from .types import RESULT_TYPES, TYPES, ResultType

_SIGNATURE = re.compile(r"(\w+|\([^()]*\)) ?\(([^()]*)\) ?=> ?([A-Z]\w*)", re.ASCII)
_PARAMETER = re.compile(r"(\w+(?:\[\w*\])?)(\.\.\.)?(\?)? ([a-z]\w*)(?: ?= ?(.+))?", re.ASCII)
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^\[]*\])")
# Names that the generated C++ cannot give to a parameter.
_RESERVED = frozenset(
    [
        "arguments",
        "auto",
        "bool",
        "case",
        "char",
        "const",
        "context",
        "outcome",
        "paused",
        "plan",
        "recording",
        "default",
        "delete",
        "double",
        "float",
        "int",
        "long",
        "new",
        "operator",
        "result",
        "self",
        "short",
        "signed",
        "switch",
        "template",
        "this",
        "union",
        "unsigned",
        "void",
    ]
)


def parse_signature(text: str, location: Location) -> Signature:
    match = _SIGNATURE.fullmatch(" ".join(text.split()))
    if match is None:
        raise CatalogueError(
            location,
            f"expected a signature like 'Tensor (Tensor input) => Functor', but got {text!r}",
        )
    result, parameters, functor = match.groups()
    return Signature(
        location, _parse_result(result, location), _parse_parameters(parameters, location), functor
    )


def _parse_result(text: str, location: Location) -> ResultType | TupleResult:
    if text in RESULT_TYPES:
        return RESULT_TYPES[text]
    if not text.startswith("("):
        raise CatalogueError(
            location, f"unknown result type '{text}'; the types are {', '.join(RESULT_TYPES)}"
        )
    fields = [re.fullmatch(r"Tensor(?: ([a-z]\w*))?", f.strip()) for f in text[1:-1].split(",")]
    names = tuple(field[1] for field in fields if field and field[1])
    if not all(fields) or len(fields) < 2 or len(set(names)) not in (0, len(fields)):
        raise CatalogueError(
            location,
            f"a tuple is two or more Tensors, with different names or none, but got '{text}'",
        )
    return TupleResult(len(fields), names)


def _parse_parameters(text: str, location: Location) -> tuple[Parameter, ...]:
    parameters: list[Parameter] = []
    keyword_only = False
    for item in map(str.strip, _COMMA_OUTSIDE_BRACKETS.split(text) if text.strip() else []):
        if item == "*" and not keyword_only:
            keyword_only = True
        elif item == "/" and not keyword_only:
            parameters = [replace(p, positional_only=True) for p in parameters]
        else:
            parameter = replace(_parse_parameter(item, location), keyword_only=keyword_only)
            _check_place(parameter, parameters, location)
            parameters.append(parameter)
    return tuple(parameters)


def _parse_parameter(text: str, location: Location) -> Parameter:
    match = _PARAMETER.fullmatch(text)
    if match is None:
        raise CatalogueError(
            location, f"expected a parameter like 'Bool keepdim=False', but got '{text}'"
        )
    type_name, dots, question_mark, name, default = match.groups()
    if type_name not in TYPES:
        raise CatalogueError(
            location, f"unknown type '{type_name}'; the types are {', '.join(TYPES)}"
        )
    if dots and f"{type_name}[1]" not in TYPES:
        raise CatalogueError(location, f"only a list of ints can be variadic, but got '{text}'")
    if keyword.iskeyword(name) or name in _RESERVED:
        raise CatalogueError(location, f"'{name}' is reserved, and cannot name a parameter")
    type_ = TYPES[f"{type_name}[1]" if dots else type_name]
    if default not in (None, "None") and not type_.takes_default(default):
        raise CatalogueError(
            location, f"the default of '{name}' must be {type_.expected}, but got {default}"
        )
    nullable = (default == "None" or bool(question_mark)) and type_name != "Object"
    return Parameter(name, type_, default, nullable, variadic=bool(dots))


def _check_place(parameter: Parameter, earlier: list[Parameter], location: Location) -> None:
    name = parameter.name
    spellings = {name, parameter.alias} - {None}
    if any(spellings & {p.name, p.alias} for p in earlier):
        raise CatalogueError(location, f"duplicate parameter '{name}'")
    if parameter.keyword_only:
        if parameter.variadic:
            raise CatalogueError(location, f"'{name}' is variadic, so it cannot follow '*'")
    elif any(p.variadic for p in earlier):
        raise CatalogueError(location, f"'{name}' follows a variadic parameter, so it needs a '*'")
    elif parameter.default is None and any(p.default is not None for p in earlier):
        raise CatalogueError(location, f"'{name}' has no default, but follows a parameter that has")
