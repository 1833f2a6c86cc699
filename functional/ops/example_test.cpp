#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(ExampleTest);

TEST_P(ExampleTest, GatherReadsFloatsInTheShapeOfTheIndex) {
  const Tensor x = Make({3}, {10, 20, 30}, DType::kInt32);
  EXPECT_THAT(ExampleGather(x, Make({2, 1}, {2, 0}, DType::kInt32)), Gives({2, 1}, {30, 10}));
}

TEST_P(ExampleTest, GatherAssertsOnTheFirstIndexPastEitherEnd) {
  for (const double at : {-1, 3}) {
    const Raises error(ErrorKind::kKernelAssertion, absl::StrCat("at is ", at, ", and size is 3"));
    EXPECT_THAT(ExampleGather(Iota({3}), Make({1}, {at}, DType::kInt64)),
                error.From({"Read", "ExampleGather"}).Blaming({"index"}));
  }
}

}  // namespace
}  // namespace oneflow::functional
