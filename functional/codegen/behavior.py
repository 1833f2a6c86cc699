"""Works out, for one signature, what its `grad`, `sbp` and `creates` ask of its entry."""

from collections.abc import Mapping
from dataclasses import replace

from .formulas import read_formula, read_rule
from .model import CatalogError, Formula, Location, Op, Parameter, Signature, Text
from .types import RESULT_TYPES, TYPES

GRAD_WORDS = ("none", "composite", "manual")
CREATES_WORDS = ("constant", "values")
# Each hands global tensors to the functor as they are.
_PASSING_WORDS = ("composite", "manual", "reduce")

_CREATION_PARAMETERS = tuple(
    Parameter(name, TYPES[type_], default, default == "None", keyword_only=True, is_entrys=True)
    for name, type_, default in [
        ("placement", "Placement", "None"),
        ("sbp", "Sbp", "None"),
        ("requires_grad", "Bool", "False"),
        ("pin_memory", "Bool", "False"),
    ]
)


def with_gradient(
    signature: Signature, op: Op, grad: Text | Mapping[Text, Text] | None
) -> Signature:
    if grad is None:
        has_inputs = any(p.holds_tensors for p in signature.parameters)
        has_outputs = signature.gives_tensors or signature.result == RESULT_TYPES["Object"]
        if has_inputs and (has_outputs or op.mutates) and not op.creates:
            raise CatalogError(
                op.location,
                f"'{op.name}' says nothing about its gradient; give 'grad' a formula for each "
                f"tensor, or one of {', '.join(GRAD_WORDS)}",
            )
        return signature
    if isinstance(grad, Text):
        if grad.value not in GRAD_WORDS:
            raise CatalogError.unknown(grad.location, "gradient", grad.value, GRAD_WORDS)
        return replace(signature, grad=grad.value)
    if op.binding or op.creates:
        raise CatalogError(op.location, "formulas go with neither 'binding' nor 'creates'")
    return replace(signature, grad="formulas", formulas=_read_formulas(signature, op, grad))


def _read_formulas(
    signature: Signature, op: Op, grad: Mapping[Text, Text]
) -> tuple[tuple[str, Formula], ...]:
    """The overloads of an op may share formulas, and each takes those of its own parameters."""
    known = sorted({p.name for s in op.signatures for p in s.parameters if p.is_differentiable})
    for key in grad:
        if key.value not in known:
            raise CatalogError.unknown(key.location, "tensor", key.value, known)
    texts = {key.value: text for key, text in grad.items()}
    formulas = []
    for parameter in signature.parameters:
        if not parameter.is_differentiable:
            continue
        text = texts.get(parameter.name)
        if text is None:
            raise CatalogError(
                next(iter(grad)).location if grad else op.location,
                f"'{op.name}' says nothing about the gradient of '{parameter.name}'; give it a "
                "formula, or none",
            )
        if text.value != "none":
            formula = read_formula(text.value, text.location, signature, parameter.name)
            formulas.append((parameter.name, formula))
    return tuple(formulas)


def with_rule(signature: Signature, sbp: Text | None) -> Signature:
    """It comes after `with_gradient`."""
    sees_to_all = signature.grad in ("composite", "manual")
    word = sbp.value if sbp else "composite" if sees_to_all else "gather"
    if word in _PASSING_WORDS:
        return replace(signature, sbp="passed")
    if word == "local":
        return replace(signature, sbp="refused")
    if sbp and sees_to_all:
        raise CatalogError(
            sbp.location, f"with 'grad: {signature.grad}', the functor gets the global tensors"
        )
    rule = read_rule(word, sbp.location, signature) if sbp and word != "gather" else None
    return replace(signature, sbp="planned", rule=rule)


def with_creation(signature: Signature, location: Location) -> Signature:
    names = {p.name for p in signature.parameters}
    devices = [p for p in signature.parameters if p.name == "device" and p.nullable]
    if signature.result != RESULT_TYPES["Tensor"] or not devices:
        raise CatalogError(location, "'creates' needs 'Device device=None', and a Tensor result")
    # An extension's op may have a `pin_memory` of its own.
    added = tuple(p for p in _CREATION_PARAMETERS if p.name not in names & {"pin_memory"})
    if taken := names & {p.name for p in added}:
        raise CatalogError(location, f"'creates' adds the parameter '{taken.pop()}' itself")
    return replace(signature, parameters=signature.parameters + added)
