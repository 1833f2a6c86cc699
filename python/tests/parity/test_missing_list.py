"""The list of what we lack is up to date. `ci/peers ci/parity/missing_names.py` renews it."""

import pytest
from oneflow._missing_names import NAMES, PYTORCH_RELEASE

from ci.parity import missing_names

pytestmark = pytest.mark.filterwarnings("ignore")

LISTED = {namespace: names.split() for namespace, names in NAMES.items()}
# The names in the other namespaces depend on how PyTorch was built.
OF_OPS = ["Tensor", "fft", "linalg", "nn", "nn.functional", "optim", "special"]


def test_nothing_that_we_have_is_listed():
    pairs = [(namespace, name) for namespace, names in LISTED.items() for name in names]
    assert not [pair for pair in pairs if missing_names.has_name(*pair)]


def test_the_page_has_the_names_of_the_errors():
    assert list(LISTED) == missing_names.NAMESPACES
    assert missing_names.PAGE.read_text() == missing_names.render_page(LISTED, PYTORCH_RELEASE)


def test_every_op_that_we_lack_is_listed():
    if missing_names.pytorch_release() != PYTORCH_RELEASE:
        pytest.skip("another release of PyTorch has other names")
    missing = missing_names.find_missing()
    for namespace in (f"oneflow.{each}" for each in OF_OPS):
        assert set(missing[namespace]) <= set(LISTED[namespace])
    assert set(missing["oneflow"]) & set(missing["oneflow.Tensor"]) <= set(LISTED["oneflow"])
