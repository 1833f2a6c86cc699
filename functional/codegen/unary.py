"""The key `unary`, with which the generator writes an elementwise op's functor itself."""

from .model import CatalogError, Op
from .types import RESULT_TYPES, TYPES

# Each dtype rule, and the function of functional/common/elementwise.h that applies it.
UNARY_RULES = {
    "keep_dtype": "UnaryKeepDType",
    "to_float": "UnaryToFloat",
    "rounding": "UnaryRounding",
}


def check_unary(op: Op) -> None:
    if op.unary is None:
        return
    if op.unary.value not in UNARY_RULES:
        raise CatalogError.unknown(op.unary.location, "dtype rule", op.unary.value, UNARY_RULES)
    shapes = [(s.result, [(p.type, p.nullable) for p in s.parameters]) for s in op.signatures]
    if op.binding or shapes != [(RESULT_TYPES["Tensor"], [(TYPES["Tensor"], False)])]:
        raise CatalogError(
            op.unary.location, "'unary' needs one signature, like 'Tensor (Tensor input) => Name'"
        )
