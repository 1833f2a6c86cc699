"""Loads and checks the YAML files."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import yaml

from .behaviour import CREATES_WORDS, with_creation, with_gradient, with_rule
from .in_place import forms_of
from .model import CatalogueError, Family, Location, Op, Text, TupleResult
from .overloads import check_orthogonal, keep_arrays_from_lists
from .signature import parse_signature
from .types import RESULT_TYPES, TENSORS, TYPES

_REQUIRED_KEYS = ("name", "signature", "doc")
_FLAGS = {
    "function": True,
    "method": False,
    "attribute": False,
    "binding": False,
    "in_place": False,
}
_NAMES = ("views", "mutates", "collective", "creates")
_KEYS = (*_REQUIRED_KEYS, "aliases", "module", "grad", "sbp", *_NAMES, *_FLAGS)
_AUDIENCES = ("group", "dst", "src")
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)


def load_catalogue(files: Iterable[Path]) -> tuple[Family, ...]:
    families = tuple(Family(file.stem, _File(file).read_ops()) for file in sorted(files))
    ops = [op for family in families for op in family.ops]
    _check_unique(
        "name", [(op.prefix + n, op.location) for op in ops for n in (op.name, *op.aliases)]
    )
    _check_unique("functor", [(s.functor, s.location) for op in ops for s in op.signatures])
    return families


class _File:
    """Reads YAML nodes rather than values: they keep their lines, and their duplicate keys."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def read_ops(self) -> tuple[Op, ...]:
        if not _NAME.fullmatch(self._path.stem):
            raise CatalogueError(Location(self._path, 1), "a file's name must be an identifier")
        try:
            root = yaml.compose(self._path.read_bytes(), Loader=yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise CatalogueError(Location(self._path, line), f"bad YAML: {error.problem}") from None
        except yaml.reader.ReaderError as error:
            line = self._path.read_bytes().count(b"\n", 0, error.position) + 1
            raise CatalogueError(
                Location(self._path, line), f"the file must be UTF-8 text: {error.reason}"
            ) from None
        if root is None:
            return ()
        if not isinstance(root, yaml.SequenceNode):
            raise CatalogueError(self._locate(root), "expected a list of ops, each after a '- '")
        return tuple(form for node in root.value for form in forms_of(self._read_op(node)))

    def _read_op(self, node: yaml.Node) -> Op:
        fields = self._read_fields(node)
        name = self._name(fields["name"])
        signatures = keep_arrays_from_lists(
            [
                parse_signature(self._text(n), self._locate(n))
                for n in self._items(fields["signature"])
            ]
        )
        flags = {
            key: self._flag(fields[key]) if key in fields else on for key, on in _FLAGS.items()
        }
        names = {key: self._name(fields[key]) if key in fields else None for key in _NAMES}
        op = Op(
            location=self._locate(node),
            name=name,
            signatures=signatures,
            doc=self._text(fields["doc"]).strip(),
            aliases=tuple(map(self._name, self._items(fields["aliases"])))
            if "aliases" in fields
            else (),
            views=names["views"],
            mutates=names["mutates"],
            module=self._module(fields["module"]) if "module" in fields else None,
            creates=names["creates"],
            collective=names["collective"],
            function=flags["function"],
            method=flags["method"],
            attribute=flags["attribute"],
            binding=flags["binding"],
            in_place=flags["in_place"],
        )
        _check_op(op)
        check_orthogonal(name, signatures)
        return self._with_behaviour(op, fields)

    def _with_behaviour(self, op: Op, fields: dict[str, yaml.Node]) -> Op:
        if op.creates not in (None, *CREATES_WORDS):
            location = self._locate(fields["creates"])
            raise CatalogueError.unknown(location, "kind", str(op.creates), CREATES_WORDS)
        signatures = []
        grads, rules = (self._for_each_signature(op, fields.get(key)) for key in ("grad", "sbp"))
        for signature, grad, rule in zip(op.signatures, grads, rules, strict=True):
            signature = with_gradient(signature, op, self._gradient(grad) if grad else None)
            signature = with_rule(signature, self._located_text(rule) if rule else None)
            signatures.append(with_creation(signature, op.location) if op.creates else signature)
        return replace(op, signatures=tuple(signatures))

    def _for_each_signature(self, op: Op, node: yaml.Node | None) -> Sequence[yaml.Node | None]:
        if not isinstance(node, yaml.SequenceNode):
            return [node] * len(op.signatures)
        if len(node.value) != len(op.signatures):
            raise CatalogueError(
                self._locate(node), f"expected one item for each of {len(op.signatures)} signatures"
            )
        return list(node.value)

    def _gradient(self, node: yaml.Node) -> Text | Mapping[Text, Text]:
        if not isinstance(node, yaml.MappingNode):
            return self._located_text(node)
        _check_unique("key", [(self._text(key), self._locate(key)) for key, _ in node.value])
        return {self._located_text(key): self._located_text(value) for key, value in node.value}

    def _located_text(self, node: yaml.Node) -> Text:
        return Text(self._text(node).strip(), self._locate(node))

    def _module(self, node: yaml.Node) -> str:
        text = self._text(node)
        if not all(map(_NAME.fullmatch, text.split("."))):
            raise CatalogueError(self._locate(node), f"expected a module's name, but got {text!r}")
        return text

    def _read_fields(self, node: yaml.Node) -> dict[str, yaml.Node]:
        if not isinstance(node, yaml.MappingNode):
            raise CatalogueError(
                self._locate(node), "expected an op: 'name: ...' and its other keys"
            )
        _check_unique("key", [(self._text(key), self._locate(key)) for key, _ in node.value])
        for key, _ in node.value:
            if key.value not in _KEYS:
                raise CatalogueError(
                    self._locate(key), f"unknown key '{key.value}'; the keys are {', '.join(_KEYS)}"
                )
        fields = {key.value: value for key, value in node.value}
        for key in _REQUIRED_KEYS:
            if key not in fields:
                raise CatalogueError(self._locate(node), f"missing key '{key}'")
        return fields

    def _locate(self, node: yaml.Node) -> Location:
        return Location(self._path, node.start_mark.line + 1)

    def _items(self, node: yaml.Node) -> Sequence[yaml.Node]:
        return node.value if isinstance(node, yaml.SequenceNode) and node.value else [node]

    def _text(self, node: yaml.Node) -> str:
        if not isinstance(node, yaml.ScalarNode) or not node.value.strip():
            raise CatalogueError(self._locate(node), "expected some text")
        return str(node.value)

    def _name(self, node: yaml.Node) -> str:
        text = self._text(node)
        if not _NAME.fullmatch(text):
            raise CatalogueError(self._locate(node), f"expected an identifier, but got {text!r}")
        return text

    def _flag(self, node: yaml.Node) -> bool:
        text = self._text(node)
        if text.lower() not in yaml.SafeLoader.bool_values:
            raise CatalogueError(self._locate(node), f"expected true or false, but got {text!r}")
        return bool(yaml.SafeLoader.bool_values[text.lower()])


def _check_unique(what: str, entries: Iterable[tuple[str, Location]]) -> None:
    seen: dict[str, Location] = {}
    for name, location in entries:
        if name in seen:
            raise CatalogueError(location, f"duplicate {what} '{name}', first at {seen[name]}")
        seen[name] = location


def _check_op(op: Op) -> None:
    if op.method and op.attribute:
        raise CatalogueError(op.location, "an op cannot be both a method and an attribute")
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
        raise CatalogueError(op.location, "the overloads of an op must return the same named tuple")
    for signature in op.signatures:
        tensors = [p for p in signature.parameters if TENSORS in p.exact and not p.nullable]
        if (op.method or op.attribute) and not (
            tensors and signature.positional[:1] == (tensors[0],)
        ):
            raise CatalogueError(signature.location, "a method's first parameter must be a Tensor")
        if op.attribute and len(signature.parameters) > 1:
            raise CatalogueError(
                signature.location, "an attribute takes its tensor and nothing else"
            )
        for key, name in (("views", op.views), ("mutates", op.mutates)):
            if name is not None and name not in [p.name for p in tensors if p.exact == TENSORS]:
                raise CatalogueError(
                    signature.location, f"'{key}' names '{name}', which is no Tensor here"
                )
        audiences = [p.name for p in signature.parameters if p.name in _AUDIENCES]
        if op.collective not in (None, "world", *audiences):
            raise CatalogueError(
                signature.location, "'collective' must be world, or a parameter group, dst or src"
            )
        if op.views and not signature.gives_tensors:
            raise CatalogueError(signature.location, "an op that 'views' must return tensors")
        has_object = any(p.type == TYPES["Object"] for p in signature.parameters)
        if (has_object or signature.result == RESULT_TYPES["Object"]) and not op.binding:
            raise CatalogueError(signature.location, "the type Object needs 'binding: true'")
