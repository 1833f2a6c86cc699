"""Valid calls of every op in the YAML. A new op gets one from the types of its parameters."""

import operator
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import oneflow as flow

ROOT = Path(__file__).parents[3]
SHAPE = (4, 5)


@dataclass(frozen=True)
class Array:
    """A tensor to be made. Real ones are apart from each other, from 0 and from whole numbers."""

    shape: tuple
    kind: str = "real"
    limit: int = 0

    def make(self, rng, is_complex=False):
        if self.kind == "index":
            return np.asarray(rng.integers(0, self.limit, self.shape))
        if self.kind == "offsets":
            return np.sort(rng.integers(0, self.limit + 1, self.shape))
        if self.kind == "mask":
            return np.asarray(rng.random(self.shape) < 0.5)
        count = int(np.prod(self.shape))
        sizes = 0.55 + 0.4 * (rng.permutation(count) + rng.uniform(0.2, 0.8, count)) / max(count, 1)
        signs = {"positive": 1, "large": 3}.get(self.kind) or rng.choice([-1, 1], count)
        values = sizes * signs
        if is_complex:
            values = values + 1j * rng.uniform(0.1, 0.5, count)
        values = np.asarray(values.reshape(self.shape))
        if self.kind == "definite":
            values = (values + values.conj().swapaxes(-1, -2)) / 2
        if self.kind in ("regular", "definite"):  # A dominant diagonal, whose elements are apart.
            rows, columns = self.shape[-2:]
            values = values / columns + np.eye(rows, columns) * np.linspace(2, 4, columns)
        return np.sort(values) if self.kind == "sorted" else values


def real(*shape):
    return Array(shape)


def positive(*shape):
    return Array(shape, "positive")


def index(limit, *shape):
    return Array(shape, "index", limit)


def mask(*shape):
    return Array(shape, "mask")


def regular(*shape):
    return Array(shape, "regular")


X, CUBE = real(*SHAPE), real(3, 4, 2)
DEFINITE = Array((5, 5), "definite")
_BY_NAME = {"mask": mask(*SHAPE), "condition": mask(*SHAPE), "index": index(4, *SHAPE)}
_BY_TYPE = {
    "Tensor": X, "Operand": X, "TensorTuple": [X, X], "int32_t": 1, "int64_t": 2, "Scalar": 1.5,
    "double": 1.0, "bool": True, "PerDim<int32_t>": [1], "PerDim<int64_t>": [2, 3],
    "DType": flow.float64,
}  # fmt: skip

_INDICES = [
    1, (slice(None), -1), (..., None, slice(1, None, 2)), slice(None, None, -1), index(4, 6),
    (index(4, 3, 1), index(5, 3)), mask(*SHAPE), (slice(None), mask(5)),
]  # fmt: skip
_SCATTERS = [
    {"index": index(5, *SHAPE)},
    {"dim": 0, "index": index(2, 3, 4)},
    {"input": real(), "dim": 0, "index": index(1), "src": real()},
]
_GROUP_OPS = """
    sum nanmean prod nanprod var nanstd amax nanmin argmax nanargmin logsumexp norm any all count
    count_nonzero
"""
_SQUARES = [{"A": regular(5, 5)}, {"A": regular(2, 3, 3)}]
_RECTANGLES = [{"A": regular(4, 5)}, {"A": regular(2, 4, 3)}]
_IMAGES, _FILTERS, _CHANNELS = real(3, 2, 3, 3), real(3, 2, 2, 2), real(1, 2, 2, 1)
_WINDOWS = {"size": [2, 3], "geometry": [2, 1, 1, 1, 0, 1], "groups": 1}

