"""Reads the Python expressions under `grad` and `sbp`, and spells them in C++."""

import ast
import functools
import json
import re
from collections.abc import Mapping
from pathlib import Path

from .model import CatalogError, Formula, Location, Parameter, Signature, TupleResult
from .types import RESULT_TYPES

_OPERATORS: Mapping[type, str] = {
    ast.Add: "Add", ast.Sub: "Sub", ast.Mult: "Mul", ast.Div: "Div", ast.FloorDiv: "FloorDivide",
    ast.Pow: "Pow", ast.MatMult: "MatMul", ast.BitAnd: "BitwiseAnd", ast.BitOr: "BitwiseOr",
    ast.USub: "Neg", ast.Invert: "BitwiseNot", ast.Eq: "Equal", ast.NotEq: "NotEqual",
    ast.Lt: "Less", ast.LtE: "LessEqual", ast.Gt: "Greater", ast.GtE: "GreaterEqual",
}  # fmt: skip
# Between numbers, which must not become a tensor of the default dtype.
_NUMBER_OPERATORS: Mapping[type, str] = {
    ast.Add: "({} + {})", ast.Sub: "({} - {})", ast.Mult: "({} * {})", ast.Pow: "std::pow({}, {})",
    ast.Div: "(static_cast<double>({}) / {})", ast.USub: "(-{})", ast.Eq: "({} == {})",
    ast.NotEq: "({} != {})", ast.Lt: "({} < {})", ast.LtE: "({} <= {})", ast.Gt: "({} > {})",
    ast.GtE: "({} >= {})",
}  # fmt: skip
_NUMBER_TYPES = ("bool", "int32_t", "int64_t", "double")
_ATTRIBUTES = {"spec": "", "shape": ".shape", "dtype": ".dtype", "ndim": ".ndim()"}
_MAX_LENGTH = 500
_MAX_DEPTH = 20
SBP_WORDS = ("composite", "gather", "local", "manual", "reduce")


