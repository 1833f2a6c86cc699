"""Runs the examples in the docs. Those of the op reference are the docstrings' too."""

import doctest
import re
import traceback
from pathlib import Path

import numpy as np
import oneflow as flow
import pytest

from samples import catalog

ROOT = Path(__file__).parents[3]
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if "```pycon" in page.read_text()
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples(page, monkeypatch, tmp_path):
    # CI runs these pages in the environment of ci/peers.
    for package in re.findall(r">>> import (dask|statsmodels|xarray)", page.read_text()):
        pytest.importorskip(package)
    monkeypatch.chdir(tmp_path)
    # Before Python 3.11.7, doctest compares only an exception's last line, which is our note.
    lines_of = traceback.format_exception_only
    monkeypatch.setattr(traceback, "format_exception_only", lambda *a: ["".join(lines_of(*a))])
    text = "\n".join(re.findall(r"```pycon\n(.*?)```", page.read_text(), re.DOTALL))
    test = doctest.DocTestParser().get_doctest(
        text, {"flow": flow, "np": np}, page.name, str(page), 0
    )
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert (failed, attempted > 0) == (0, True)


def test_each_ops_entry_has_its_parameters_its_result_and_an_example():
    for op in catalog():
        if op.name.startswith("_") or op.twin_of:
            continue
        described = {name.value for name, _ in op.doc.parameters}
        assert {p.name for s in op.signatures for p in s.own_parameters} <= described, op.name
        assert op.doc.returns and ">>>" in op.doc.example, op.name