# By functor: the arguments that differ from the first guess, for each call.
_CALLS = {
    "Add Sub": [{}, {"other": real(5), "alpha": 2}, {"other": 3}],
    "Div": [{}, {"other": real(4, 1)}, {"rounding_mode": "floor"}],
    "Softmax LogSoftmax": [{}, {"dim": -1}, {"dim": 0}],
    "Pow": [
        {"input": positive(*SHAPE)}, {"exponent": 3}, {"input": 2.0}, {"exponent": 0},
        {"input": positive(*SHAPE), "exponent": -0.5},
    ],
    "BitwiseAnd BitwiseOr BitwiseXor ShiftLeft ShiftRight": [
        {"input": index(9, *SHAPE), "other": index(3, 5)}
    ],
    "BitwiseNot": [{"input": index(9, *SHAPE)}],
    "CopyInPlace": [{}, {"src": real(5)}],
    "FillFromTensor": [{"value": real()}],
    "Clamp": [{"min": -0.7, "max": 0.7}, {"min": X, "max": real(5)}, {"max": X}],
    "MaskedFill": [{"value": 2}, {"value": real()}],
    "Gather": [{}, {"dim": 0, "index": index(4, 6, 3)}],
    "IndexSelect": [{"index": index(5, 7)}, {"dim": 0, "index": index(4)}],
    "TakeAlongDim": [{"indices": index(20, 6)}, {"indices": index(5, 1, 3), "dim": 1}],
    "Scatter ScatterAdd": _SCATTERS,
    "IndexAdd": [{"index": index(5, 7), "source": real(4, 7), "alpha": 2}],
    "MaskedSelect": [{}, {"input": real(5)}],
    "BinCount": [{"input": index(4, 9), "weights": real(9)}],
    "GetItem": [{"index": each} for each in _INDICES],
    "SetItem AddItem": [
        *({"index": each, "value": real()} for each in _INDICES),
        {"index": (slice(None), 1), "value": real(4)},
        {"index": index(3, 6), "value": real(6, 5)},
    ],
    "IndexPut": [
        {"indices": [index(3, 6)], "values": real(6, 5), "accumulate": each}
        for each in (False, True)
    ],
    "MatMul": [
        {"input": real(*a), "other": real(*b)}
        for a, b in [
            ((4, 5), (5, 3)), ((5,), (5,)), ((5,), (2, 5, 3)), ((2, 4, 3), (3,)), ((3,), (3, 2)),
            ((3, 4, 2), (2, 3)), ((2, 1, 2, 3), (4, 3, 2)), ((5, 5), (4, 5, 1)),
            ((4, 2, 5), (1, 5, 3)),
        ]
    ],
    "Mm": [{"mat2": real(5, 3)}],
    "Bmm": [{"input": CUBE, "mat2": real(3, 2, 2)}],
    "Dot": [{"input": real(5), "tensor": real(5)}],
    "Cat": [{}, {"tensors": [X, real(0), real(4, 2)], "dim": -1}],
    "Acosh": [{"input": Array(SHAPE, "large")}],
    "XLogY": [{"other": positive(*SHAPE)}],
    "Gcd Lcm": [{"input": index(30, *SHAPE), "other": index(30, 5)}],
    "Lerp": [{}, {"weight": 0.25}],
    "AddCMul AddCDiv": [{"value": 3}],
    "SwapAxes": [{"axis0": 0}],
    "Unflatten": [{"dim": 0, "sizes": [2, -1]}],
    "AtLeast1d AtLeast2d AtLeast3d": [{}, {"input": real()}],
    "BroadcastTensors": [{"tensors": [X, real(5)]}],
    "MeshGrid": [{"tensors": [real(4), real(5)], "indexing": "xy"}],
    "DSplitInto DSplitAt": [{"input": CUBE}],
    "SplitWithSizes": [{"dim": 1}],
    "Unfold": [{"size": 3, "step": 2}],
    "SumToSize": [{"size": [1, 5]}],
    "ContiguousAs IsContiguousAs": [{"input": real(2, 3, 2, 2), "memory_format": "channels_last"}],
    "Tile": [{"dims": [2]}],
    "Roll": [{"shifts": [3]}, {"shifts": [-1, 7], "dims": [0, 1]}],
    "RepeatEvenly": [{}, {"dim": 0}],
    "RepeatIndices": [{"repeats": index(3, 4)}],
    "RepeatEach": [{"repeats": index(3, 4), "dim": 0}],
    "DiagEmbed": [{"input": real(4, 3), "offset": 1}],
    "DiagFlat": [{"input": real(5)}],
    "IndexFill": [{"index": index(5, 2), "value": value} for value in (2, real())],
    "IndexCopy": [{"index": index(5, 1), "source": real(4, 1)}],
    "SelectScatter": [{"src": real(4), "index": 2}],
    "SliceScatter": [{"src": real(2, 5), "end": 3, "step": 2}],
    "DiagonalScatter": [{"input": real(5, 5), "src": real(5)}],
    "Diff": [{}, {"n": 2, "dim": 0, "prepend": real(1, 5)}],
    "Outer": [{"input": real(4), "vec2": real(5)}],
    "Inner": [{"other": real(3, 5)}],
    "Mv": [{"vec": real(5)}],
    "VDot": [{"input": real(20), "other": real(20)}],
    "AddMm": [{"mat2": real(5, 5), "beta": 2, "alpha": 3}],
    "AddMv": [{"input": real(4), "vec": real(5)}],
    "BAddBmm": [{"input": real(4, 2, 3), "batch1": real(4, 2, 5), "batch2": real(4, 5, 3)}],
    "Kron": [{"other": real(2, 2)}],
    "Einsum": [
        {"equation": "ij,kj->ki", "operands": [X, real(3, 5)]},
        {"equation": "...j,jk,kk", "operands": [X, real(5, 3), real(3, 3)]},
    ],
    "LogGamma Digamma": [{"input": Array(SHAPE, "large")}, {}],
    "MultiLogGamma": [{"input": Array(SHAPE, "large")}],
    "FloatPower": [{"input": positive(*SHAPE)}],
    "Ndtri Entr": [{"input": positive(*SHAPE)}],
    "Logit": [{"input": positive(*SHAPE)}, {"eps": 0.2}],
    "ViewAsReal": [{"input": Array(SHAPE, "complex")}],
    "ViewAsComplex": [{"input": real(4, 5, 2)}],
    "SearchSorted": [{"sorted_sequence": real(1)}, {"sorted_sequence": real(4, 1), "right": True}],
    "Bucketize": [{"boundaries": real(1)}],
    "DistinctSlices": [{"dim": None, "consecutive": False}, {"dim": 0, "consecutive": False}, {}],
    "AsStrided AsStridedCopy": [{"stride": [5, 2]}, {"stride": [1, 1], "storage_offset": 3}],
    "Restride": [{"input": real(20), "input_stride": [1]}],
    "AsStridedScatter": [{"src": real(2, 3), "stride": [5, 2]}],
    "ExpandCopy": [{"input": real(4, 1), "size": [2, -1, 3]}],
    "PermuteCopy": [{"dims": [1, 0]}],
    "ReshapeCopy": [{"size": [2, -1]}],
    "SplitWithSizesCopy": [{"dim": 1}],
    "PutFlat": [{"index": index(20, 3), "source": real(3), "accumulate": True}],
    "Filled": [{"value": 2}, {"value": real()}],
    "ConstantPad": [{"pad": [1, -2, 0, 3], "value": 1}],
    "CartesianProd": [{"tensors": [real(4), real(5)]}],
    "Combinations": [{"input": real(5), "r": 3}, {"input": real(4), "with_replacement": True}],
    "UnravelIndex": [{"indices": index(6, *SHAPE)}],
    "AddBmm": [{"input": real(4, 3), "batch1": real(2, 4, 5), "batch2": real(2, 5, 3)}],
    "AddR": [{"vec1": real(4), "vec2": real(5), "beta": 2}],
    "TensorDot": [{"a": CUBE, "b": real(2, 5, 3), "dims_a": [2, 0], "dims_b": [0, 2]}],
    "Cross VectorCross": [{"input": real(4, 3), "other": real(4, 3)}],
    "Slopes": [{"spacing": 2}, {"spacing": real(5), "edge_order": 1}],
    "Renorm": [{"p": 2, "maxnorm": 1.5}],
    "ScatterCombining ScatterCombiningValue": [{"reduce": "add"}, {"reduce": "multiply"}],
    "Median NanMedian KthValue Mode": [{"dim": 0}, {"dim": -1, "keepdim": True}],
    "Quantile NanQuantile": [
        {"q": 0.3},
        {"q": positive(3), "dim": 0},
        {"q": 0.6, "dim": 1, "keepdim": True, "interpolation": "nearest"},
    ],
    "RankedValues RankedPositions": [{"ranks": index(5, 4, 2)}],
    "HistC": [{"bins": 3}, {"min": -0.75, "max": 1.0}],
    "HistogramOfRange": [{"low": None, "high": None, "weight": None}, {"low": 0.0, "weight": X}],
    "HistogramAtEdges": [{"bins": Array((3,), "sorted"), "weight": X, "density": False}],
    "Cov": [{}, {"fweights": Array((5,), "offsets", 9), "aweights": positive(5)}],
    "CDist": [{"p": 1.5, "x2": real(3, 5)}, {}, {"x2": real(2, 27, 5)}],
    "GroupReduce": [
        {"input": real(4, 12), "labels": index(2, 12), "op": op} for op in _GROUP_OPS.split()
    ] + [{"labels": index(3, 4), "op": "nansum", "dim": 0, "num_groups": 4}],
    "ReduceGroups": [{"labels": index(3, *SHAPE), "op": "nansum"}],
    "ScatterReduce": [
        {"index": index(5, *SHAPE), "reduce": each} for each in ("sum", "prod", "mean", "amax")
    ] + [
        {"dim": 0, "index": index(2, 3, 4), "reduce": each, "include_self": False}
        for each in ("mean", "amin")
    ],
    "IndexReduce": [{"index": index(5, 5), "reduce": each} for each in ("mean", "amin")],
    "SegmentReduce": [
        {"reduce": "sum", "offsets": Array((4,), "offsets", 4)},
        {"reduce": "max", "offsets": Array((4, 3), "offsets", 5), "axis": 1, "initial": 0.1},
    ],
    "ReduceSegments": [{"offsets": Array((4, 3), "offsets", 5), "op": "sum"}],
    "MovingReduce": [
        {"window": 3, "op": op, "min_count": 1, "center": op in ("mean", "amin"), "correction": 0.0}
        for op in ("sum", "mean", "var", "std", "amax", "amin", "count")
    ],
    "Svd": [{"A": regular(5, 5)}, *(each | {"full_matrices": False} for each in _RECTANGLES)],
    "SingularValues Qr QrFactors PInv MatrixRank NamedMatrixNorm Cond": [
        each | {"complete": False} for each in _RECTANGLES
    ],
    "PInvWithCutoff MatrixRankWithCutoff": [{"A": regular(4, 5), "rcond": 1e-5, "tol": 1e-5}],
    "OlderSvd PInverse": [{"input": regular(4, 5)}],
    "Eigh HermitianEigenvalues Cholesky": [
        {"A": DEFINITE}, {"A": Array((2, 3, 3), "definite"), "UPLO": "U", "upper": True}
    ],
    "Eig Eigenvalues Inv Det SLogDet": _SQUARES,
    "Inverse DetOf SLogDetOf LogDet CholeskyInverse MatrixPowerOf": [{"input": regular(5, 5)}],
    "MatrixPower": [{"A": regular(5, 5), "n": n} for n in (0, 3, -2)],
    "Solve": [{"A": regular(5, 5), "B": b} for b in (real(5), real(2, 5, 3))]
    + [{"A": regular(2, 3, 3), "B": real(4, 3), "left": False}],
    "SolveMatrices": [{"A": regular(5, 5), "B": real(5, 3)}],
    "SolveTriangular": [
        {"A": regular(5, 5), "B": real(5, 3)},
        {"A": regular(5, 5), "upper": False, "left": False, "unitriangular": True},
    ],
    "CholeskySolve": [{"input": real(5, 3), "input2": regular(5, 5)}],
    "LeastSquares": [{"A": regular(2, 4, 3), "B": real(4, 2)}],
    "LstSq": [{"A": regular(4, 3), "B": real(4, 2), "driver": "gelsd"}],
    "MatrixNorm VectorOrMatrixNorm": [{"A": regular(4, 5), "ord": o} for o in (1, -2, np.inf)],
    "NamedVectorOrMatrixNorm NamedCond": [{"A": regular(5, 5), "ord": "nuc", "p": "fro"}],
    "Repeat": [{}, {"repeats": [2, 1, 2]}],
    "Diag": [{"diagonal": 1}, {"input": real(4), "diagonal": -1}],
    "Diagonal": [{}, {"input": CUBE, "offset": 1, "dim1": 2, "dim2": 0}],
    "SplitBySizes": [{"dim": 1}],
    "SplitByNamedSizes": [{"dim": 1}],
    "HSplitInto": [{"input": real(3, 4)}],
    "Norm": [{"p": p, "dim": 1} for p in (None, 0, 1, 3, 0.5, -1, np.inf, -np.inf)],
    "NamedNorm": [{"p": "fro"}],
    "Reshape": [
        {"shape": [2, -1]}, {"input": real(6, 4), "shape": [3, 2, 4]}, {"shape": [4, 5, 1]}
    ],
    "View": [{"size": [2, -1]}, {"input": real(6, 2), "size": [12]}],
    "ViewAsDType": [{"dtype": flow.int64}, {"dtype": flow.int32}],
    "Permute": [{"input": CUBE, "dims": [2, 0, 1]}],
    "Transpose": [{"dim0": 0}],
    "Expand BroadcastTo": [{"input": real(4, 1), "size": [2, -1, 3]}],
    "Squeeze": [{"input": real(1, 3, 1)}, {"input": real(3, 1, 4), "dim": [0, 1]}],
    "Narrow": [{"start": -3}],
    "Select": [{"index": 2}],
    "MoveDim": [{"input": CUBE, "destination": [0]}],
    "ImaginaryPart": [{"input": Array(SHAPE, "complex")}],
    "Item": [{"input": real(1)}],
    "Backward": [{"gradient": X}],
    "BackwardToOne": [{"gradient": X, "inputs": X}],
    "BackwardFrom": [{"tensors": [real()], "grad_tensors": [real()]}],
    "Gradients": [{"outputs": [real()], "inputs": [X], "grad_outputs": [real()]}],
    "SetGrad": [{"grad": X}],
    "ImplicitGradient": [{"output": real()}],
    "RandintLikeFromZero": [{"high": 1}],
    "RandintLike": [{"high": 3}],
    "NormalInPlace": [{"std": 0}],
    "UniformInPlace": [{"a": 1}],
    "NormalOfTensors NormalOfDeviations": [{"std": positive(5)}],
    "Bernoulli": [{"input": positive(*SHAPE)}],
    "BernoulliOfTensorInPlace": [{"p": positive(5)}],
    "Multinomial": [{"input": positive(*SHAPE)}, {"input": positive(5), "replacement": True}],
    "GeometricInPlace": [{"p": 0.5}],
    "RandomBetweenInPlace": [{"to": 9}],
    "Linear": [{"weight": real(3, 5), "bias": real(3)}, {"input": CUBE, "weight": real(3, 2)}],
    "Embedding": [{"input": index(4, 3, 2)}],
    "Gelu": [{}, {"approximate": "tanh"}],
    "LayerNorm": [
        {"normalized_shape": [5], "weight": real(5), "bias": real(5)},
        {"input": CUBE, "normalized_shape": [4, 2]},
    ],
    "RmsNorm": [{"normalized_shape": [5], "weight": real(5), "eps": 1e-5}],
    "Softplus": [{"beta": 2.0, "threshold": 1.5}],
    "HardTanh": [{"min_val": -0.75, "max_val": 0.75}],
    "Huber": [{"delta": 0.75}],
    "BatchNorm": [
        {"running_mean": None, "running_var": None, "weight": real(5), "training": True},
        {"running_mean": real(5), "running_var": positive(5), "bias": real(5)},
    ],
    "InstanceNorm": [{"input": real(2, 3, 4), "bias": real(3)}],
    "GroupNorm": [{"input": CUBE, "weight": real(4), "bias": real(4)}],
    "ChannelNorm": [
        {"input": real(3, 2, 2, 2), "weight": _CHANNELS, "bias": _CHANNELS, "pools_batch": each}
        for each in (False, True)
    ],
    "ChannelAffine": [
        {"input": real(3, 2, 2, 2), "center": _CHANNELS, "scale": _CHANNELS, "shift": _CHANNELS}
    ],
    "Conv1d": [{"input": real(3, 2, 5), "weight": real(2, 1, 2), "groups": 2, "stride": [2]}],
    "Conv1dByKeyword Conv1dByPosition": [
        {"weight": real(1, 4, 2), "bias": None, "stride": [1], "padding": "same"}
    ],
    "ConvTranspose1d": [{"weight": real(4, 2, 2), "bias": real(2), "stride": [2], "padding": [1]}],
    "Conv2d": [{"input": _IMAGES, "weight": _FILTERS, "bias": real(3), "padding": [1, 0]}],
    "Conv2dByKeyword Conv2dByPosition": [
        {"input": _IMAGES, "weight": _FILTERS, "bias": None, "stride": [1], "padding": "valid"}
    ],
    "ConvTranspose2d": [{"input": _IMAGES, "weight": real(2, 1, 2, 2), "dilation": [2]}],
    "Convolution": [{"input": _IMAGES, "weight": _FILTERS, **_WINDOWS}],
    "ConvolutionToInput": [{"output": real(3, 3, 2, 2), "weight": _FILTERS, **_WINDOWS}],
    "ConvolutionToWeight": [{"input": _IMAGES, "output": real(3, 2, 2, 2), **_WINDOWS}],
    "MaxPool": [{"input": _IMAGES, "taps": taps, **_WINDOWS} for taps in ([2, 2], [0, 0])],
    "PadAlong": [
        {"before": 1, "after": 1, "mode": mode, "transposed": mode == "replicate"}
        for mode in ("reflect", "replicate", "circular")
    ],
    "Resample": [
        {"size": 3, "filter": name, "window": [2, 2, 1], "step": 1.5, "transposed": name == "cubic"}
        for name in ("mean", "cubic", "linear_antialiased")
    ],
    "ScaledDotProductAttention": [
        {"query": _IMAGES, "key": real(1, 4, 3), "value": real(4, 2), "attn_mask": mask(3, 4)},
        {"query": CUBE, "key": CUBE, "value": CUBE, "is_causal": True, "dropout_p": 0.25},
    ],
    "Attention": [
        {"query": _IMAGES, "key": key, "value": key, "mask": added, "is_causal": added is None}
        for key, added in [(real(3, 1, 2, 3), None), (_IMAGES, real(3, 2, 1, 3))]
    ],
    "RowCrossEntropy": [
        {"target": index(5, 4, 1), "weight": None, "smoothing": 0.0},
        {"target": index(5, 4, 1), "weight": None, "smoothing": 0.2},
    ],
    "OneHot": [{"tensor": index(4, 5)}],
    "CrossEntropy": [
        {"target": index(5, 4)},
        {"target": index(3, 4), "weight": positive(5), "ignore_index": 0, "label_smoothing": 0.2},
        {"input": CUBE, "target": index(4, 3, 2), "reduction": "none"},
        {"target": positive(*SHAPE), "weight": positive(5), "label_smoothing": 0.1},
    ],
}  # fmt: skip
_CALLS_BY_FUNCTOR = {name: calls for names, calls in _CALLS.items() for name in names.split()}


