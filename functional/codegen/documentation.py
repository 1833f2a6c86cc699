"""Reads the keys that document an op, and lays them out as a docstring."""

import textwrap
from collections.abc import Mapping

import yaml

from .model import CatalogError, Documentation, Op, Text
from .nodes import Document

DOC_KEYS = ("parameters", "returns", "raises", "example")
_WIDTH = 92

# The key `creates` adds these parameters, so no entry has to describe them.
_FACTORY_PARAMETERS = {
    "placement": "Makes a global tensor on these ranks. It needs `sbp` too, and replaces `device`.",
    "sbp": "How a global tensor is laid out over the ranks of `placement`.",
    "requires_grad": "Whether autograd records the ops on the result.",
    "pin_memory": "Puts a CPU tensor in page-locked memory, for asynchronous copies to a GPU.",
}


def read_documentation(file: Document, fields: Mapping[str, yaml.Node]) -> Documentation:
    def text(key: str) -> str:
        return file.text(fields[key]).value if key in fields else ""

    def table(key: str) -> tuple[tuple[Text, str], ...]:
        rows = file.fields(fields[key], "lines like 'name: text'") if key in fields else {}
        return tuple((name, file.text(value).value) for name, value in rows.items())

    return Documentation(
        text("doc"), table("parameters"), text("returns"), table("raises"), text("example")
    )


def check_documented_parameters(op: Op) -> None:
    names = list(dict.fromkeys(p.name for s in op.signatures for p in s.parameters))
    for name, _ in op.doc.parameters:
        if name.value not in names:
            raise CatalogError.unknown(name.location, "parameter", name.value, names)


def described_parameters(op: Op) -> dict[str, str]:
    """Each parameter that has a description, in the order of the longest signature."""
    texts = _FACTORY_PARAMETERS if op.creates else {}
    texts = texts | {name.value: text for name, text in op.doc.parameters}
    signatures = sorted(op.signatures, key=lambda signature: -len(signature.parameters))
    # Where the op is only a method or an attribute, users never pass its first parameter by name.
    shown = [p.name for s in signatures for p in s.parameters[0 if op.function else 1 :]]
    return {name: texts[name] for name in shown if name in texts}


def help_text(op: Op) -> str:
    """The docstring, in Google's style."""

    def wrap(text: str, hanging: int) -> str:
        indent = " " * 4
        return textwrap.fill(
            text, _WIDTH, initial_indent=indent, subsequent_indent=indent + " " * hanging
        )

    doc = op.doc
    parameters = described_parameters(op) if doc.parameters else {}
    sections = {
        "Args": "\n".join(wrap(f"{name}: {text}", 4) for name, text in parameters.items()),
        "Returns": wrap(doc.returns, 0),
        "Raises": "\n".join(wrap(f"{name.value}: {text}", 4) for name, text in doc.raises),
        "Example": textwrap.indent(doc.example, " " * 4),
    }
    parts = [f"{title}:\n{text}" for title, text in sections.items() if text]
    return "\n\n".join([doc.description, *parts])
