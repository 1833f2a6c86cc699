#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(AttentionTest);

TEST_P(AttentionTest, AQueryThatSeesNoKeyGivesZeros) {
  const Tensor same = Make({2, 1}, {1, 1});
  const Tensor mask = Make({2, 2}, {0, 0, 1, 1}, DType::kBool);
  EXPECT_THAT(ScaledDotProductAttention(same, same, Make({2, 1}, {2, 4}), mask),
              Gives({2, 1}, {0, 3}));
  EXPECT_THAT(ScaledDotProductAttention(same, same, same, mask, 0, true),
              Raises(ErrorKind::kRuntime, "both in the mask"));
}

TEST_P(AttentionTest, HeadsShareAKey) {
  const Tensor key = Make({1, 1, 2, 1}, {1, 1});
  EXPECT_THAT(Attention(Iota({1, 2, 2, 1}), key, Make({1, 1, 2, 1}, {2, 4}), {}, true, 1),
              Gives({1, 2, 2, 1}, {2, 3, 2, 3}));
}

}  // namespace
}  // namespace oneflow::functional
