#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(ConvolutionTest);

TEST_P(ConvolutionTest, PaddingIsANumberOrAName) {
  const Tensor x = Make({1, 3}, {1, 2, 4});
  const Tensor w = Make({1, 1, 2}, {-1, 1});
  EXPECT_THAT(Conv1d(x, w, {}, {2}, {1}), Gives({1, 2}, {1, 2}));
  EXPECT_THAT(Conv1dByKeyword(x, w, {}, {1}, "same"), Gives({1, 3}, {1, 2, -4}));
  EXPECT_THAT(Conv1dByPosition(x, w, {}, {2}, "same"),
              Raises(ErrorKind::kRuntime, "of 1").Blaming({"stride"}));
  EXPECT_THAT(ConvTranspose1d(x, w), Gives({1, 4}, {-1, -1, -2, 4}));
}

TEST_P(ConvolutionTest, ChannelsAreSummed) {
  const Tensor x = Iota({2, 1, 2});
  const Tensor w = Make({1, 2, 1, 1}, {1, 10});
  EXPECT_THAT(Conv2d(x, w, Make({1}, {100})), Gives({1, 1, 2}, {120, 131}));
  EXPECT_THAT(Conv2dByKeyword(x, w, {}, {1}, "valid"), Gives({1, 1, 2}, {20, 31}));
  EXPECT_THAT(Conv2dByPosition(x, w, {}, {1}, "full"), Raises(ErrorKind::kRuntime, "'full'"));
  EXPECT_THAT(ConvTranspose2d(Iota({1, 1, 2}), w), Gives({2, 1, 2}, {0, 1, 0, 10}));
  EXPECT_THAT(Conv2d(x, Iota({1, 2, 1, 3})), Raises(ErrorKind::kRuntime, "spans 3"));
}

TEST_P(ConvolutionTest, EachPartFollowsFromTheOtherTwo) {
  const Tensor x = Make({1, 1, 1, 3}, {1, 2, 4});
  const Tensor w = Make({2, 1, 1, 2}, {-1, 1, 1, 0});
  const Tensor y = Make({1, 2, 1, 2}, {1, 2, 1, 2});
  const Shape steps = {1, 0, 1, 1, 0, 1};
  EXPECT_THAT(Convolution(x, w, {1, 2}, steps, 1), Gives({1, 2, 1, 2}, {1, 2, 1, 2}));
  EXPECT_THAT(ConvolutionToInput(y, w, {1, 3}, steps, 1), Gives({1, 1, 1, 3}, {0, 1, 2}));
  EXPECT_THAT(ConvolutionToWeight(x, y, {1, 2}, steps, 1), Gives({2, 1, 1, 2}, {5, 10, 5, 10}));
}

}  // namespace
}  // namespace oneflow::functional