def _parse(text: str, location: Location) -> ast.expr:
    if len(text) > _MAX_LENGTH:
        raise CatalogError(
            location, f"a formula has at most {_MAX_LENGTH} characters; put the rest in a function"
        )
    try:
        tree = ast.parse(" ".join(text.split()), mode="eval").body
    except (SyntaxError, ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, SyntaxError) else error
        raise CatalogError(location, f"cannot read the expression: {cause}") from None
    level: list[ast.AST] = [tree]
    for _ in range(_MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise CatalogError(location, "the expression is nested too deeply")
    return tree


def _operation(node: ast.expr) -> tuple[type, list[ast.expr]] | None:
    match node:
        case ast.UnaryOp(op, a) if type(op) in _OPERATORS:
            return type(op), [a]
        case ast.BinOp(a, op, b) | ast.Compare(a, [op], [b]) if type(op) in _OPERATORS:
            return type(op), [a, b]
    return None


class _Speller:
    """Spells one expression, and notes what it uses."""

    def __init__(
        self,
        signature: Signature,
        location: Location,
        owners: tuple[str, ...] = (),
        is_fused: bool = False,
    ) -> None:
        """The formula is for the gradients of `owners`. A lone owner is therefore a tensor."""
        self._owners, self._is_fused = owners, is_fused
        self._owner = owner = owners[0] if len(owners) == 1 else ""
        self._given = [owner]  # Those that cannot be None here.
        self._signature = signature
        self._location = location
        self.values: dict[str, None] = {}  # As ordered sets.
        self.specs: dict[str, None] = {}
        self.functions: dict[str, None] = {}

    def spell(self, node: ast.expr) -> str:
        match node:
            case ast.Constant() | ast.UnaryOp(ast.USub(), ast.Constant(int() | float())):
                return self._constant(ast.literal_eval(node))
            case ast.List(items):
                return f"{{{', '.join(map(self.spell, items))}}}"
            case ast.Name("grad" | "result" as name):
                return self._output(name, None)
            case ast.Subscript(ast.Name("grad" | "result" as name), ast.Constant(int(index))):
                return self._output(name, index)
            case ast.Name("needs") if len(self._owners) > 1:
                return "_needs"
            case ast.Name(name):
                parameter = self._parameter(name)
                self.values[name] = None
                return f"(*{name})" if parameter.nullable and name in self._given else name
            case ast.Attribute(ast.Name(name), attribute) if attribute in _ATTRIBUTES:
                parameter = self._parameter(name)
                if parameter.nullable or parameter.type.holder not in ("Tensor", "TensorTuple"):
                    raise self._error(f"'{name}' may be no tensor, so it has no {attribute}")
                self.specs[name] = None
                return f"{name}_spec{_ATTRIBUTES[attribute]}"
            case ast.IfExp(ast.Attribute(ast.Name() as tensor, "is_narrow"), yes, no):
                dtype = self.spell(ast.Attribute(tensor, "dtype"))
                return f"(SizeOf(RealDType({dtype})) <= 4 ? {self.spell(yes)} : {self.spell(no)})"
            case ast.IfExp(ast.Name(name), yes, no):
                return self._choose(self._parameter(name), yes, no)
            case ast.IfExp(ast.Subscript(ast.Name("grad"), ast.Constant(int(index))), yes, no):
                self._output("grad", index)
                first, second = self.spell(yes), self.spell(no)
                if second == "std::nullopt":
                    first = f"std::optional({first})"
                return f"(_step.HasGrad({index}) ? {first} : {second})"
            case ast.Call(ast.Name("Kernel"), [ast.Name(name), *arguments], []) if self._is_fused:
                self.functions["Kernel"] = None
                return f"JUST(OF_FUSED_MAP({', '.join([name, *map(self.spell, arguments)])}))"
            case ast.Call(ast.Name(name), arguments, []):
                self.functions[name] = None
                return f"JUST({name}({', '.join(map(self.spell, arguments))}))"
        if operation := _operation(node):
            return self._operate(node, *operation)
        raise self._error(f"a formula cannot have '{ast.unparse(node)}'")

    def _error(self, cause: str) -> CatalogError:
        return CatalogError(self._location, cause)

    def _choose(self, test: Parameter, yes: ast.expr, no: ast.expr) -> str:
        self.values[test.name] = None
        self._given.append(test.name)
        first = self.spell(yes)
        self._given.pop()
        form = "{}" if self._is_number(yes) == self._is_number(no) else "Operand({})"
        return f"({test.name} ? {form.format(first)} : {form.format(self.spell(no))})"

    def _operate(self, node: ast.expr, operator: type, operands: list[ast.expr]) -> str:
        texts = list(map(self.spell, operands))
        for name in (operand.id for operand in operands if isinstance(operand, ast.Name)):
            if (
                name in self.values
                and name != "result"
                and name not in self._given
                and self._parameter(name).nullable
            ):
                raise self._error(f"'{name}' may be None; write '... if {name} else ...'")
        if self._is_number(node):
            return _NUMBER_OPERATORS[operator].format(*texts)
        if all(map(self._may_be_number, operands)):
            raise self._error(
                f"'{ast.unparse(node)}' may hold no tensor, and would lose its precision; "
                "combine each of its terms with a tensor"
            )
        self.functions[_OPERATORS[operator]] = None
        # An extension may have a functor of the same name.
        return f"JUST(::oneflow::functional::{_OPERATORS[operator]}({', '.join(texts)}))"

    def _is_number(self, node: ast.expr) -> bool:
        """Whether it is one of C++'s own."""
        match node:
            case ast.Constant(int() | float()) | ast.Attribute(_, "ndim"):
                return True
            case ast.Name(name) if name not in ("grad", "result"):
                return self._parameter(name).type.holder in _NUMBER_TYPES
            case ast.IfExp(_, yes, no):
                return self._is_number(yes) and self._is_number(no)
        operator, operands = _operation(node) or (type(None), [])
        return operator in _NUMBER_OPERATORS and all(map(self._is_number, operands))

    def _may_be_number(self, node: ast.expr) -> bool:
        match node:
            case ast.Name(name) if name not in ("grad", "result", self._owner):
                return self._parameter(name).type.holder != "Tensor"
            case ast.IfExp(_, yes, no):
                return self._may_be_number(yes) or self._may_be_number(no)
        return isinstance(node, ast.Constant) or self._is_number(node)

    def _constant(self, value: object) -> str:
        if isinstance(value, complex):
            return f"Complex<double>{{{value.real}, {value.imag}}}"
        if isinstance(value, bool | int | float | str):
            return json.dumps(value, ensure_ascii=False)
        if value is not None:
            raise self._error(f"a formula cannot have {value!r}")
        return "std::nullopt"

    def _parameter(self, name: str) -> Parameter:
        for parameter in self._signature.own_parameters:
            if parameter.name == name:
                return parameter
        names = [p.name for p in self._signature.own_parameters]
        raise CatalogError.unknown(self._location, "name", name, [*names, "grad", "result"])

    def _output(self, name: str, index: int | None) -> str:
        result = self._signature.result
        count = result.size if isinstance(result, TupleResult) else None
        if (count is None) != (index is None) or (count and (index or 0) >= count):
            forms = f"{name}[0] to {name}[{count - 1}]" if count else f"plain {name}"
            raise self._error(f"{self._signature.functor} has {forms}")
        is_list = result == RESULT_TYPES["TensorTuple"]
        if name == "grad":
            return "JUST(_step.Grads())" if is_list else f"JUST(_step.Grad({index or 0}))"
        if result == RESULT_TYPES["Void"]:
            raise self._error(f"{self._signature.functor} has no result")
        value = name if index is None else f"{name}_{index}"
        self.values[value] = None
        return value


def read_formula(
    text: str,
    location: Location,
    signature: Signature,
    owners: tuple[str, ...],
    is_fused: bool = False,
) -> Formula:
    """The gradients of the parameters `owners`."""
    if any(p.name == "grad" for p in signature.parameters):
        raise CatalogError(
            signature.location.of("grad"), "an op that has formulas cannot name a parameter 'grad'"
        )
    speller = _Speller(signature, location, owners, is_fused)
    cpp = speller.spell(_parse(text, location))
    values, specs, functions = map(tuple, (speller.values, speller.specs, speller.functions))
    return Formula(location, cpp, values, specs, functions, owners)


@functools.cache
def _known_rules() -> list[str]:
    header = (Path(__file__).parents[1] / "global/rules.h").read_text(encoding="utf-8")
    names = re.findall(r"^void (\w+)\(Plan&", header, re.MULTILINE)
    return sorted({re.sub("(?<=.)(?=[A-Z])", "_", name).lower() for name in names})


def read_rule(text: str, location: Location, signature: Signature) -> Formula:
    """`along(dim)`, or a name alone."""
    speller = _Speller(signature, location)
    match _parse(text, location):
        case ast.Name(name):
            arguments = []
        case ast.Call(ast.Name(name), nodes, []):
            arguments = list(map(speller.spell, nodes))
        case _:
            raise CatalogError(location, f"expected a rule like 'along(dim)', but got {text!r}")
    if speller.functions or speller.specs or any("_step." in each for each in arguments):
        raise CatalogError(location, "a rule takes only parameters and constants")
    if name not in (rules := _known_rules()):
        raise CatalogError.unknown(location, "rule", name, [*rules, *SBP_WORDS])
    function = name.title().replace("_", "")
    return Formula(location, f"global::rules::{function}({', '.join(['plan', *arguments])})")
