"""Works out, for one signature, what its `grad`, `sbp` and `creates` ask of its entry."""

from collections.abc import Mapping
from dataclasses import replace

from .formulas import read_formula, read_rule
from .model import CatalogError, Formula, Location, Op, Parameter, Signature, Text
from .types import RESULT_TYPES, TYPES

GRAD_WORDS = ("none", "composite", "manual")
CREATES_WORDS = ("constant", "draws", "values")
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
        if has_inputs and (has_outputs or op.mutates) and not signature.creates:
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
    if op.binding or signature.creates:
        raise CatalogError(op.location, "formulas go with neither 'binding' nor 'creates'")
    return replace(signature, grad="formulas", formulas=_read_formulas(signature, op, grad))


def _by_owners(op: Op, grad: Mapping[Text, Text]) -> dict[tuple[str, ...], Text]:
    """A key is one parameter, or several with commas between them."""
    known = sorted({p.name for s in op.signatures for p in s.parameters if p.is_differentiable})
    texts: dict[tuple[str, ...], Text] = {}
    seen: set[str] = set()
    for key, text in grad.items():
        owners = tuple(name.strip() for name in key.value.split(","))
        for name in owners:
            if name not in known:
                raise CatalogError.unknown(key.location, "tensor", name, known)
            if name in seen:
                raise CatalogError(key.location, f"'{name}' has two formulas")
            seen.add(name)
        texts[owners] = text
    return texts


def _read_formulas(
    signature: Signature, op: Op, grad: Mapping[Text, Text]
) -> tuple[tuple[str, Formula], ...]:
    """The overloads of an op may share formulas, and each takes those of its own parameters."""
    texts = _by_owners(op, grad)
    own = {p.name: p for p in signature.parameters if p.is_differentiable}
    formulas = []
    for name in own:
        owners = next((owners for owners in texts if name in owners), None)
        if owners is None:
            raise CatalogError(
                next(iter(grad)).location if grad else op.location,
                f"'{op.name}' says nothing about the gradient of '{name}'; give it a "
                "formula, or none",
            )
        text = texts[owners]
        if text.value == "none":
            continue
        if len(owners) > 1 and any(
            n not in own or own[n].type.holder == "TensorTuple" for n in owners
        ):
            raise CatalogError(
                text.location,
                f"each of {', '.join(owners)} must be one tensor of {signature.functor}",
            )
        formulas.append((name, read_formula(text.value, text.location, signature, owners)))
    return tuple(formulas)


def with_fused_gradient(
    signature: Signature, op: Op, fused: Text | Mapping[Text, Text] | None
) -> Signature:
    """It comes after `with_gradient`. An overload that has no formulas takes none of these."""
    if isinstance(fused, Text):
        raise CatalogError(
            fused.location, "'fused_grad' has a formula for each key that it replaces"
        )
    if fused is None or not signature.formulas:
        return signature
    texts = _by_owners(op, fused)
    plain = {f.owners for _, f in signature.formulas}
    for owners, text in texts.items():
        if owners not in plain and {*owners} <= {p.name for p in signature.parameters}:
            raise CatalogError(text.location, f"'grad' has no formula for '{', '.join(owners)}'")

    def with_twin(formula: Formula) -> Formula:
        text = texts.get(formula.owners)
        if text is None:
            return formula
        twin = read_formula(text.value, text.location, signature, formula.owners, is_fused=True)
        return replace(
            formula,
            values=tuple(dict.fromkeys(formula.values + twin.values)),
            specs=tuple(dict.fromkeys(formula.specs + twin.specs)),
            functions=formula.functions + twin.functions,
            fused=twin,
        )

    return replace(signature, formulas=tuple((n, with_twin(f)) for n, f in signature.formulas))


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


def mark_factories(op: Op) -> tuple[Signature, ...]:
    """If only some overloads of an op that `creates` take a device, the others are ordinary."""
    with_device = [s for s in op.signatures if any(p.name == "device" for p in s.parameters)]
    factories = with_device or op.signatures
    return tuple(replace(s, creates=op.creates) if s in factories else s for s in op.signatures)


def with_creation(signature: Signature, location: Location) -> Signature:
    names = {p.name for p in signature.parameters}
    devices = [p for p in signature.parameters if p.name == "device" and p.nullable]
    if signature.result != RESULT_TYPES["Tensor"] or not devices:
        raise CatalogError(location, "'creates' needs 'Device device=None', and a Tensor result")
    # An extension's op may have a `pin_memory` of its own.
    added = tuple(p for p in _CREATION_PARAMETERS if p.name not in names & {"pin_memory"})
    if taken := names & {p.name for p in added}:
        raise CatalogError(location, f"'creates' adds the parameter '{taken.pop()}' itself")
    # A final generator stays last, so that adding one to an op breaks no call in C++.
    *others, last = signature.parameters
    if last.is_generator and last.keyword_only:
        return replace(signature, parameters=(*others, *added, last))
    return replace(signature, parameters=signature.parameters + added)
