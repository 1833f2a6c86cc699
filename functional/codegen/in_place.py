"""Derives `add_` from an entry for `add` that says `in_place: true`."""

from dataclasses import replace

from .model import CatalogError, Documentation, Op, Signature
from .types import RESULT_TYPES, TENSORS, TYPES

SUFFIX = "InPlace"


def forms_of(op: Op) -> tuple[Op, ...]:
    """The op, and its twin if it has one."""
    if not op.in_place:
        return (op,)
    if op.binding or op.views or op.mutates:
        raise CatalogError(op.location, "'in_place' goes with none of binding, views and mutates")
    signatures = tuple(map(_writing_to_first, op.signatures))
    targets = {signature.parameters[0].name for signature in signatures}
    if len(targets) > 1:
        raise CatalogError(op.location, "'in_place' needs one name for every first parameter")
    twin = Op(
        location=op.location,
        name=f"{op.name}_",
        signatures=signatures,
        doc=Documentation(
            f"The in-place form of `{op.name}`: it writes the result to this tensor, and returns "
            f"it.\n\n{op.doc.summary}"
        ),
        aliases=tuple(f"{alias}_" for alias in op.aliases),
        function=False,
        method=True,
        mutates=targets.pop(),
        twin_of=op.name,
        unary=op.unary,
        saves_copies=op.saves_copies,
    )
    return op, twin


def _writing_to_first(signature: Signature) -> Signature:
    first = signature.positional[:1]
    if signature.result != RESULT_TYPES["Tensor"] or not first or TENSORS not in first[0].exact:
        raise CatalogError(signature.location, "'in_place' needs a Tensor first, and as the result")
    if any(p.name == "destination" for p in signature.parameters):
        raise CatalogError(signature.location, "'in_place' keeps the name 'destination' for itself")
    target = replace(first[0], type=TYPES["Tensor"])
    return replace(
        signature,
        parameters=(target, *signature.parameters[1:]),
        functor=signature.functor + SUFFIX,
    )
