"""Loads and checks the YAML files."""

import keyword
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import yaml

from .behavior import (
    CREATES_WORDS,
    mark_factories,
    with_creation,
    with_fused_gradient,
    with_gradient,
    with_rule,
)
from .documentation import DOC_KEYS, check_documented_parameters, read_documentation
from .in_place import forms_of
from .model import CatalogError, Family, Location, Op, Text, TupleResult
from .nodes import NAME, Document, check_unique
from .overloads import check_orthogonal, keep_arrays_from_lists
from .signature import parse_signature
from .types import RESULT_TYPES, TENSORS, TYPES
from .unary import check_unary

_REQUIRED_KEYS = ("name", "signature", "doc")
_FLAGS = {
    "function": True,
    "method": False,
    "attribute": False,
    "binding": False,
    "in_place": False,
    "memory_format": False,
    "out": False,
    "metadata": False,
    "saves_copies": False,
}
_NAMES = ("views", "mutates", "collective", "creates")
_KEYS = (
    *_REQUIRED_KEYS,
    "aliases",
    "module",
    "unary",
    "grad",
    "fused_grad",
    "sbp",
    *DOC_KEYS,
    *_NAMES,
    *_FLAGS,
)
_WAITING_RANKS = ("group", "dst", "src")
_MAX_OVERLOADS = 16


def load_catalog(files: Iterable[Path]) -> tuple[Family, ...]:
    files = sorted(files)
    check_unique("file name", [(file.stem, Location(file, 1)) for file in files])
    families = tuple(Family(file.stem, _File(file).read_ops()) for file in files)
    ops = [op for family in families for op in family.ops]
    check_unique(
        "name", [(op.prefix + n, op.location) for op in ops for n in (op.name, *op.aliases)]
    )
    check_unique("functor", [(s.functor, s.location) for op in ops for s in op.signatures])
    return families


def check_extension(families: Sequence[Family]) -> None:
    for op in (op for family in families for op in family.ops):
        if op.creates == "draws":
            raise CatalogError(op.location, "'creates: draws' is for the library's own ops")
        if op.binding or op.module or op.unary:
            raise CatalogError(
                op.location, "'binding', 'module' and 'unary' are for the library's own ops"
            )


