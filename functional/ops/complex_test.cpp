#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(ComplexTest);

TEST_P(ComplexTest, PartsMakeAComplexNumber) {
  EXPECT_THAT(MakeComplex(Make({2}, {1, 2}), Make({}, {3})),
              Gives({2}, {1, 3, 2, 3}, DType::kComplex64));
  EXPECT_THAT(Polar(Make({}, {2}), Make({}, {0})), Gives({}, {2, 0}, DType::kComplex64));
  EXPECT_THAT(MakeComplex(Make({}, {1}, DType::kInt64), Iota({})),
              Raises(ErrorKind::kRuntime, "float32 or float64"));
}

TEST_P(ComplexTest, PairsAndComplexNumbersAreViewsOfEachOther) {
  const Tensor pairs = Iota({2, 2});
  const Tensor z = ViewAsComplex(pairs).value();
  EXPECT_THAT(z, Gives({2}, {0, 1, 2, 3}, DType::kComplex64));
  EXPECT_EQ(ViewAsReal(z).value().data(), pairs.data());
  EXPECT_THAT(ViewAsComplex(ReverseDims(pairs).value()),
              Raises(ErrorKind::kRuntime, "last stride of 1"));
  EXPECT_THAT(ConjPhysical(z), Gives({2}, {0, -1, 2, -3}, DType::kComplex64));
  EXPECT_TRUE(ResolveConj(z).value().IsSameAs(z));
}

}  // namespace
}  // namespace oneflow::functional
