"""Values of every kind, among them all that an op could choke on."""

import oneflow as flow

# Arguments are kept as source, so that a report can show them. calls.py has the names they use.
DTYPES = [f"flow.{name}" for name in flow._C._dtypes]
SBPS = ["flow.sbp.broadcast", "flow.sbp.partial_sum", "flow.sbp.split(0)", "flow.sbp.split(1)"]
INTS = [
    "0", "1", "-1", "2", "-2", "3", "4", "5", "-5", "-6", "63", "64", "65", "-65", "256", "2**31-1",
    "-2**31", "2**32+1", "2**40", "2**61", "2**62", "-2**62", "2**63-1", "-2**63+1", "-2**63",
    "2**63", "-2**63-1", "2**64", "10**5000", "np.uint64(2**63)",
]  # fmt: skip
SHAPES = [
    "(4,5)", "(5,4)", "(5,)", "(4,1)", "(1,)", "(2,4,5)", "(0,)", "(0,5)", "(4,0)", "(0,0,0)",
    "(2**40,0)", "(0,2**62)", "(0,2**31,2**31)", "(1,)*64", "(1,)*63", "(1,)*62+(4,5)",
    "(2,)+(1,)*62+(5,)", "(0,)*64",
]  # fmt: skip
# By the names of the generator's kinds.
VALUES = {
    "TENSOR": [
        *(f"reals({shape})" for shape in SHAPES),
        *(f"filled({shape}, 0)" for shape in SHAPES if "," in shape[:-2]),
        *(f"filled({shape}, True)" for shape in SHAPES),
        *(f"filled((4, 5), 1, {dtype})" for dtype in DTYPES),
        *(f"filled((4, 5), {each})" for each in ("-1", "2**63-1", "-2**63", "np.nan", "np.inf")),
        *(f"spread(reals((4, 5)), {sbp})" for sbp in SBPS),
        "reals((4, 5)).cpu()", "reals((5, 4)).T", "reals((4, 5))[::-1]", "reals((5,)).expand(4, 5)",
        "filled((4, 5), 1.0).requires_grad_()", "filled((4, 5), 1.0).requires_grad_() * 2",
        "flow.from_numpy(np.broadcast_to(1.0, (4, 5)))", "same()", "same().detach()",
    ],
    "SCALAR_TENSOR": [
        "reals(())", "filled((), True)", "filled((), 1j)", "filled((), np.nan)",
        "filled((), 1.0).requires_grad_()", "spread(filled((), 1.0), flow.sbp.partial_sum)",
    ],
    "INT_TENSOR": [
        *(f"filled((), {each})" for each in ("0", "1", "2**63-1", "-2**63")),
        "spread(filled((), 1), flow.sbp.broadcast)",
    ],
    "INT_LIST_TENSOR": [
        *(f"filled(({size},), {each})" for size in (0, 1, 4, 65) for each in (0, -1, "2**63-1")),
        "filled((4,), 1, flow.uint8)", "spread(filled((4,), 1), flow.sbp.split(0))",
    ],
    "INT": INTS,
    "FLOAT": [
        "0.0", "-0.0", "0.5", "-1.5", "5e-324", "1e19", "1e308", "-1e308", "np.inf", "-np.inf",
        "np.nan",
    ],
    "BOOL": ["True", "False", "np.True_"],
    "COMPLEX": ["1j", "complex(np.nan, np.inf)"],
    "SEQUENCE": [
        *SHAPES, *(f"[{each}]" for each in INTS), *(f"[{each}, {each}]" for each in INTS),
        *(f"[2, {each}]" for each in INTS), *(f"[{sbp}]" for sbp in SBPS),
        "[]", "[1]*65", "[2]*64", "[-1]*64", "range(64)", "range(2**62)", "range(2**64)", "[None]",
        "[0.5]", "['a']", "[[0], [0, 1]]", "(None,)*63", "(..., ...)", "endless()",
        "(slice(-2**63, 2**63, 2**63-1), slice(None, None, -2**63))",
        "[meddler(0), 1]", "[2, meddler(1, grow=True)]", "[[meddler(0), 1], [1, 0]]",
        "[row(), [1, 0]]", "[[1, 0], row(grow=True)]", "[same(), None]", "[same()]*3",
        "[flow.sbp.broadcast]*2",
    ],
    "STRING": [
        "'cpu'", "'cpu:1'", "'cuda'", "'cuda:99'", "'cuda:-1'", "'sum'", "'avg'", "'max'", "'none'",
        "'trunc'", "'fro'", "'%s%n'", "'é'",
        "''", r"'\0'", r"'\ud800'", "'é'*10**4",
    ],
    "DTYPE": [*DTYPES, "bool", "complex"],
    "DEVICE": ["flow.device('cpu')", "flow.device(device)", "flow.device('cuda:7')"],
    "GENERATOR": ["flow.Generator()", "flow.Generator('cuda:7')"],
    "GROUP": ["group"],
    "PLACEMENT": ["placement", "flow.placement('cpu', [0])"],
    "SBP": [*SBPS, "flow.sbp.split(63)"],
    "NONE": ["None"],
    "INDEX": ["meddler(1)", "meddler(0, grow=True)", "meddler(0.5)", "rebinder()"],
    "INT_ARRAY": ["np.array(1)", "np.array(2**64-1)"],
    "INT_LIST_ARRAY": ["np.arange(2)", "np.arange(0)", "np.array([1], '>i4')"],
    "ARRAY": [
        "np.ones((4, 5))", "np.ones((0, 5))", "np.ones((4, 5), '>f8')", "np.ones(5, np.longdouble)",
        "np.array(['a'])", "np.array([None])", "np.zeros(5, 'i1,f8')['f1']",
    ],
    "OTHER": [
        "object()", "b'1'", "{0}", "{0: 1}", "iter([0])", "...", "len", "np.float32", "flow.Tensor",
        "slice(None, None, 0)", "slice(meddler(0), 0.5)", "np.timedelta64(1, 's')",
    ],
}  # fmt: skip
