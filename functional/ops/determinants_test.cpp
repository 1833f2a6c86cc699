#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(DeterminantsTest);

TEST_P(DeterminantsTest, ASwapOfRowsChangesTheSign) {
  const Tensor a = Make({2, 2}, {0, 1, 1, 0});
  EXPECT_THAT(Det(a), Gives({}, {-1}));
  EXPECT_THAT(DetOf(a), Gives({}, {-1}));
  EXPECT_THAT(SLogDet(a).value()[0], Gives({}, {-1}));
  EXPECT_THAT(SLogDetOf(a).value()[1], Gives({}, {0}));
  EXPECT_THAT(LogDet(a), Gives({}, {NAN}));
}

TEST_P(DeterminantsTest, ANanIsRefused) {
  EXPECT_THAT(Det(Make({1, 1}, {NAN})), Raises(ErrorKind::kLinAlg, "NaN or infinite"));
}

}  // namespace
}  // namespace oneflow::functional
