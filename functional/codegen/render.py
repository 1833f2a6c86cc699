"""Renders the catalog through the templates."""

import inspect
from collections.abc import Sequence
from pathlib import Path

import jinja2

from . import documentation, spelling
from .model import Family, Target
from .types import Kind

_PER_FAMILY = {
    "{folder}/{family}.yaml.h": "entries.h.j2",
    "{folder}/{family}.yaml.cpp": "entries.cpp.j2",
    "python/binding/{family}.yaml.cpp": "binding.cpp.j2",
}
_FOR_AN_EXTENSION = {
    "{folder}/ops.h": "functional.h.j2",
    "python/binding/module.cpp": "extension_module.cpp.j2",
    "python/_C.pyi": "extension_stub.pyi.j2",
    "functors.json": "functors.json.j2",
    "docs/ops.md": "reference.md.j2",
}
_FOR_THE_LIBRARY = {
    "functors.json": "functors.json.j2",
    "functional/functional.h": "functional.h.j2",
    "python/binding/kinds.h": "kinds.h.j2",
    "python/binding/catalog.cpp": "catalog.cpp.j2",
    "python/_C.pyi": "stub.pyi.j2",
    "python/_ops/__init__.py": "modules.py.j2",
    "docs/ops/index.md": "reference_index.md.j2",
}


def render(families: Sequence[Family], target: Target) -> dict[str, str]:
    """The text of each generated file, by its path."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(inspect.getmembers(spelling, inspect.isfunction))
    environment.filters["described_parameters"] = documentation.described_parameters
    environment.globals.update(families=families, target=target, kinds=list(Kind))
    once = _FOR_AN_EXTENSION if target.is_extension else _FOR_THE_LIBRARY
    files = {
        path.format(folder=target.folder): environment.get_template(template).render()
        for path, template in once.items()
    }
    for family in families:
        for path, template in _PER_FAMILY.items():
            name = path.format(folder=target.folder, family=family.name)
            text = environment.get_template(template).render(family=family)
            files[name] = _resume_lines(text, name)
    for family in [] if target.is_extension else filter(spelling.public_ops, families):
        page = environment.get_template("reference.md.j2").render(families=[family])
        files[f"docs/ops/{family.name}-ops.md"] = page
    for module, names in _names_by_module(families).items():
        text = environment.get_template("module.py.j2").render(module=module, names=names)
        files[f"python/_ops/{module.replace('.', '_')}.py"] = text
    return files


def _names_by_module(families: Sequence[Family]) -> dict[str, list[str]]:
    """The functions that are not directly in `oneflow`."""
    names: dict[str, list[str]] = {}
    for op in (op for family in families for op in family.ops):
        if op.module and op.function:
            names.setdefault(op.module, []).extend((op.name, *op.aliases))
    return names


def _resume_lines(text: str, name: str) -> str:
    """After a line that came from the YAML, the compiler counts the file's own again."""
    lines = text.split("\n")
    return "\n".join(
        f'#line {number + 2} "{name}"' if line == "#line RESUME" else line
        for number, line in enumerate(lines)
    )


def write_changed(files: dict[str, str], directory: Path) -> None:
    """A file that is already right keeps its time, so that nothing is rebuilt for it."""
    for name, text in files.items():
        path = directory / name
        if not path.exists() or path.read_bytes() != text.encode():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
    # This folder is installed whole, so it must not keep the module of an op that is gone.
    for path in directory.glob("python/_ops/*.py"):
        if path.relative_to(directory).as_posix() not in files:
            path.unlink()
