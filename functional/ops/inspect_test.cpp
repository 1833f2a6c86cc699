#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(InspectTest);

TEST_P(InspectTest, ReportsTheShape) {
  const Tensor x = Iota({2, 3});
  EXPECT_EQ(Dim(x).value(), 2);
  EXPECT_EQ(Ndim(x).value(), 2);
  EXPECT_EQ(Numel(x).value(), 6);
  EXPECT_EQ(Numel(Iota({})).value(), 1);
  EXPECT_EQ(SizeAlong(x, -2).value(), 2);
  EXPECT_EQ(SizeAlong(x, 1).value(), 3);
}

TEST_P(InspectTest, ReportsTheLayoutInMemory) {
  const Tensor x = Iota({2, 3});
  const Tensor transposed = ReverseDims(x).value();
  EXPECT_EQ(AllStrides(transposed).value(), (Strides{1, 3}));
  EXPECT_EQ(StrideAlong(x, -2).value(), 3);
  EXPECT_EQ(StrideAlong(x, 1).value(), 1);
  EXPECT_TRUE(IsRowMajor(x).value());
  EXPECT_FALSE(IsRowMajor(transposed).value());
  EXPECT_EQ(DataAddress(x).value(), reinterpret_cast<intptr_t>(x.data()));
  EXPECT_EQ(DataAddress(Select(x, 0, 1).value()).value() - DataAddress(x).value(), 12);
}

TEST_P(InspectTest, ReportsTheDTypeAndTheDevice) {
  const struct {
    DType dtype;
    int size;
    bool is_float;
    bool is_complex;
  } cases[] = {{DType::kBool, 1, false, false},
               {DType::kInt64, 8, false, false},
               {DType::kBFloat16, 2, true, false},
               {DType::kComplex128, 16, false, true}};
  for (const auto& each : cases) {
    const Tensor x = Make({0}, {}, each.dtype);
    EXPECT_EQ(ElementSize(x).value(), each.size);
    EXPECT_EQ(HasFloatDType(x).value(), each.is_float);
    EXPECT_EQ(HasComplexDType(x).value(), each.is_complex);
    EXPECT_EQ(IsOnCuda(x).value(), device().is_cuda());
  }
}

TEST_P(InspectTest, RejectsADimensionThatTheInputLacks) {
  for (const int dim : {-3, 2}) {
    const Raises error(ErrorKind::kIndex, absl::StrCat("[-2, 1], but got ", dim));
    EXPECT_THAT(SizeAlong(Iota({2, 3}), dim),
                error.From({"WrapDim", "ValueAlong", "SizeAlong"}).Blaming({"dim"}));
    EXPECT_THAT(StrideAlong(Iota({2, 3}), dim),
                error.From({"WrapDim", "ValueAlong", "StrideAlong"}).Blaming({"dim"}));
  }
  const Raises error(ErrorKind::kIndex, "Dimension specified as 0 but tensor has no dimensions");
  EXPECT_THAT(SizeAlong(Iota({}), 0), error.From({"ValueAlong", "SizeAlong"}).Blaming({"dim"}));
  EXPECT_THAT(StrideAlong(Iota({}), 0), error.From({"ValueAlong", "StrideAlong"}).Blaming({"dim"}));
}

TEST_P(InspectTest, ItemReadsTheOnlyElement) {
  EXPECT_EQ(Item(Make({1, 1}, {2.5})).value().As<double>(), 2.5);
  const Scalar integer = Item(Make({}, {-7}, DType::kInt8)).value();
  EXPECT_EQ(integer.As<int64_t>(), -7);
  EXPECT_EQ(integer.default_dtype(), DType::kInt64);
  EXPECT_THAT(Item(Iota({0})), Raises(ErrorKind::kRuntime, "with 0 elements cannot be converted")
                                   .From({"Item"})
                                   .Blaming({"input"}));
  EXPECT_THAT(Item(Iota({2})), Raises(ErrorKind::kRuntime, "with 2 elements cannot be converted")
                                   .From({"Item"})
                                   .Blaming({"input"}));
}

TEST_P(InspectTest, ChannelsLastIsContiguousInItsOwnFormat) {
  const Tensor x = Permute(Iota({2, 3, 4, 5}), {0, 3, 1, 2}).value();
  EXPECT_TRUE(IsContiguousAs(x, "channels_last").value());
  EXPECT_FALSE(IsContiguousAs(x, "contiguous_format").value());
}

}  // namespace
}  // namespace oneflow::functional
