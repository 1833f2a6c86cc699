"""How records are spelled in C++ and in Python. The templates use these as filters."""

import ast
import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .documentation import help_text
from .in_place import SUFFIX
from .model import Family, Location, Op, Parameter, Signature, Target, TupleResult
from .types import TYPES, Kind
from .unary import UNARY_RULES


def camel(name: str) -> str:
    return name.title().replace("_", "")


def cpp_string(text: str) -> str:
    """The escaped question marks cannot start a trigraph."""
    return json.dumps(text, ensure_ascii=False).replace("??", "\\?\\?")


def in_comment(line: str) -> str:
    """A backslash at the end would swallow the next line."""
    return line + "." if line.rstrip().endswith(("\\", "??/")) else line


def in_docstring(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')


def cpp_kinds(kinds: Kind) -> str:
    if kinds == ~Kind(0):
        return "kind::kAny"
    return " | ".join(f"kind::k{camel(str(kind.name))}" for kind in kinds) or "0"


def cpp_result(signature: Signature) -> str:
    result = signature.result
    return f"std::array<Tensor, {result.size}>" if isinstance(result, TupleResult) else result.cpp


def cpp_holder(parameter: Parameter) -> str:
    holder = parameter.type.holder
    return f"std::optional<{holder}>" if parameter.nullable else holder


def cpp_default(parameter: Parameter) -> str:
    text = parameter.default
    assert text is not None
    if text == "None":
        return "Py_None" if parameter.type == TYPES["Object"] else "std::nullopt"
    if Kind.SEQUENCE in parameter.type.exact:
        return f"{parameter.type.holder}{{{text.strip('[]')}}}"
    if parameter.type == TYPES["String"]:
        return cpp_string(ast.literal_eval(text))
    return {"True": "true", "False": "false"}.get(text, text)


def names(parameters: Iterable[Parameter]) -> str:
    return ", ".join(p.name for p in parameters)


def cpp_parameters(parameters: Sequence[Parameter], defaults: bool = False) -> str:
    """With `defaults`, those that C++ allows: the trailing ones."""
    texts: list[str] = []
    for p in reversed(parameters):
        defaults = defaults and p.default is not None
        optional = p.type.optional_cpp or f"std::optional<{p.type.cpp}>"
        text = f"{optional if p.nullable else p.type.cpp} {p.name}"
        texts.insert(0, f"{text} = {cpp_default(p)}" if defaults else text)
    return ", ".join(texts)


def functor_parameters(signature: Signature, op: Op) -> str:
    return cpp_parameters(signature.own_parameters) + ", Destination destination" * op.in_place


def functor_table(families: Sequence[Family], target: Target) -> dict[str, list[str]]:
    """Where each functor's signature is, and its declaration."""
    return {
        f"{target.namespace}::impl::{s.functor}": [
            str(s.location),
            f"Maybe<{cpp_result(s)}> {s.functor}({functor_parameters(s, op)})",
        ]
        for family in families
        for op in family.ops
        for s in op.signatures
        if not op.binding and not op.twin_of
    }


def functor_call(signature: Signature, op: Op) -> str:
    """As an entry makes it. The two forms of an op that has `in_place` share one functor."""
    name, arguments = signature.functor, [p.name for p in signature.own_parameters]
    if op.twin_of:
        name = name.removesuffix(SUFFIX)
    if op.twin_of or op.in_place:
        arguments.append(f"Destination({op.mutates or ''})")
    return f"impl::{name}({', '.join(arguments)})"


def unary_body(op: Op) -> str:
    """The generated functor's call. The kernel is the struct that has the functor's name."""
    assert op.unary is not None
    (signature,) = op.signatures
    kernel, operand = f"kernels::map::k{signature.functor}", signature.parameters[0].name
    destination = "destination" if op.in_place else "Destination()"
    return f"{UNARY_RULES[op.unary.value]}({kernel}, {operand}, {destination})"


def line_directive(location: Location) -> str:
    return f"#line {location.line} {cpp_string(str(location.file))}"


def _called_by_formulas(family: Family) -> set[str]:
    return {
        function
        for op in family.ops
        for signature in op.signatures
        for _, formula in signature.formulas
        for function in formula.functions
    }


def calls_kernels(family: Family) -> bool:
    return "Kernel" in _called_by_formulas(family)


def families_used(family: Family, families: Sequence[Family]) -> list[str]:
    """The other families whose ops its formulas call."""
    called = _called_by_formulas(family)
    return [
        other.name
        for other in families
        if other != family and any(s.functor in called for op in other.ops for s in op.signatures)
    ]


def gradient_headers(family: Family, target: Target) -> list[str]:
    """The headers ops/*_grad.h that declare what its formulas call.

    An extension gets them all, since its own headers may use any.
    """
    called, root = _called_by_formulas(family), Path(__file__).parents[2]
    return [
        header.relative_to(root).as_posix()
        for header in sorted(root.glob("functional/ops/*_grad.h"))
        if target.is_extension or called & set(re.findall(r"(\w+)\(", header.read_text("utf-8")))
    ]


def cpp_value(name: str) -> str:
    return f"{name}.value()"


def arguments_by_name(signature: Signature, suffix: str = "") -> str:
    """A list of functional::NamedArgument."""
    return "{" + ", ".join(f'{{"{p.name}", {p.name}{suffix}}}' for p in signature.parameters) + "}"


@dataclass(frozen=True)
class KeptValue:
    """An argument or a result that the formulas of `users` need."""

    name: str
    holder: str
    source: str
    holds_tensors: bool
    is_result: bool
    users: tuple[str, ...]


def kept_values(signature: Signature) -> list[KeptValue]:
    parameters = {p.name: p for p in signature.parameters}
    kept = []
    for name in dict.fromkeys(value for _, f in signature.formulas for value in f.values):
        users = tuple(user for user, formula in signature.formulas if name in formula.values)
        if p := parameters.get(name):
            # The backward pass runs after the caller's text is gone.
            holder = cpp_holder(p).replace("std::string_view", "std::string")
            kept.append(KeptValue(name, holder, name, p.holds_tensors, False, users))
        elif index := name.partition("_")[2]:
            kept.append(KeptValue(name, "Tensor", f"outcome.value()[{index}]", True, True, users))
        else:
            kept.append(
                KeptValue(name, cpp_result(signature), "outcome.value()", True, True, users)
            )
    return kept


def broadcasts_operands(signature: Signature) -> bool:
    """Whether it is an elementwise op of several tensors, whose gradients may be sums."""
    rules = ("global::rules::Elementwise(plan)", "global::rules::Dividing(plan)")
    return (
        len(signature.formulas) > 1 and signature.rule is not None and signature.rule.cpp in rules
    )


def kept_specs(signature: Signature) -> list[Parameter]:
    return [
        p for p in signature.parameters if any(p.name in f.specs for _, f in signature.formulas)
    ]


def waiting_ranks(op: Op) -> str:
    """The ranks that a collective's entry tells when its own checks fail."""
    name = op.collective
    assert name is not None
    return (
        "comm::WaitingRanks()"
        if name == "world"
        else f"comm::WaitingRanks::Of{camel(name)}({name})"
    )


def expected(parameter: Parameter) -> str:
    return parameter.type.expected + (", or None" if parameter.nullable else "")


def _python_parameters(
    signature: Signature, method: bool, spell: Callable[[Parameter], str], star: bool
) -> str:
    """With `star`, a variadic parameter is spelled *name, which stands in for the bare `*`."""
    parameters = signature.parameters[int(method) :]
    starred = [p for p in parameters if star and p.variadic]
    items = [spell(p) for p in parameters if p.positional_only]
    items += ["/"] if items else []
    items += [
        f"*{spell(p)}" if p in starred else spell(p)
        for p in parameters
        if not p.positional_only and not p.keyword_only
    ]
    keywords = [spell(p) for p in parameters if p.keyword_only]
    return ", ".join(items + (["*"] if keywords and not starred else []) + keywords)


def usage(signature: Signature, name: str, method: bool = False) -> str:
    """As in `sum(input, dim=None, keepdim=False, *, dtype=None)`."""

    def spell(p: Parameter) -> str:
        return p.name if p.default is None or p.variadic else f"{p.name}={p.default}"

    return f"{name}({_python_parameters(signature, method, spell, star=True)})"


def docstring(op: Op, name: str, method: bool) -> str:
    """A lone signature takes the form from which CPython makes `inspect.signature`."""
    lines = [usage(signature, name, method) for signature in op.signatures]
    if len(lines) > 1:
        return "\n".join([*lines, "", help_text(op)])
    line = lines[0].replace("(", "($self, ", 1).replace(", )", ")") if method else lines[0]
    line = line.encode("ascii", "backslashreplace").decode()
    return f"{line}\n--\n\n{help_text(op)}"


def stub_signatures(op: Op, method: bool) -> list[str]:
    """What follows `def name` in each overload. A variadic parameter makes two."""
    stubs = []
    for signature in op.signatures:
        for star in (False, True) if any(p.variadic for p in signature.parameters) else (False,):

            def spell(p: Parameter, star: bool = star) -> str:
                if star and p.variadic:
                    return f"{p.name}: {'SupportsIndex' if p.spreads_ints else 'Tensor'}"
                text = f"{p.name}: {p.type.annotation}{' | None' if p.nullable else ''}"
                return text if p.default is None else f"{text} = {p.default}"

            items = ["self"] * method + [_python_parameters(signature, method, spell, star)]
            options = ["memory_format: str | None = None"] * op.memory_format
            if op.takes_out and not method:
                options.append("out: Tensor | Sequence[Tensor] | None = None")
            if options and "*" not in items[-1]:
                options.insert(0, "*")
            items += options
            stubs.append(f"({', '.join(filter(None, items))}) -> {_annotation(op, signature)}")
    return stubs


def public_ops(family: Family) -> list[Op]:
    """Those that have an entry in the reference. An in-place form shares its op's entry."""
    return [op for op in family.ops if not op.name.startswith("_") and not op.twin_of]


def result_names(op: Op) -> tuple[str, ...]:
    """The fields of the op's named tuple, if it has one."""
    return max(
        (s.result.names for s in op.signatures if isinstance(s.result, TupleResult)), default=()
    )


def _annotation(op: Op, signature: Signature) -> str:
    result = signature.result
    if not isinstance(result, TupleResult):
        return result.annotation
    return (
        f"_{camel(op.flat_name)}Result"
        if result.names
        else f"tuple[{', '.join(['Tensor'] * result.size)}]"
    )
