"""`FloatTensor` and its kin, for tensors on a GPU."""

from oneflow._tensor.legacy_types import tensor_type

__all__ = [
    "BFloat16Tensor", "BoolTensor", "ByteTensor", "CharTensor", "DoubleTensor", "FloatTensor",
    "HalfTensor", "IntTensor", "LongTensor", "ShortTensor",
]  # fmt: skip

BFloat16Tensor = tensor_type("bfloat16", is_cuda=True)
BoolTensor = tensor_type("bool", is_cuda=True)
ByteTensor = tensor_type("uint8", is_cuda=True)
CharTensor = tensor_type("int8", is_cuda=True)
DoubleTensor = tensor_type("float64", is_cuda=True)
FloatTensor = tensor_type("float32", is_cuda=True)
HalfTensor = tensor_type("float16", is_cuda=True)
IntTensor = tensor_type("int32", is_cuda=True)
LongTensor = tensor_type("int64", is_cuda=True)
ShortTensor = tensor_type("int16", is_cuda=True)
