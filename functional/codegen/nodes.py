"""Reads a YAML file as nodes rather than values: they keep their places and repeated keys."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import yaml

from .model import CatalogError, Location, Text

NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
# Far more than any of the library's files.
_MAX_BYTES = 128 << 10
# Of a file with its aliases expanded, counting each character and each node.
_MAX_EXPANDED_SIZE = 8 * _MAX_BYTES
_MAX_DEPTH = 32
_MERGE = "tag:yaml.org,2002:merge"
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def check_unique(what: str, entries: Iterable[tuple[str, Location]]) -> None:
    seen: dict[str, Location] = {}
    for name, location in entries:
        if name in seen:
            raise CatalogError(location, f"duplicate {what} '{name}', first at {seen[name]}")
        seen[name] = location


class Document:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines: list[str] = []
        self.root = self._compose(self._read())
        if self.root is not None:
            self._measure(self.root, {})

    def _read(self) -> str:
        with self._path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise CatalogError(
                Location(self._path, 1), f"a file has at most {_MAX_BYTES} bytes; split it"
            )
        is_utf16 = data[:2] in (b"\xff\xfe", b"\xfe\xff")
        try:
            text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(errors="replace").split("\n")
            shown = error.object.decode(errors="replace").split("\n")[len(before) - 1]
            location = Location(self._path, len(before), len(before[-1]), (shown,))
            raise CatalogError(location, f"the file must be UTF-8: {error.reason}") from None
        self._lines = re.split("\r\n|[\n\r\x85\u2028\u2029]", text)
        return "\n".join(self._lines)

    def _compose(self, text: str) -> yaml.Node | None:
        try:
            parser, depth = yaml.SafeLoader(text), 0
            while event := parser.get_event():  # type: ignore[no-untyped-call]
                depth += isinstance(event, yaml.CollectionStartEvent)
                depth -= isinstance(event, yaml.CollectionEndEvent)
                if depth > _MAX_DEPTH:
                    raise CatalogError(self._at(event.start_mark), "this is nested too deeply")
            root: yaml.Node | None = yaml.compose(text, Loader=yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            cause = ", ".join(filter(None, (error.context, error.problem)))
            if "mapping values are not allowed" in cause:
                cause += "; put text that has ': ' in quotes, or after a '|'"
            raise CatalogError(self._at(error.problem_mark), f"bad YAML: {cause}") from None
        except (ValueError, OverflowError):
            location = self._at(parser.get_mark())
            raise CatalogError(location, "bad YAML: this number is too large") from None
        except yaml.reader.ReaderError as error:
            before = text[: error.position].split("\n")
            location = self._place(len(before) - 1, len(before[-1]), len(before) - 1)
            raise CatalogError(location, f"bad YAML: {error.reason}") from None
        return root

    def _measure(self, node: yaml.Node, sizes: dict[int, int | None], depth: int = 0) -> int:
        """Refuses aliases that contain themselves, or expand to far too much."""
        if id(node) not in sizes and depth <= 4 * _MAX_DEPTH:
            sizes[id(node)] = None
            if isinstance(node, yaml.ScalarNode):
                sizes[id(node)] = 1 + len(node.value)
            else:
                is_mapping = isinstance(node, yaml.MappingNode)
                children = [n for pair in node.value for n in pair] if is_mapping else node.value
                sizes[id(node)] = 1 + sum(self._measure(n, sizes, depth + 1) for n in children)
        size = sizes.get(id(node))
        if size is None or size > _MAX_EXPANDED_SIZE:
            raise CatalogError(self.locate(node), "the aliases in this expand to too much")
        return size

    def _place(self, line: int, column: int, last_line: int) -> Location:
        return Location(self._path, line + 1, column, tuple(self._lines[line : last_line + 1]))

    def _at(self, mark: Any) -> Location:
        return self._place(mark.line, mark.column, mark.line) if mark else self._place(0, 0, 0)

    def locate(self, node: yaml.Node) -> Location:
        start = node.start_mark
        is_text = isinstance(node, yaml.ScalarNode)
        return self._place(start.line, start.column, node.end_mark.line if is_text else start.line)

    def fields(self, node: yaml.Node, what: str, depth: int = 0) -> dict[Text, yaml.Node]:
        """A mapping's own keys, and then those that it merges with `<<`."""
        if not isinstance(node, yaml.MappingNode) or depth > _MAX_DEPTH:
            raise CatalogError(self.locate(node), f"expected {what}")
        check_unique("key", [(self.text(key).value, self.locate(key)) for key, _ in node.value])
        fields = {self.text(key): value for key, value in node.value if key.tag != _MERGE}
        for key, merged in node.value:
            for source in self.items(merged) if key.tag == _MERGE else ():
                taken = {key.value for key in fields}
                inherited = self.fields(source, "keys to merge", depth + 1)
                fields |= {key: value for key, value in inherited.items() if key.value not in taken}
        return fields

    def items(self, node: yaml.Node) -> Sequence[yaml.Node]:
        """One item needs no list."""
        return node.value if isinstance(node, yaml.SequenceNode) else [node]

    def text(self, node: yaml.Node) -> Text:
        location = self.locate(node)
        if not isinstance(node, yaml.ScalarNode) or not node.value.strip():
            hint = "" if isinstance(node, yaml.ScalarNode) else "; put it in quotes, or after a '|'"
            raise CatalogError(location, f"expected some text{hint}")
        if control := _CONTROL.search(node.value):
            raise CatalogError(
                location,
                f"the text has the control character {control[0]!a}; in double quotes, a "
                "backslash starts an escape",
            )
        return Text(node.value.strip(), location)

    def name(self, node: yaml.Node) -> str:
        text = self.text(node)
        if not NAME.fullmatch(text.value):
            raise CatalogError(text.location, f"expected an identifier, but got {text.value!r}")
        return text.value

    def flag(self, node: yaml.Node) -> bool:
        text = self.text(node)
        if text.value.lower() not in yaml.SafeLoader.bool_values:
            raise CatalogError(text.location, f"expected true or false, but got {text.value!r}")
        return bool(yaml.SafeLoader.bool_values[text.value.lower()])
