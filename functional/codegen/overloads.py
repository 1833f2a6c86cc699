"""Proves that no call matches two overloads equally well, so that their order never matters.

The matching here is that of python/binding/call/dispatch.cpp, on kinds instead of values.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .model import CatalogError, Parameter, Signature
from .types import ARRAYS, EXAMPLES, LIKE_INT, TENSORS, Kind

# What an argument may be: (exactly, by a conversion).
Slot = tuple[Kind, Kind]

# The calls to try double with each parameter that two overloads share. This many take a second.
_MAX_CALLS = 30_000


def keep_arrays_from_lists(signatures: Sequence[Signature]) -> tuple[Signature, ...]:
    """Where any overload takes a tensor, the others do not take an array as ints."""
    places = {
        place
        for signature in signatures
        for index, parameter in enumerate(signature.parameters)
        if parameter.type.exact == TENSORS
        for place in _places(index, parameter)
    }
    return tuple(
        replace(
            signature,
            parameters=tuple(
                replace(p, refused=ARRAYS) if places & _places(index, p) else p
                for index, p in enumerate(signature.parameters)
            ),
        )
        for signature in signatures
    )


def check_orthogonal(name: str, signatures: Sequence[Signature]) -> None:
    budget = iter(range(_MAX_CALLS))
    for first, second in itertools.combinations(signatures, 2):
        for count, keywords, kinds in _common_calls(first, second, budget):
            costs = [_conversions(s, count, keywords, kinds) for s in signatures]
            best = min(cost for cost in costs if cost is not None)
            if costs[signatures.index(first)] == costs[signatures.index(second)] == best:
                prefixes = [""] * count + [f"{keyword}=" for keyword in keywords]
                call = ", ".join(p + EXAMPLES[k] for p, k in zip(prefixes, kinds, strict=True))
                raise CatalogError(
                    second.location,
                    f"overlapping overloads: {name}({call}) matches both {second.functor} and "
                    f"{first.functor} (line {first.location.line})",
                )


def _places(index: int, parameter: Parameter) -> set[int | str]:
    return {parameter.name} if parameter.keyword_only else {parameter.name, index}


def _bind(signature: Signature, count: int, keywords: Sequence[str]) -> list[Slot] | None:
    """The slot of each argument, in a call with `count` positional ones; None if they don't fit."""
    given = list(signature.positional[:count])
    slots = [(p.exact, p.converted) for p in given]
    if count > len(given):
        if not given or not given[-1].variadic:
            return None
        item = (
            (Kind.INT, given[-1].converted & LIKE_INT)
            if given[-1].spreads_ints
            else (TENSORS, Kind(0))
        )
        slots[-1:] = [item] * (count - len(given) + 1)
    for keyword in keywords:
        named = [p for p in signature.parameters if keyword in (p.name, p.alias)]
        if not named or named[0] in given or named[0].positional_only:
            return None
        given += named
        slots.append((named[0].exact, named[0].converted))
    if any(p.default is None and p not in given for p in signature.parameters):
        return None
    return slots


def _conversions(
    signature: Signature, count: int, keywords: Sequence[str], kinds: Sequence[Kind]
) -> int | None:
    """How many arguments need a conversion; None if the call does not match."""
    slots = _bind(signature, count, keywords)
    if slots is None:
        return None
    pairs = list(zip(kinds, slots, strict=True))
    if any(kind not in exact | converted for kind, (exact, converted) in pairs):
        return None
    return sum(kind not in exact for kind, (exact, _) in pairs)


def _common_calls(
    a: Signature, b: Signature, budget: Iterator[int]
) -> Iterator[tuple[int, Sequence[str], Sequence[Kind]]]:
    """The calls that both match, shortest first, up to kinds that neither can tell apart."""

    def spend() -> None:
        if next(budget, None) is None:
            raise CatalogError(
                b.location, "the overloads share too many parameters to be told apart; merge them"
            )

    spellings = [{n for p in s.parameters for n in (p.name, p.alias) if n} for s in (a, b)]
    shared = sorted(spellings[0] & spellings[1])
    for size in range(len(shared) + 1):
        for count in range(max(len(a.positional), len(b.positional)) + 2):
            for keywords in itertools.combinations(shared, size):
                spend()
                slots_a, slots_b = _bind(a, count, keywords), _bind(b, count, keywords)
                if slots_a is None or slots_b is None:
                    continue
                choices = [_common_kinds(x, y) for x, y in zip(slots_a, slots_b, strict=True)]
                for kinds in itertools.product(*choices):
                    spend()
                    yield count, keywords, kinds


def _common_kinds(a: Slot, b: Slot) -> list[Kind]:
    return [next(iter(x & y)) for x, y in itertools.product(a, b) if x & y]
