"""The catalogue as frozen records. Each knows where it was written."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from .types import NO_KIND, RESULT_TYPES, Kind, ResultType, Type

# NumPy's spellings, which every op accepts for these parameters.
KEYWORD_ALIASES = {"dim": "axis", "keepdim": "keepdims"}


@dataclass(frozen=True)
class Location:
    file: Path
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class CatalogueError(Exception):
    """A mistake in the YAML."""

    def __init__(self, location: Location, cause: str) -> None:
        super().__init__(f"{location}: error: {cause}")

    @classmethod
    def unknown(
        cls, location: Location, what: str, name: str, known: Collection[str]
    ) -> "CatalogueError":
        close = difflib.get_close_matches(name, known, n=1)
        hint = f"did you mean '{close[0]}'?" if close else f"expected one of {', '.join(known)}"
        return cls(location, f"unknown {what} '{name}'; {hint}")


@dataclass(frozen=True)
class Text:
    value: str
    location: Location


@dataclass(frozen=True)
class Formula:
    """An expression in C++, with the values, the tensors' specs and the functions that it uses."""

    location: Location
    cpp: str
    values: tuple[str, ...] = ()
    specs: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type
    default: str | None = None
    nullable: bool = False
    variadic: bool = False
    positional_only: bool = False
    keyword_only: bool = False
    refused: Kind = NO_KIND  # Conversions that another overload rules out.
    is_entrys: bool = False  # The entry sees to it, and the functor does not get it.

    @property
    def is_differentiable(self) -> bool:
        return self.type.holder in ("Tensor", "Operand", "TensorTuple")

    @property
    def holds_tensors(self) -> bool:
        return self.is_differentiable or self.type.holder == "TensorIndex"

    @property
    def alias(self) -> str | None:
        return KEYWORD_ALIASES.get(self.name)

    @property
    def exact(self) -> Kind:
        return self.type.exact | (Kind.NONE if self.nullable else NO_KIND)

    @property
    def converted(self) -> Kind:
        return self.type.converted & ~self.refused


@dataclass(frozen=True)
class TupleResult:
    """Several tensors. Without names they make a plain tuple."""

    size: int
    names: tuple[str, ...]


@dataclass(frozen=True)
class Signature:
    location: Location
    result: ResultType | TupleResult
    parameters: tuple[Parameter, ...]
    functor: str
    grad: str = "none"  # Or composite, manual or formulas.
    formulas: tuple[tuple[str, Formula], ...] = ()  # By parameter.
    sbp: str = "planned"  # Or passed, or refused: what becomes of global tensors.
    rule: Formula | None = None

    @property
    def own_parameters(self) -> tuple[Parameter, ...]:
        """Those of the functor."""
        return tuple(p for p in self.parameters if not p.is_entrys)

    @property
    def gives_tensors(self) -> bool:
        plural = isinstance(self.result, TupleResult) or self.result == RESULT_TYPES["TensorTuple"]
        return plural or self.result == RESULT_TYPES["Tensor"]

    @property
    def positional(self) -> tuple[Parameter, ...]:
        return tuple(p for p in self.parameters if not p.keyword_only)


@dataclass(frozen=True)
class Op:
    location: Location
    name: str
    signatures: tuple[Signature, ...]
    doc: str
    aliases: tuple[str, ...] = ()
    function: bool = True
    method: bool = False
    attribute: bool = False
    binding: bool = False
    views: str | None = None
    mutates: str | None = None
    in_place: bool = False  # It has a twin, and both call a functor that takes a Destination.
    twin_of: str | None = None  # For that twin, the op's name.
    module: str | None = None
    collective: str | None = None  # Who waits for the call: "world", or the parameter that says.
    creates: str | None = None

    @property
    def label(self) -> str:
        """For messages. A private op stands behind a public name without the underscore."""
        return self.name.lstrip("_")

    @property
    def prefix(self) -> str:
        """What comes between `flow.` and its name."""
        return f"{self.module}." if self.module else ""


@dataclass(frozen=True)
class Family:
    """The ops of one YAML file."""

    name: str
    ops: tuple[Op, ...]
