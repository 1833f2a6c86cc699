#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(ConvertTest);

TEST_P(ConvertTest, EachShorthandGivesItsDType) {
  const Tensor x = Make({2}, {0, 2.5});
  const struct {
    Maybe<Tensor> (*convert)(const Tensor&);
    DType dtype;
    Values values;
  } cases[] = {
      {ToBool, DType::kBool, {0, 1}},
      {ToUInt8, DType::kUInt8, {0, 2}},
      {ToInt8, DType::kInt8, {0, 2}},
      {ToInt16, DType::kInt16, {0, 2}},
      {ToInt32, DType::kInt32, {0, 2}},
      {ToInt64, DType::kInt64, {0, 2}},
      {ToFloat16, DType::kFloat16, {0, 2.5}},
      {ToBFloat16, DType::kBFloat16, {0, 2.5}},
      {ToFloat32, DType::kFloat32, {0, 2.5}},
      {ToFloat64, DType::kFloat64, {0, 2.5}},
      {ToComplex64, DType::kComplex64, {0, 0, 2.5, 0}},
      {ToComplex128, DType::kComplex128, {0, 0, 2.5, 0}},
  };
  for (const auto& each : cases) EXPECT_THAT(each.convert(x), Gives({2}, each.values, each.dtype));
}

TEST_P(ConvertTest, AnIntegerIsTruncatedTowardZero) {
  EXPECT_THAT(ToDType(Make({2}, {-1.75, 1.75}), DType::kInt32), Gives({2}, {-1, 1}, DType::kInt32));
}

TEST_P(ConvertTest, TakesTheDTypeAndTheDeviceOfAnother) {
  const Tensor x = Ones({2}).value();
  const Tensor other = Make({}, {0}, DType::kInt16);
  for (const auto& result : {To(x, device(), DType::kInt16), ToLike(x, other), TypeAs(x, other)}) {
    EXPECT_THAT(result, Gives({2}, {1, 1}, DType::kInt16));
    EXPECT_EQ(result.value().device(), device());
  }
}

TEST_P(ConvertTest, ReturnsTheInputIfNothingChanges) {
  const Tensor x = Iota({2});
  for (const auto& result : {To(x), ToDType(x, DType::kFloat32), ToLike(x, x), Contiguous(x)})
    EXPECT_TRUE(result.value().IsSameAs(x));
}

TEST_P(ConvertTest, ACopyKeepsTheOrderInMemory) {
  const Tensor x = ReverseDims(Iota({2, 2})).value();
  for (const auto& copy :
       {Clone(x), ToDType(x, DType::kFloat32, /*non_blocking=*/false, /*copy=*/true)}) {
    EXPECT_THAT(copy, Gives({2, 2}, {0, 2, 1, 3}));
    EXPECT_EQ(copy.value().strides(), x.strides());
    EXPECT_FALSE(copy.value().SharesStorageWith(x));
  }
}

TEST_P(ConvertTest, ContiguousMakesARowMajorCopy) {
  const Tensor copy = Contiguous(ReverseDims(Iota({2, 2})).value()).value();
  EXPECT_THAT(copy, Gives({2, 2}, {0, 2, 1, 3}));
  EXPECT_TRUE(copy.is_contiguous());
}

TEST_P(ConvertTest, ToCpuBringsTheValuesToTheHost) {
  const Tensor x = ToCpu(Iota({2})).value();
  EXPECT_THAT(x, Gives({2}, {0, 1}));
  EXPECT_TRUE(x.device().is_cpu());
}

TEST_P(ConvertTest, ToCudaNeedsAGpu) {
  const Maybe<Tensor> moved = ToCuda(Iota({2}));
  if (CudaDeviceCount().IsOk()) {
    EXPECT_THAT(moved, Gives({2}, {0, 1}));
    EXPECT_EQ(moved.value().device(), Device::Cuda(0).value());
  } else {
    EXPECT_THAT(moved, Raises(ErrorKind::kRuntime, "CUDA is not available").Blaming({}));
  }
  EXPECT_THAT(ToCuda(Iota({2}), Device::Cpu()),
              Raises(ErrorKind::kRuntime, "must be a CUDA device, but got cpu")
                  .From({"ToCuda"})
                  .Blaming({"device"}));
}

TEST_P(ConvertTest, OnlyHostMemoryOfAMachineWithAGpuIsPinned) {
  const Tensor x = Iota({2});
  EXPECT_FALSE(IsPinned(x).value());
  const Maybe<Tensor> pinned = PinMemory(x);
  if (device().is_cuda()) {
    EXPECT_THAT(pinned, Raises(ErrorKind::kRuntime, "only a tensor on the CPU can be pinned")
                            .From({"PinMemory"})
                            .Blaming({"input"}));
  } else if (CudaDeviceCount().IsOk()) {
    ASSERT_THAT(pinned, Gives({2}, {0, 1}));
    EXPECT_TRUE(IsPinned(pinned.value()).value());
    EXPECT_TRUE(PinMemory(pinned.value()).value().IsSameAs(pinned.value()));
  } else {
    EXPECT_THAT(pinned, Raises(ErrorKind::kRuntime, "CUDA is not available").Blaming({}));
  }
}

TEST_P(ConvertTest, RefusesToCopyMoreBytesThanInt64Holds) {
  const Tensor huge = Expand(Ones({1}).value(), {int64_t{1} << 61}).value();
  const Raises error(ErrorKind::kRuntime, "is too large: its size in bytes");
  EXPECT_THAT(PinMemory(huge), error.From({"PinMemory"}).Blaming({"input"}));
  EXPECT_THAT(Contiguous(huge), error.From({"Allocate", "Contiguous"}).Blaming({"input"}));
  EXPECT_THAT(To(huge, device(), DType::kFloat64),
              error.From({"Allocate", "To"}).Blaming({"input"}));
}

TEST_P(ConvertTest, ChannelsLastMakesTheSecondDimensionTheFastest) {
  const Tensor x = ContiguousAs(Iota({1, 2, 1, 2}), "channels_last").value();
  EXPECT_THAT(x, Gives({1, 2, 1, 2}, {0, 1, 2, 3}));
  EXPECT_EQ(x.strides()[1], 1);
  EXPECT_TRUE(ContiguousAs(x, "channels_last").value().IsSameAs(x));
}

}  // namespace
}  // namespace oneflow::functional
