#include "functional/common/elementwise.h"

#include "functional/assign.yaml.h"
#include "functional/common/checks.h"
#include "functional/common/memory_overlap.h"
#include "functional/common/type_promotion.h"
#include "functional/convert.yaml.h"

namespace oneflow::functional {
namespace {

MapTypes Holding(DType common, Operands operands) {
  MapTypes types = MapTypes::Of(common);
  for (const Operand* const operand : operands) {
    if (const Scalar* const number = operand->number()) {
      if (!number->Fits(types.compute) && common != DType::kUInt64)
        types.compute = WidestLike(common);
    } else if (IsIntegerOrBool(common)) {
      types.compute = PromoteTypes(types.compute, operand->dtype());
    }
  }
  return types;
}

// An op that lacks bool takes it as 0 and 1. One that lacks float32 or complex64 takes it in 64
// bits.
Maybe<const kernels::MapLoop*> FindLoop(const kernels::MapOp& op, MapTypes& types) {
  if (const kernels::MapLoop* const loop = op.find_loop(types.compute)) return loop;
  types.compute =
      types.compute == DType::kBool ? DType::kUInt8 : kernels::ComputeDTypeOf(types.compute);
  if (!IsIntegerOrBool(types.compute)) types.compute = WidestLike(types.compute);
  const kernels::MapLoop* const loop = op.find_loop(types.compute);
  CHECK_NOTNULL_OR_RETURN(loop) << Error::NotImplementedError() << "this op is not defined for "
                                << Given(types.common);
  return loop;
}

// It is laid out like the first operand that has the whole shape.
Maybe<Tensor> NewOutput(Operands operands, DType dtype, Device device) {
  const Tensor* model = nullptr;
  std::optional<Shape> mixed;
  for (const Operand* const operand : operands) {
    const Tensor* const tensor = operand->tensor();
    if (tensor == nullptr || (model != nullptr && tensor->shape() == model->shape())) continue;
    if (model != nullptr || mixed.has_value()) {
      mixed = JUST(BroadcastShapes(model != nullptr ? model->shape() : *mixed, tensor->shape()));
      if (model != nullptr && *mixed == model->shape()) continue;
    }
    model = !mixed.has_value() || *mixed == tensor->shape() ? tensor : nullptr;
  }
  return model != nullptr ? Tensor::EmptyLike(*model, dtype, device)
                          : Tensor::Empty(mixed.value_or(Shape()), dtype, device);
}

Maybe<Tensor> CheckedTarget(const Tensor& target, Operands operands, DType dtype, Device device) {
  CHECK_OR_RETURN(CategoryOf(dtype) <= CategoryOf(target.dtype()))
      << "result type " << dtype << " can't be cast to the desired output type " << target.dtype()
      << About(target) << AboutParameter("input");
  CHECK_OR_RETURN(device == target.device())
      << "Expected all tensors to be on the same device, but got " << Given(target.device())
      << " and " << Given(device);
  for (const Operand* const operand : operands) {
    if (operand->tensor() != nullptr)
      JUST(CheckBroadcastsTo(operand->tensor()->shape(), target.shape()));
  }
  return target;
}

}  // namespace

MapTypes MapTypes::Of(DType common) {
  return {common, IsFloat(common) ? PromoteTypes(common, DType::kFloat32) : common};
}

MapTypes MapTypes::Exact(Operands operands) { return Holding(ResultDType(operands), operands); }

MapTypes MapTypes::Floating(Operands operands) {
  return Holding(FloatingDType(ResultDType(operands)), operands);
}

Maybe<MapTypes> MapTypes::Fitting(Operands operands) {
  const DType common = ResultDType(operands);
  for (const Operand* const operand : operands) {
    if (operand->number() != nullptr) JUST(operand->number()->CheckFits(common));
  }
  return Of(common);
}

Maybe<Tensor> Map(const kernels::MapOp& op, MapTypes types, Operands operands,
                  Destination destination, FaultSink gate) {
  const kernels::MapLoop& loop = *JUST(FindLoop(op, types));
  const DType made = loop.dtypes[0];
  const DType dtype = made == types.compute  ? types.common
                      : made == DType::kBool ? made
                                             : RealDType(types.common);
  const Device device = JUST(CommonDevice(operands));
  const Tensor* const target = destination.target();
  Tensor output = JUST(target != nullptr ? CheckedTarget(*target, operands, dtype, device)
                                         : NewOutput(operands, dtype, device));

  std::array<const Tensor*, kernels::kMaxMapOperands> tensors = {&output};
  std::array<std::optional<Tensor>, kernels::kMaxMapOperands> copies;
  for (size_t k = 1; k <= operands.size(); ++k) {
    tensors[k] = operands[k - 1]->tensor();
    if (tensors[k] == nullptr) {
      const Scalar& number = *operands[k - 1]->number();
      if (number.IsBeyondInt64()) JUST(number.CheckFits(loop.dtypes[k]));
      copies[k] = JUST(Tensor::Empty({}, loop.dtypes[k], Device::Cpu()));
      number.Store(copies[k]->data(), loop.dtypes[k]);
    } else if (target != nullptr && !AreSameElements(*tensors[k], *target)) {
      copies[k] = JUST(ApartFrom(*target, *tensors[k]));
    }
    if (copies[k].has_value()) tensors[k] = &*copies[k];
  }
  JUST(kernels::Map(op, types.compute, {tensors.data(), operands.size() + 1}, gate));
  return output;
}

Maybe<Tensor> MapFloating(const kernels::MapOp& op, const Operand& input, const Operand& other,
                          Destination destination) {
  return Map(op, MapTypes::Floating({&input, &other}), {&input, &other}, destination);
}

Maybe<Tensor> UnaryKeepDType(const kernels::MapOp& op, const Operand& input,
                             Destination destination) {
  return Map(op, MapTypes::Of(input.dtype()), {&input}, destination);
}

Maybe<Tensor> UnaryToFloat(const kernels::MapOp& op, const Operand& input,
                           Destination destination) {
  return Map(op, MapTypes::Floating({&input}), {&input}, destination);
}

Maybe<Tensor> UnaryRounding(const kernels::MapOp& op, const Tensor& input,
                            Destination destination) {
  return IsIntegerOrBool(input.dtype()) ? Unchanged(input, destination)
                                        : UnaryKeepDType(op, input, destination);
}

Maybe<Tensor> KeptFromWrite(const Tensor& input, Destination destination) {
  return destination.target() != nullptr ? functional::Clone(input) : input;
}

Maybe<Tensor> Delivered(const Tensor& result, Destination destination) {
  const Tensor* const target = destination.target();
  if (target == nullptr) return result;
  CHECK_OR_RETURN(target->shape() == result.shape())
      << Named("input") << " must have the result's shape, " << ToString(result.shape())
      << ", but got " << ToString(target->shape());
  return functional::CopyInPlace(*target, result);
}

Maybe<Tensor> Unchanged(const Tensor& input, Destination destination) {
  if (destination.target() != nullptr) return input;
  return functional::Clone(input);
}

}  // namespace oneflow::functional
