"""Which of the installed headers are public, and the paths that headers used to have."""

import re
from pathlib import Path

import oneflow as flow

ROOT = Path(__file__).parents[3]
PACKAGE = Path(flow.__file__).parent
INCLUDE_PATH = [PACKAGE / "_source", PACKAGE / "_include", PACKAGE / "_moved"]
MARK = "// This header is public: see docs/reference/cpp-api.md."


def library_includes(*folders):
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    pattern = rb'#include "((?:oneflow|functional)/.+)"'
    return {name.decode() for file in files for name in re.findall(pattern, file.read_bytes())}


def marked_public():
    return {
        str(header.relative_to(root))
        for root in INCLUDE_PATH
        for top in ("oneflow", "functional")
        for header in (root / top).rglob("*.*h")
        if MARK in header.read_text()
    }


def test_the_reference_lists_exactly_the_headers_that_are_marked_public():
    page = (ROOT / "docs/reference/cpp-api.md").read_text()
    assert set(re.findall(r"^\| `(\S+\.(?:h|cuh))` \|", page, re.MULTILINE)) == marked_public()


def test_the_starter_and_the_example_include_only_public_headers():
    included = library_includes(ROOT / "python/oneflow/_starter", ROOT / "examples/cpp")
    assert included and included <= marked_public()


def test_every_released_path_leads_to_a_header():
    released = library_includes(ROOT / "python/tests/extension/released")
    assert "functional/reduction.h" in released
    for name in released | library_includes(PACKAGE / "_moved"):
        assert any((root / name).is_file() for root in INCLUDE_PATH), name
