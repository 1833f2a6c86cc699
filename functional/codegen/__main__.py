"""Generates C++, Python bindings, stubs and the op reference from YAML signatures."""

import argparse
import sys
from pathlib import Path

from .catalog import check_extension, load_catalog
from .model import CatalogError, Target
from .render import render, write_changed


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m functional.codegen", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="YAML")
    parser.add_argument("--output", type=Path, required=True, metavar="DIRECTORY")
    parser.add_argument("--extension", metavar="NAME", help="the ops are outside the library")
    parser.add_argument("--header", action="append", default=[], help="for its formulas to use")
    arguments = parser.parse_args()
    target = Target(arguments.extension or Target().folder, tuple(arguments.header))
    try:
        families = load_catalog(arguments.files)
        if target.is_extension:
            check_extension(families)
        write_changed(render(families, target), arguments.output)
    except (CatalogError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
