"""Reads `Tensor (Tensor input, Int32List[1] dim=None, *, DataType dtype=None) => ReduceSum`."""

import ast
import keyword
import re
import warnings
from dataclasses import replace

from .model import CatalogError, Location, Parameter, Signature, TupleResult
from .types import RESULT_TYPES, TENSORS, TYPES, ResultType

_SIGNATURE = re.compile(r"(\w+|\([^()]*\)) ?\(([^()]*)\) ?=> ?([A-Z]\w*)", re.ASCII)
# Other names that start with a capital could hide a C++ type or be a macro. PyTorch's linear
# algebra needs these.
_NAME = r"[a-z]\w*|[A-Z]|UPLO"
_PARAMETER = re.compile(rf"(\w+(?:\[\w*\])?)(\.\.\.)?(\?)? ({_NAME})(?: ?= ?(.+))?", re.ASCII)
_STRING = re.compile(r""" '(?:[^'\\]|\\.)*' | "(?:[^"\\]|\\.)*" """, re.VERBOSE)
_SPELLINGS = {"true": "True", "false": "False"}
_MAX_LENGTH = 2000
_MAX_PARAMETERS = 32
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^\[]*\])")
# Names that the generated C++ cannot give to a parameter.
_RESERVED = frozenset({
    "arguments", "auto", "bool", "case", "catch", "char", "const", "context", "default", "delete",
    "do", "double", "enum", "explicit", "export", "extern", "false", "float", "friend", "goto",
    "inline", "int", "long", "mutable", "namespace", "new", "operator", "outcome", "paused", "plan",
    "private", "protected", "public", "recording", "register", "requires", "result", "self",
    "short", "signed", "sizeof", "static", "struct", "switch", "template", "this", "throw", "true",
    "typedef", "typename", "union", "unsigned", "using", "virtual", "void", "volatile", "xor",
})  # fmt: skip


def parse_signature(text: str, location: Location) -> Signature:
    if len(text) > _MAX_LENGTH:
        raise CatalogError(location, f"a signature has at most {_MAX_LENGTH} characters")
    # A string may hold any punctuation, so each stands aside as its number in quotes.
    strings: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        strings.append(_read_string(match[0], location))
        return f"'{len(strings) - 1}'"

    match = _SIGNATURE.fullmatch(" ".join(_STRING.sub(set_aside, text).split()))
    if match is None:
        raise CatalogError(location, "expected a signature like 'Tensor (Tensor input) => Functor'")
    result, listed, functor = match.groups()
    parameters = tuple(
        replace(p, default=repr(strings[int(p.default[1:-1])]))
        if p.default and p.default.startswith("'")
        else p
        for p in _parse_parameters(listed, location)
    )
    return Signature(location, _parse_result(result, location), parameters, functor)


def _read_string(literal: str, location: Location) -> str:
    try:
        with warnings.catch_warnings(action="error"):
            value: str = ast.literal_eval(literal)
            value.encode()
    except (SyntaxError, ValueError):
        raise CatalogError(
            location.of(literal), f"{literal} is no valid string; a backslash is written \\\\"
        ) from None
    if "\0" in value:
        raise CatalogError(location.of(literal), "a string cannot hold a NUL")
    return value


def _parse_result(text: str, location: Location) -> ResultType | TupleResult:
    if text in RESULT_TYPES:
        return RESULT_TYPES[text]
    if not text.startswith("("):
        raise CatalogError.unknown(location, "result type", text, RESULT_TYPES)
    fields = [re.fullmatch(r"Tensor(?: ([A-Za-z]\w*))?", f.strip()) for f in text[1:-1].split(",")]
    names = tuple(field[1] for field in fields if field and field[1])
    if not all(fields) or len(fields) < 2 or len(set(names)) not in (0, len(fields)):
        raise CatalogError(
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
            _check_place(parameter, parameters, location.of(parameter.name))
            parameters.append(parameter)
    return tuple(parameters)


def _parse_parameter(text: str, location: Location) -> Parameter:
    match = _PARAMETER.fullmatch(text)
    if match is None:
        raise CatalogError(
            location.of(text), f"expected a parameter like 'Bool keepdim=False', but got '{text}'"
        )
    type_name, dots, question_mark, name, default = match.groups()
    if type_name not in TYPES:
        raise CatalogError.unknown(location, "type", type_name, TYPES)
    location, default = location.of(name), _SPELLINGS.get(default, default)
    if dots and f"{type_name}[1]" not in TYPES and type_name != "TensorTuple":
        raise CatalogError(
            location, f"only a list of ints or of tensors can be variadic, but got '{text}'"
        )
    if keyword.iskeyword(name) or name in _RESERVED:
        raise CatalogError(location, f"'{name}' is reserved, and cannot name a parameter")
    type_ = TYPES[f"{type_name}[1]" if dots and type_name != "TensorTuple" else type_name]
    if dots and type_name == "TensorTuple":
        type_ = replace(type_, converted=TENSORS)
    if default not in (None, "None") and not type_.takes_default(default):
        raise CatalogError(
            location, f"the default of '{name}' must be {type_.expected}, but got {default}"
        )
    nullable = (default == "None" or bool(question_mark)) and type_name != "Object"
    return Parameter(name, type_, default, nullable, variadic=bool(dots))


def _check_place(parameter: Parameter, earlier: list[Parameter], location: Location) -> None:
    name = parameter.name
    if len(earlier) == _MAX_PARAMETERS:
        raise CatalogError(location, f"a signature has at most {_MAX_PARAMETERS} parameters")
    spellings = {name, parameter.alias} - {None}
    if any(spellings & {p.name, p.alias} for p in earlier):
        raise CatalogError(location, f"duplicate parameter '{name}'")
    if parameter.keyword_only:
        if parameter.variadic:
            raise CatalogError(location, f"'{name}' is variadic, so it cannot follow '*'")
    elif any(p.variadic for p in earlier):
        raise CatalogError(location, f"'{name}' follows a variadic parameter, so it needs a '*'")
    elif parameter.default is None and any(p.default is not None for p in earlier):
        raise CatalogError(location, f"'{name}' has no default, but follows a parameter that has")
