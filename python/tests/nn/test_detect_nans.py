"""detect_nans."""

import re
import sys
import threading

import numpy as np
import oneflow as flow
import pytest
from oneflow import nn


class Root(nn.Module):
    def forward(self, x):
        return x.sqrt()


def message_of(call, **options):
    with pytest.raises(FloatingPointError) as caught, flow.detect_nans(**options):
        call()
    return "\n".join([str(caught.value), *getattr(caught.value, "__notes__", [])])


def test_it_names_the_op_the_line_the_element_and_the_inputs(device):
    a, b = (
        flow.tensor([[1.0, 2.0], [3.0, 0.0]], device=device),
        flow.tensor([4.0, 0.0], device=device),
    )
    message, line = message_of(lambda: a / b), sys._getframe().f_lineno
    assert f"test_detect_nans.py:{line}: div made the first NaN, at element [1, 1]" in message
    assert re.search(r"argument 1: 0(\.0)? there.*\n.*argument 2: 0(\.0)? there", message)


def test_a_write_in_place_shows_the_old_value():
    assert re.search(r"log_ made .*\n.*: -2", message_of(flow.tensor([1.0, -2.0]).log_))


def test_a_reduction_shows_its_inputs_range():
    assert "from -inf to inf" in message_of(flow.tensor([flow.inf, 1, -flow.inf]).sum)


def test_the_module_is_named_in_both_passes(x):
    model = nn.Sequential(nn.Identity(), nn.Sequential(Root()))
    assert "in module Sequential.1.0 (Root)" in message_of(lambda: model(-x))
    message = message_of(lambda: (model(x - 1) * 0).sum().backward())
    line = Root.forward.__code__.co_firstlineno + 1
    assert re.search(
        rf"gradient of sqrt in module Sequential.1.0, called at .*:{line}.*\[0\]", message
    )
    assert x.grad is None


def test_overflow_counts_only_if_it_is_asked_for():
    x = flow.tensor([1.0, 100.0], dtype=flow.float16)
    with flow.autograd.detect_anomaly():
        assert x.exp().isinf().any()
    assert "exp made the first infinity, at element [1]" in message_of(x.exp, infinities=True)


def test_an_optimizer_that_makes_a_nan_is_caught(x):
    x.grad = flow.zeros_like(x)
    assert "adam_step_ made" in message_of(flow.optim.Adam([x], eps=0).step)


def test_what_was_given_or_is_finite_passes():
    x = flow.full((4,), 3e38)
    with flow.detect_nans(infinities=True):
        gaps = flow.tensor([1.0, flow.nan])
        assert (gaps * 2 + gaps[1:]).isnan().all()
        assert x.masked_fill(x > 0, -flow.inf).isinf().all() and x.clone().equal(x)
        x[:2] = [flow.nan, 1.0]
        assert flow.empty_like(x).fill_(flow.nan).isnan().all()
        layer = nn.TransformerEncoderLayer(4, 2, 8)
        layer(flow.randn(3, 4), nn.Transformer.generate_square_subsequent_mask(3)).sum().backward()


def test_it_ends_with_its_block_and_stays_in_its_thread():
    results = []
    with flow.autograd.set_detect_anomaly(True):
        thread = threading.Thread(target=lambda: results.append(flow.zeros(1) / 0))
        thread.start()
        thread.join()
        with pytest.raises(FloatingPointError):
            flow.zeros(1) / 0
    assert results[0].isnan() and (flow.zeros(1) / 0).isnan()


def test_an_operand_that_shares_the_targets_memory_keeps_its_old_values():
    x = flow.zeros(2)
    assert "div_ made" in message_of(lambda: x.div_(x[:]))


def test_any_kind_of_number_is_an_input_and_a_saturated_loss_is_finite():
    x = flow.tensor([1.0, 0.0], requires_grad=True)
    with flow.detect_nans(infinities=True):
        assert (x * complex(flow.nan, 0)).isnan().all()
        assert x.masked_fill(x > 0, np.float32("nan")).isnan().any()
        nn.functional.binary_cross_entropy(x, x.detach()).backward()