def _is_finite_below_zero(op):
    function = operator.attrgetter(op.prefix + (op.twin_of or op.name))(flow)
    return bool(function(flow.tensor([-0.95, -0.55])).isfinite().all())


def _variants(op, signature):
    functor = signature.functor
    if calls := _CALLS_BY_FUNCTOR.get(functor) or _CALLS_BY_FUNCTOR.get(
        functor.removesuffix("InPlace")
    ):
        return calls
    if op.unary and not _is_finite_below_zero(op):
        return [{"input": positive(*SHAPE)}]
    if {"dim", "keepdim"} <= {p.name for p in signature.parameters}:
        return [
            {"dim": None},
            {"dim": 0},
            {"dim": -1, "keepdim": True},
            {"input": CUBE, "x": CUBE, "dim": [0, 2]},
        ]
    return [{}]


def map_arrays(function, value):
    """`value`, with `function` of each Array in its place."""
    if isinstance(value, dict):
        return {name: map_arrays(function, item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map_arrays(function, item) for item in value)
    return function(value) if isinstance(value, Array) else value


@dataclass(frozen=True)
class Sample:
    op: object
    signature: object
    number: int
    arguments: dict

    def __str__(self):
        return f"{self.signature.functor}-{self.number}"

    def arrays(self, is_complex=False):
        rng, arrays = np.random.default_rng(zlib.crc32(str(self).encode())), []
        map_arrays(
            lambda array: arrays.append(array.make(rng, is_complex or array.kind == "complex")),
            self.arguments,
        )
        return arrays

    def function(self):
        op = self.op
        if op.attribute:
            return lambda x: getattr(x, op.name)
        if not op.function:
            return getattr(flow.Tensor, op.name)
        return operator.attrgetter(op.prefix + op.name)(flow if op.module else flow._C)

    def bind(self, tensors):
        """The positional arguments and the keywords, with `tensors` for the arrays."""
        tensors = iter(tensors)
        keywords = map_arrays(lambda _: next(tensors), self.arguments)
        positional = []
        for parameter in self.signature.positional:
            if parameter.name not in keywords:
                break
            positional.append(keywords.pop(parameter.name))
        return positional, keywords

    def call(self, tensors):
        """The results, as a tuple. An op that writes does so to a copy, and gives that."""
        positional, keywords = self.bind(tensors)
        if self.signature.is_random:
            keywords["generator"] = flow.Generator()
        if self.op.mutates:
            positional[0] = positional[0].clone()
        result = self.function()(*positional, **keywords)
        if self.op.mutates:
            return (positional[0],)
        return tuple(result) if isinstance(result, tuple) else (result,)


def catalog():
    sys.path.insert(0, str(ROOT))
    try:
        from functional.codegen.catalog import load_catalog
    finally:
        sys.path.pop(0)
    return [op for family in load_catalog(ROOT.glob("yaml/*.yaml")) for op in family.ops]


def samples_of(op, signature):
    for number, given in enumerate(_variants(op, signature)):
        arguments = {}
        for p in signature.parameters:
            if p.name in given:
                arguments[p.name] = given[p.name]
            elif p.default is None:
                arguments[p.name] = _BY_NAME.get(p.name) or _BY_TYPE[p.type.holder]
        if not op.mutates or isinstance(arguments[op.mutates], Array):
            yield Sample(op, signature, number, arguments)


def samples():
    """For the ops that take tensors, except the optimizers' and those that move them elsewhere."""
    return [
        sample
        for op in catalog()
        for signature in op.signatures
        if any(p.holds_tensors for p in signature.parameters)
        and signature.sbp != "refused"
        and not op.binding
        and op.location.file.stem not in ("global", "optimizers")
        and signature.functor not in ("ToCuda", "ToCpu", "CudaUseOnAnyStream")
        for sample in samples_of(op, signature)
    ]
