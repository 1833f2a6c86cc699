#include "functional/dispatch/blame.h"

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

using ::testing::ElementsAre;

// The parameters that `error` is about, for the call op(input=float32[2, 3], k=2, dim=2).
std::vector<std::string> BlamedFor(Error error) {
  return BlameParameters(std::move(error), {{"input", Iota({2, 3})}, {"k", 2}, {"dim", 2}})
      .parameters();
}

TEST(BlameTest, AValueBlamesEveryArgumentThatHoldsIt) {
  EXPECT_THAT(BlamedFor(Error::RuntimeError() << Given(2)), ElementsAre("k", "dim"));
  EXPECT_THAT(BlamedFor(Error::RuntimeError() << About(DType::kFloat32)), ElementsAre("input"));
  EXPECT_THAT(BlamedFor(Error::RuntimeError() << Given(3)), ElementsAre());
}

TEST(BlameTest, ANameDecidesBetweenEqualValues) {
  EXPECT_THAT(BlamedFor(Error::RuntimeError() << Named("dim") << Given(2)), ElementsAre("dim"));
  EXPECT_THAT(BlamedFor(Error::RuntimeError() << AboutParameter("k")), ElementsAre("k"));
}

TEST(BlameTest, AValueOverrulesTheNameFromAnInnerOp) {
  EXPECT_THAT(BlamedFor(Error::RuntimeError() << Named("dim") << GivenShape({2, 3})),
              ElementsAre("input"));
}

TEST(BlameTest, AShapeMayBeMarkedAsText) {
  EXPECT_THAT(BlamedFor(Error::RuntimeError() << Given(ToString({2, 3}))), ElementsAre("input"));
}

TEST(BlameTest, TheTextOfTheMessageBlamesNothing) {
  EXPECT_THAT(BlamedFor(Error::RuntimeError() << "dim is 2"), ElementsAre());
}

}  // namespace
}  // namespace oneflow::functional
