"""The types that a signature may use, and the Python values that each takes."""

import enum
import re
from dataclasses import dataclass


class Kind(enum.Flag):
    """What a Python argument is, for choosing an overload. Each value is of exactly one kind."""

    TENSOR = enum.auto()
    SCALAR_TENSOR = enum.auto()  # 0-d, and not of integers.
    INT_TENSOR = enum.auto()  # 0-d.
    INT_LIST_TENSOR = enum.auto()  # 1-D.
    INT = enum.auto()
    FLOAT = enum.auto()
    BOOL = enum.auto()
    COMPLEX = enum.auto()
    SEQUENCE = enum.auto()
    STRING = enum.auto()
    DTYPE = enum.auto()
    DEVICE = enum.auto()
    GENERATOR = enum.auto()
    GROUP = enum.auto()
    PLACEMENT = enum.auto()
    SBP = enum.auto()
    NONE = enum.auto()
    INDEX = enum.auto()  # Has __index__.
    INT_ARRAY = enum.auto()  # 0-d.
    INT_LIST_ARRAY = enum.auto()  # 1-D.
    ARRAY = enum.auto()  # Any other of NumPy's.
    OTHER = enum.auto()


NO_KIND = Kind(0)
TENSORS = Kind.TENSOR | Kind.SCALAR_TENSOR | Kind.INT_TENSOR | Kind.INT_LIST_TENSOR
ARRAYS = Kind.ARRAY | Kind.INT_ARRAY | Kind.INT_LIST_ARRAY
NUMBERS = Kind.BOOL | Kind.INT | Kind.FLOAT | Kind.COMPLEX
LIKE_INT = Kind.INDEX | Kind.INT_TENSOR | Kind.INT_ARRAY
LIKE_LIST = Kind.INT_LIST_TENSOR | Kind.INT_LIST_ARRAY

EXAMPLES = {
    Kind.TENSOR: "tensor([[1.0]])",
    Kind.SCALAR_TENSOR: "tensor(1.0)",
    Kind.INT_TENSOR: "tensor(1)",
    Kind.INT_LIST_TENSOR: "tensor([1])",
    Kind.INT: "1",
    Kind.FLOAT: "1.0",
    Kind.BOOL: "True",
    Kind.COMPLEX: "1j",
    Kind.SEQUENCE: "[1]",
    Kind.STRING: "'cpu'",
    Kind.DTYPE: "float32",
    Kind.DEVICE: "device('cpu')",
    Kind.GENERATOR: "Generator()",
    Kind.GROUP: "new_group([0])",
    Kind.PLACEMENT: "placement('cpu', [0])",
    Kind.SBP: "sbp.broadcast",
    Kind.NONE: "None",
    Kind.INDEX: "<object with __index__>",
    Kind.INT_ARRAY: "array(1)",
    Kind.INT_LIST_ARRAY: "array([1])",
    Kind.ARRAY: "array([1.0])",
    Kind.OTHER: "object()",
}

_INTEGER = r"-?(0|[1-9][0-9]*)"
_NUMBER = rf"{_INTEGER}(\.[0-9]+)?(e[-+]?[0-9]+)?"
_LIST = rf"\[({_INTEGER}(, ?{_INTEGER})*)?\]"


@dataclass(frozen=True)
class Type:
    """A parameter's type. `cpp` is what a functor takes, and `holder` what the binding keeps."""

    cpp: str
    holder: str
    annotation: str
    expected: str
    exact: Kind
    converted: Kind = NO_KIND
    default_pattern: str | None = None
    bits: int | None = None  # Of the integers in a default.
    optional_cpp: str | None = None

    def takes_default(self, text: str) -> bool:
        if self.default_pattern is None or not re.fullmatch(self.default_pattern, text):
            return False
        if self.bits is None or re.search("[.e]", text):
            return True
        return all(abs(int(digits)) < 2 ** (self.bits - 1) for digits in re.findall("[0-9]+", text))


def _integer(bits: int) -> Type:
    name = f"int{bits}_t"
    return Type(name, name, "SupportsIndex", "an int", Kind.INT, LIKE_INT, _INTEGER, bits)


def _list(bits: int, *, or_one: bool) -> Type:
    return Type(
        cpp=f"Int{bits}List",
        holder=f"PerDim<int{bits}_t>",
        annotation="SupportsIndex | _Ints" if or_one else "_Ints",
        expected="an int or a sequence of ints" if or_one else "a sequence of ints",
        exact=Kind.SEQUENCE | (Kind.INT if or_one else NO_KIND),
        converted=LIKE_LIST | (LIKE_INT if or_one else NO_KIND),
        default_pattern=f"{_LIST}|{_INTEGER}" if or_one else _LIST,
        bits=bits,
        optional_cpp="OptionalInt32List" if bits == 32 else None,
    )


