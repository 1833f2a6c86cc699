#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(HistogramsTest);

TEST_P(HistogramsTest, TheLastBinHasBothItsEdges) {
  const Tensor x = Make({5}, {0, 1, 2, 3, NAN});
  EXPECT_THAT(HistC(x, 2, 0, 2), Gives({2}, {1, 2}));
  EXPECT_THAT(HistogramOfRange(x, 2, 0, 2, std::nullopt, false).value()[0], Gives({2}, {1, 2}));
  EXPECT_THAT(HistogramAtEdges(x, Make({3}, {0, 0.5, 3}), Iota({5}), false).value()[0],
              Gives({2}, {0, 6}));
}

TEST_P(HistogramsTest, ANanLeavesNoRangeToFind) {
  EXPECT_THAT(HistC(Make({1}, {NAN})), Raises(ErrorKind::kRuntime, "give min and max"));
}

}  // namespace
}  // namespace oneflow::functional
