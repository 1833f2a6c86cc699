"""The catalog as frozen records. Each knows where it was written."""

import difflib
import re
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
    column: int = 0
    lines: tuple[str, ...] = ()  # The source, from `line` on.

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def of(self, text: str) -> "Location":
        """Where `text` first stands from here on; if nowhere, here."""
        pattern = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)")
        for offset, line in enumerate(self.lines):
            if found := pattern.search(line, 0 if offset else self.column):
                return Location(self.file, self.line + offset, found.start(), self.lines[offset:])
        return self

    def excerpt(self) -> str:
        """The line, cut if it is long, with a caret under the column."""
        if not self.lines:
            return ""
        start = max(self.column - 150, 0)
        line = self.lines[0][start : start + 200]
        shown = "".join(letter if letter.isprintable() else " " for letter in line)
        return f"\n  {shown}\n  {' ' * (self.column - start)}^"


class CatalogError(Exception):
    """A mistake in the YAML."""

    def __init__(self, location: Location, cause: str) -> None:
        super().__init__(f"{location}: error: {cause[:1000]}{location.excerpt()}")

    @classmethod
    def unknown(
        cls, location: Location, what: str, name: str, known: Collection[str]
    ) -> "CatalogError":
        by_lower = {each.lower(): each for each in known}
        close = [by_lower[each] for each in difflib.get_close_matches(name.lower(), by_lower, n=1)]
        hint = f"did you mean '{close[0]}'?" if close else f"expected one of {', '.join(known)}"
        return cls(location.of(name), f"unknown {what} '{name}'; {hint}")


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
    owners: tuple[str, ...] = ()  # The parameters whose gradients it gives.
    fused: "Formula | None" = None  # What replaces it where no second derivative is needed.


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
    def spreads_ints(self) -> bool:
        return self.variadic and self.type.holder != "TensorTuple"

    @property
    def is_differentiable(self) -> bool:
        return self.type.holder in ("Tensor", "Operand", "TensorTuple")

    @property
    def holds_tensors(self) -> bool:
        return self.is_differentiable or self.type.holder == "TensorIndex"

    @property
    def is_generator(self) -> bool:
        return self.type.holder == "Generator"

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
    creates: str | None = None  # The op's, if this overload is a factory.

    @property
    def own_parameters(self) -> tuple[Parameter, ...]:
        """Those of the functor."""
        return tuple(p for p in self.parameters if not p.is_entrys)

    @property
    def is_random(self) -> bool:
        return any(p.is_generator for p in self.parameters)

    @property
    def gives_tensors(self) -> bool:
        plural = isinstance(self.result, TupleResult) or self.result == RESULT_TYPES["TensorTuple"]
        return plural or self.result == RESULT_TYPES["Tensor"]

    @property
    def positional(self) -> tuple[Parameter, ...]:
        return tuple(p for p in self.parameters if not p.keyword_only)


@dataclass(frozen=True)
class Documentation:
    """The keys of an entry that are written for its users."""

    description: str
    parameters: tuple[tuple[Text, str], ...] = ()
    returns: str = ""
    raises: tuple[tuple[Text, str], ...] = ()
    example: str = ""

    @property
    def summary(self) -> str:
        return self.description.split("\n\n")[0]


@dataclass(frozen=True)
class Op:
    location: Location
    name: str
    signatures: tuple[Signature, ...]
    doc: Documentation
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
    unary: Text | None = None  # The dtype rule of an op whose functor is generated.
    memory_format: bool = False
    saves_copies: bool = False
    out: bool = False
    metadata: bool = False  # It reads no element of its tensors.

    @property
    def takes_out(self) -> bool:
        """Whether its function has the keyword `out`, which the binding sees to."""
        if self.out:
            return True
        is_special = self.views or self.mutates or self.collective or self.binding
        return not is_special and all(
            s.gives_tensors and s.grad != "manual" and all(p.name != "out" for p in s.parameters)
            for s in self.signatures
        )

    @property
    def label(self) -> str:
        """For messages. A private op stands behind a public name without the underscore."""
        return self.name.lstrip("_")

    @property
    def prefix(self) -> str:
        """What comes between `flow.` and its name."""
        return f"{self.module}." if self.module else ""

    @property
    def flat_name(self) -> str:
        """Its name with its module's, as one identifier such as `linalg_svd`."""
        return (self.prefix + self.name).replace(".", "_")


@dataclass(frozen=True)
class Family:
    """The ops of one YAML file."""

    name: str
    ops: tuple[Op, ...]


@dataclass(frozen=True)
class Target:
    """What is being generated: the library, or the extension whose name is `folder`."""

    folder: str = "functional"
    headers: tuple[str, ...] = ()  # They declare the functions that an extension's formulas call.

    @property
    def is_extension(self) -> bool:
        return self.folder != "functional"

    @property
    def namespace(self) -> str:
        return "oneflow::functional" + "::extension" * self.is_extension