TYPES = {
    "Tensor": Type(
        "const Tensor&",
        "Tensor",
        "Tensor",
        "a Tensor",
        TENSORS,
        optional_cpp="const std::optional<Tensor>&",
    ),
    "Operand": Type(
        "const Operand&",
        "Operand",
        "_Operand",
        "a Tensor or a number",
        TENSORS | NUMBERS,
        ARRAYS,
        optional_cpp="const std::optional<Operand>&",
    ),
    "TensorTuple": Type(
        "TensorSpan", "TensorTuple", "Sequence[Tensor]", "a list or tuple of Tensors", Kind.SEQUENCE
    ),
    "TensorIndex": Type("const TensorIndex&", "TensorIndex", "Any", "an index", ~NO_KIND),
    "Bool": Type("bool", "bool", "builtins.bool", "a bool", Kind.BOOL, NO_KIND, "True|False"),
    "Int32": _integer(32),
    "Int64": _integer(64),
    "Seed": Type("uint64_t", "uint64_t", "SupportsIndex", "an int", Kind.INT, LIKE_INT),
    "Double": Type(
        "double",
        "double",
        "builtins.float",
        "a float",
        Kind.INT | Kind.FLOAT,
        LIKE_INT | Kind.SCALAR_TENSOR,
        _NUMBER,
        64,
    ),
    "Scalar": Type(
        "Scalar",
        "Scalar",
        "builtins.complex",
        "a number",
        NUMBERS,
        LIKE_INT | Kind.SCALAR_TENSOR,
        _NUMBER,
        64,
    ),
    "Int32List": _list(32, or_one=False),
    "Int32List[1]": _list(32, or_one=True),
    "Shape": _list(64, or_one=False),
    "Shape[1]": _list(64, or_one=True),
    "String": Type(
        "std::string_view", "std::string_view", "str", "a str", Kind.STRING, NO_KIND, r"'\w*'"
    ),
    "DataType": Type(
        "DType", "DType", "_DType | builtins.type", "a dtype such as flow.float32", Kind.DTYPE
    ),
    "Device": Type(
        "Device",
        "Device",
        "_Device | str | builtins.int",
        "a device",
        Kind.DEVICE | Kind.STRING | Kind.INT,
    ),
    "Generator": Type(
        "const Generator&",
        "Generator",
        "_Generator",
        "a flow.Generator",
        Kind.GENERATOR,
        optional_cpp="const std::optional<Generator>&",
    ),
    "Group": Type("comm::Group", "comm::Group", "_Group", "a group from new_group", Kind.GROUP),
    "Placement": Type("Placement", "Placement", "_Placement", "a flow.placement", Kind.PLACEMENT),
    "Sbp": Type(
        "Sbp",
        "Sbp",
        "_Sbp | Sequence[_Sbp]",
        "an sbp such as flow.sbp.broadcast",
        Kind.SBP | Kind.SEQUENCE,
    ),
    "Object": Type("PyObject*", "PyObject*", "Any", "an object", ~NO_KIND),
}


@dataclass(frozen=True)
class ResultType:
    cpp: str
    annotation: str


RESULT_TYPES = {
    "Void": ResultType("void", "None"),
    "Tensor": ResultType("Tensor", "Tensor"),
    "TensorTuple": ResultType("TensorTuple", "tuple[Tensor, ...]"),
    "Bool": ResultType("bool", "builtins.bool"),
    "Int64": ResultType("int64_t", "builtins.int"),
    "Scalar": ResultType("Scalar", "Any"),
    "Int64List": ResultType("PerDim<int64_t>", "tuple[builtins.int, ...]"),
    "String": ResultType("std::string", "str"),
    "StringList": ResultType("std::vector<std::string>", "tuple[str, ...]"),
    "Group": ResultType("comm::Group", "_Group"),
    "Work": ResultType("comm::Work", "_Work"),
    "OptionalWork": ResultType("std::optional<comm::Work>", "_Work | None"),
    "OptionalTensor": ResultType("std::optional<Tensor>", "Tensor | None"),
    "OptionalTensors": ResultType("OptionalTensors", "tuple[Tensor | None, ...]"),
    "Placement": ResultType("Placement", "_Placement"),
    "Sbp": ResultType("Sbp", "_Sbp"),
    "SbpTuple": ResultType("std::vector<Sbp>", "tuple[_Sbp, ...]"),
    "Object": ResultType("PyRef", "Any"),
}
