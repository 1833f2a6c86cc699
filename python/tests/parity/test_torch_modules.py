"""Each module against PyTorch's: its state's keys, its results, its gradients and its buffers."""

import re

import numpy as np
import oneflow as flow
import pytest
import torch

pytestmark = pytest.mark.filterwarnings("ignore")

ROWS, SIGNAL, IMAGES = "x(6, 4)", "x(3, 4, 7)", "x(3, 4, 7, 6)"
SEQUENCES = "x(5, 3, 4), x(6, 3, 4), x(6, 3, 4)"
ACTIVATIONS = """
    ReLU(True) ReLU6(True) LeakyReLU(0.2,True) ELU(2.0) CELU(-0.5) SELU() GELU() SiLU(True) Mish()
    Sigmoid() LogSigmoid() Tanh() Tanhshrink() Softsign() Softplus(2,1) Hardtanh() Hardsigmoid()
    Hardswish() Hardshrink() Softshrink() Threshold(0.1,2) GLU() Softmax(1) Softmin(0) LogSoftmax(1)
    PReLU(4) Identity() Linear(4,2) LayerNorm(4,bias=False) RMSNorm(4) BatchNorm1d(4,momentum=None)
    Dropout(0) Unflatten(1,(2,2)) Sequential(nn.Linear(4,3),nn.Tanh())
"""
SIGNALS = """
    Conv1d(4,2,4,padding='same',padding_mode='circular') ConvTranspose1d(4,2,3,2,1,1) MaxPool1d(2)
    AvgPool1d(3,2,1) AdaptiveAvgPool1d(3) AdaptiveMaxPool1d(4) InstanceNorm1d(4,affine=True)
    Dropout1d(1) ZeroPad1d(2) ConstantPad1d((1,0),3) ReflectionPad1d(2) ReplicationPad1d((3,-1))
    CircularPad1d(1)
"""
PICTURES = """
    Conv2d(4,6,(3,2),2,1,groups=2) Conv2d(4,4,3,padding=(1,2),groups=4,padding_mode='reflect')
    ConvTranspose2d(4,6,3,2,groups=2,dilation=2) MaxPool2d(3,2,1,ceil_mode=True) Dropout2d(0)
    AvgPool2d(3,2,1,True,False) AdaptiveAvgPool2d((None,4)) AdaptiveMaxPool2d(3) BatchNorm2d(4)
    BatchNorm2d(4,affine=False,track_running_stats=False) InstanceNorm2d(4,track_running_stats=True)
    GroupNorm(2,4) ZeroPad2d(1) ConstantPad2d(1,2) ReflectionPad2d((1,2,3,0)) ReplicationPad2d(2)
    CircularPad2d(2) Upsample(None,1.7) Upsample((3,11),mode='bicubic',align_corners=True) Flatten()
"""
CASES = [
    *((code, ROWS) for code in ACTIVATIONS.split()),
    *((code, SIGNAL) for code in SIGNALS.split()),
    *((code, IMAGES) for code in PICTURES.split()),
    *((f"{name}Norm3d(4)", "x(2, 4, 3, 2, 2)") for name in ("Batch", "Instance")),
    ("ConvTranspose2d(4, 2, 3, 2)", f"{IMAGES}, output_size=(16, 13)"),
    ("Embedding(5, 3, padding_idx=-1)", "labels(5, 2, 6)"),
    *((f"{name}Loss()", f"{ROWS}, {ROWS}") for name in ("L1", "MSE", "SmoothL1", "Huber")),
    ("CosineSimilarity()", f"{ROWS}, {ROWS}"),
    ("KLDivLoss(reduction='batchmean')", f"{ROWS}, {ROWS}.sigmoid()"),
    ("BCELoss(x(4).detach())", f"{ROWS}.sigmoid(), {ROWS}.sigmoid()"),
    ("BCEWithLogitsLoss(pos_weight=x(4).detach())", f"{ROWS}, {ROWS}.sigmoid()"),
    *(
        (f"{name}Loss(x(4).detach().exp(), ignore_index=1)", f"{SIGNAL}, labels(4, 3, 7)")
        for name in ("NLL", "CrossEntropy")
    ),
    (
        "MultiheadAttention(4, 2)",
        f"{SEQUENCES}, key_padding_mask=hidden(3, 6), attn_mask=hidden(6, 5, 6)",
    ),
    (
        "MultiheadAttention(4, 2, add_bias_kv=True, add_zero_attn=True)",
        f"{SEQUENCES}, attn_mask=x(5, 6), average_attn_weights=False",
    ),
    (
        "MultiheadAttention(4, 1, bias=False, kdim=3, vdim=2)",
        "x(5, 4), x(6, 3), x(6, 2), hidden(6), False",
    ),
    (
        "TransformerEncoderLayer(4, 2, 8, 0, 'gelu', batch_first=True, norm_first=True)",
        "x(3, 5, 4), causal(5), is_causal=True",
    ),
    ("TransformerDecoderLayer(4, 2, 8, 0)", "x(5, 4), x(6, 4), causal(5), hidden(5, 6)"),
    (
        "TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 8, 0), 2)",
        "x(5, 3, 4), src_key_padding_mask=hidden(3, 5)",
    ),
    ("TransformerDecoder(nn.TransformerDecoderLayer(4, 2, 8, 0), 2)", "x(5, 3, 4), x(6, 3, 4)"),
    (
        "Transformer(4, 2, 1, 2, 8, 0)",
        "x(6, 3, 4), x(5, 3, 4), tgt_mask=causal(5), tgt_is_causal=True",
    ),
]


