"""Generates C++, Python bindings, stubs and the op reference from YAML signatures."""

import argparse
import sys
from pathlib import Path

from .catalogue import load_catalogue
from .model import CatalogueError
from .render import render, write_changed


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m functional.codegen", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="YAML")
    parser.add_argument("--output", type=Path, required=True, metavar="DIRECTORY")
    arguments = parser.parse_args()
    try:
        write_changed(render(load_catalogue(arguments.files)), arguments.output)
    except (CatalogueError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