class _File(Document):
    def read_ops(self) -> tuple[Op, ...]:
        if not NAME.fullmatch(self._path.stem):
            raise CatalogError(Location(self._path, 1), "a file's name must be an identifier")
        if self.root is None:
            return ()
        if not isinstance(self.root, yaml.SequenceNode):
            raise CatalogError(self.locate(self.root), "expected a list of ops, each after a '- '")
        return tuple(form for node in self.root.value for form in forms_of(self._read_op(node)))

    def _read_op(self, node: yaml.Node) -> Op:
        fields = self._read_fields(node)
        texts = list(map(self.text, self.items(fields["signature"])))
        if not 1 <= len(texts) <= _MAX_OVERLOADS:
            raise CatalogError(
                self.locate(fields["signature"]), f"an op has from 1 to {_MAX_OVERLOADS} signatures"
            )
        flags = {key: self.flag(fields[key]) if key in fields else on for key, on in _FLAGS.items()}
        names = {key: self.name(fields[key]) if key in fields else None for key in _NAMES}
        op = Op(
            location=self.locate(node),
            name=self._python_name(fields["name"]),
            signatures=keep_arrays_from_lists(
                [parse_signature(t.value, t.location) for t in texts]
            ),
            doc=read_documentation(self, fields),
            aliases=tuple(map(self._python_name, self.items(fields["aliases"])))
            if "aliases" in fields
            else (),
            module=self._module(fields["module"]) if "module" in fields else None,
            views=names["views"],
            mutates=names["mutates"],
            collective=names["collective"],
            creates=names["creates"],
            function=flags["function"],
            method=flags["method"],
            attribute=flags["attribute"],
            binding=flags["binding"],
            in_place=flags["in_place"],
            memory_format=flags["memory_format"],
            out=flags["out"],
            metadata=flags["metadata"],
            saves_copies=flags["saves_copies"],
            unary=self.text(fields["unary"]) if "unary" in fields else None,
        )
        _check_op(op)
        if op.memory_format and any(s.result != RESULT_TYPES["Tensor"] for s in op.signatures):
            raise CatalogError(op.location, "'memory_format' needs a Tensor as the result")
        check_unary(op)
        check_orthogonal(op.name, op.signatures)
        op = self._with_behavior(op, fields)
        check_documented_parameters(op)
        return op

    def _read_fields(self, node: yaml.Node) -> dict[str, yaml.Node]:
        fields = {}
        for key, value in self.fields(node, "an op: 'name: ...' and its other keys").items():
            if key.value not in _KEYS:
                raise CatalogError.unknown(key.location, "key", key.value, _KEYS)
            fields[key.value] = value
        for required in _REQUIRED_KEYS:
            if required not in fields:
                raise CatalogError(self.locate(node), f"missing key '{required}'")
        return fields

    def _with_behavior(self, op: Op, fields: dict[str, yaml.Node]) -> Op:
        if op.creates not in (None, *CREATES_WORDS):
            location = self.locate(fields["creates"])
            raise CatalogError.unknown(location, "kind", str(op.creates), CREATES_WORDS)
        signatures = []
        grads, rules = (self._for_each_signature(op, fields.get(key)) for key in ("grad", "sbp"))
        fused = self._gradient(fields["fused_grad"]) if "fused_grad" in fields else None
        for signature, grad, rule in zip(mark_factories(op), grads, rules, strict=True):
            signature = with_gradient(signature, op, self._gradient(grad) if grad else None)
            signature = with_fused_gradient(signature, op, fused)
            signature = with_rule(signature, self.text(rule) if rule else None)
            signatures.append(
                with_creation(signature, op.location) if signature.creates else signature
            )
        if fused and not any(signature.formulas for signature in signatures):
            raise CatalogError(
                self.locate(fields["fused_grad"]), "'fused_grad' needs formulas in 'grad' too"
            )
        return replace(op, signatures=tuple(signatures))

    def _for_each_signature(self, op: Op, node: yaml.Node | None) -> Sequence[yaml.Node | None]:
        if not isinstance(node, yaml.SequenceNode):
            return [node] * len(op.signatures)
        if len(node.value) != len(op.signatures):
            raise CatalogError(
                self.locate(node), f"expected one item for each of {len(op.signatures)} signatures"
            )
        return list(node.value)

    def _gradient(self, node: yaml.Node) -> Text | Mapping[Text, Text]:
        if not isinstance(node, yaml.MappingNode):
            return self._formula(node)
        fields = self.fields(node, "formulas")
        for key, value in fields.items():
            if node.flow_style and isinstance(value, yaml.ScalarNode) and not value.value:
                raise CatalogError(
                    key.location, "between braces, a formula that has commas needs quotes"
                )
        return {key: self._formula(value) for key, value in fields.items()}

    def _formula(self, node: yaml.Node) -> Text:
        text = self.text(node)
        return replace(text, value="none") if text.value == "None" else text

    def _python_name(self, node: yaml.Node) -> str:
        name = self.name(node)
        if keyword.iskeyword(name):
            raise CatalogError(self.locate(node), f"'{name}' is a keyword of Python")
        return name

    def _module(self, node: yaml.Node) -> str:
        text = self.text(node).value
        if not all(map(NAME.fullmatch, text.split("."))):
            raise CatalogError(self.locate(node), f"expected a module's name, but got {text!r}")
        return text


def _check_op(op: Op) -> None:
    if op.method and op.attribute:
        raise CatalogError(op.location, "an op cannot be both a method and an attribute")
    if (
        len(
            {
                s.result
                for s in op.signatures
                if isinstance(s.result, TupleResult) and s.result.names
            }
        )
        > 1
    ):
        raise CatalogError(op.location, "the overloads of an op must return the same named tuple")
    for signature in op.signatures:
        tensors = [p for p in signature.parameters if TENSORS in p.exact and not p.nullable]
        if (op.method or op.attribute) and not (
            tensors and signature.positional[:1] == (tensors[0],)
        ):
            raise CatalogError(signature.location, "a method's first parameter must be a Tensor")
        if op.attribute and len(signature.parameters) > 1:
            raise CatalogError(signature.location, "an attribute takes its tensor and nothing else")
        for key, name in (("views", op.views), ("mutates", op.mutates)):
            if name is not None and name not in [p.name for p in tensors if p.exact == TENSORS]:
                raise CatalogError(
                    signature.location, f"'{key}' names '{name}', which is no Tensor here"
                )
        waiting = [p.name for p in signature.parameters if p.name in _WAITING_RANKS]
        if op.collective not in (None, "world", *waiting):
            raise CatalogError(
                signature.location, "'collective' must be world, or a parameter group, dst or src"
            )
        if op.views and not signature.gives_tensors:
            raise CatalogError(signature.location, "an op that 'views' must return tensors")
        has_object = any(p.type == TYPES["Object"] for p in signature.parameters)
        if (has_object or signature.result == RESULT_TYPES["Object"]) and not op.binding:
            raise CatalogError(signature.location, "the type Object needs 'binding: true'")