def trace(library, code, arguments, device):
    """What two training calls and one in evaluation mode give, by name."""
    rng, leaves, found = np.random.default_rng(0), [], {}

    def x(*shape):
        leaves.append(library.tensor(rng.normal(size=shape), device=device, requires_grad=True))
        return leaves[-1] * 2

    names = {
        "nn": library.nn,
        "x": x,
        "labels": lambda limit, *shape: library.tensor(
            rng.integers(0, limit, shape), device=device
        ),
        "hidden": lambda *shape: library.tensor(
            (rng.random(shape) < 0.3) & (np.arange(shape[-1]) > 0), device=device
        ),
        "causal": lambda size: library.nn.Transformer.generate_square_subsequent_mask(
            size, device, library.float64
        ),
    }
    module = names["module"] = eval(f"nn.{code}", names).to(device, library.float64)
    for parameter in module.parameters():
        parameter.data = x(*parameter.shape).detach()
    for number, is_training in enumerate([True, True, False]):
        module.train(is_training)
        results = eval(f"module({arguments})", names)
        results = [
            y for y in (results if isinstance(results, tuple) else [results]) if y is not None
        ]
        sum((y * x(1, *y.shape)).sum() for y in results).backward()
        found |= {f"result {number}.{place}": y for place, y in enumerate(results)}
    found |= {
        f"input {place}": leaf.grad for place, leaf in enumerate(leaves) if leaf.grad is not None
    }
    found |= {f"gradient of {name}": each.grad for name, each in module.named_parameters()}
    return {
        name: each.detach().cpu().numpy() for name, each in (found | module.state_dict()).items()
    }


@pytest.mark.parametrize("code, arguments", CASES, ids=[code for code, _ in CASES])
def test_a_module_is_pytorchs(code, arguments, device):
    ours, theirs = trace(flow, code, arguments, device), trace(torch, code, arguments, "cpu")
    assert [*ours] == [*theirs]
    for name, expected in theirs.items():
        # PyTorch's hardsigmoid has 1 / 6 in float32.
        np.testing.assert_allclose(ours[name], expected, 1e-7, 1e-9, err_msg=name, strict=True)


def test_every_layer_has_a_case():
    containers = {"Module", "ModuleDict", "ModuleList", "ParameterDict", "ParameterList"}
    assert (
        set(flow.nn.modules.__all__) - {re.match(r"\w+", code)[0] for code, _ in CASES}
        == containers
    )


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    "name", ["silu", "mish", "elu", "selu", "softplus", "logsigmoid", "hardswish"]
)
def test_an_activation_is_accurate_over_its_range(name, dtype, device):
    sizes = np.concatenate([np.geomspace(1e-30, 80, 400), [1e30]])
    values, limits = np.concatenate([-sizes, sizes]).astype(dtype), np.finfo(dtype)
    ours, theirs = (
        flow.tensor(values, device=device, requires_grad=True),
        torch.tensor(values).double().requires_grad_(),
    )
    results = [
        getattr(library.nn.functional, name)(x) for library, x in ((flow, ours), (torch, theirs))
    ]
    for result in results:
        result.sum().backward()
    np.testing.assert_allclose(results[0].numpy(force=True), results[1].detach(), 6 * limits.eps)
    # Where a gradient's terms cancel, its error is relative to 1.
    np.testing.assert_allclose(ours.grad.numpy(force=True), theirs.grad, 0, 16 * limits.eps)
