#include "oneflow/core/common/maybe.h"

#include <memory>
#include <stdexcept>

#include "oneflow/core/common/catch_exceptions.h"
#include "oneflow/core/common/maybe_matchers.h"

namespace oneflow {
namespace {

using ::testing::HasSubstr;

static_assert(sizeof(Maybe<void>) == sizeof(void*));

Maybe<int> Half(int n) {
  CHECK_EQ_OR_RETURN(n % 2, 0) << Error::ValueError() << n << " is odd";
  return n / 2;
}

Maybe<int> Quarter(int n) { return JUST_MSG(Half(JUST(Half(n))), "quarter of " << n); }

TEST(MaybeTest, JustGivesTheValue) { EXPECT_THAT(Quarter(12), Holds(3)); }

TEST(MaybeTest, JustAddsAFrameOnTheWayUp) {
  const Maybe<int> result = Quarter(3);
  ASSERT_THAT(result, FailsWith(ErrorKind::kValue, "3 is odd"));
  const auto& frames = result.error().frames();
  ASSERT_EQ(frames.size(), 2);
  EXPECT_STREQ(frames[0].function, "Half");
  EXPECT_STREQ(frames[0].file, "oneflow/core/common/maybe_test.cpp");
  EXPECT_STREQ(frames[1].expression, "Half(n)");
  EXPECT_GT(frames[1].line, frames[0].line);
}

TEST(MaybeTest, JustMsgPutsContextFirstAndKeepsTheKind) {
  EXPECT_THAT(Quarter(6), FailsWith(ErrorKind::kValue, "quarter of 6: 3 is odd"));
}

TEST(MaybeTest, HoldsAValueThatCannotBeCopied) {
  const auto make = []() -> Maybe<std::unique_ptr<int>> { return std::make_unique<int>(7); };
  EXPECT_THAT([&]() -> Maybe<int> { return *JUST(make()); }(), Holds(7));
}

TEST(MaybeTest, JustLeavesANamedMaybeAsItWas) {
  const Maybe<int> failed = Half(1);
  EXPECT_EQ([&]() -> Maybe<int> { return JUST(failed); }().error().frames().size(), 2);
  EXPECT_EQ(failed.error().frames().size(), 1);
}

TEST(CheckTest, EachComparisonHoldsOnItsOwnSideOnly) {
#define OF_OUTCOMES(CHECK)                      \
  [] {                                          \
    std::string outcomes;                       \
    for (const int a : {0, 1, 2}) {             \
      const auto check = [a]() -> Maybe<void> { \
        CHECK(a, 1);                            \
        return Ok();                            \
      };                                        \
      outcomes += check().IsOk() ? '+' : '-';   \
    }                                           \
    return outcomes;                            \
  }()
  EXPECT_EQ(OF_OUTCOMES(CHECK_EQ_OR_RETURN), "-+-");
  EXPECT_EQ(OF_OUTCOMES(CHECK_NE_OR_RETURN), "+-+");
  EXPECT_EQ(OF_OUTCOMES(CHECK_LT_OR_RETURN), "+--");
  EXPECT_EQ(OF_OUTCOMES(CHECK_LE_OR_RETURN), "++-");
  EXPECT_EQ(OF_OUTCOMES(CHECK_GT_OR_RETURN), "--+");
  EXPECT_EQ(OF_OUTCOMES(CHECK_GE_OR_RETURN), "-++");
#undef OF_OUTCOMES
}

TEST(CheckTest, ComparesMixedSignsByValueAndQuotesThem) {
  const auto check = []() -> Maybe<void> {
    CHECK_GT_OR_RETURN(-1, 1U);
    return Ok();
  };
  EXPECT_THAT(check(), FailsWith(ErrorKind::kRuntime, "Check failed: -1 > 1U (-1 vs. 1)"));
}

TEST(CheckTest, EvaluatesOperandsOnceAndTheMessageOnlyOnFailure) {
  int operands = 0;
  int messages = 0;
  const auto check = [&]() -> Maybe<void> {
    CHECK_EQ_OR_RETURN(++operands, 1) << ++messages;
    return Ok();
  };
  EXPECT_THAT(check(), Succeeds());
  EXPECT_EQ(messages, 0);
  EXPECT_THAT(check(), FailsWith(ErrorKind::kRuntime, "1"));
  EXPECT_EQ(operands, 2);
}

TEST(CheckTest, NotNull) {
  const auto read = [](const int* pointer) -> Maybe<int> {
    CHECK_NOTNULL_OR_RETURN(pointer);
    return *pointer;
  };
  const int seven = 7;
  EXPECT_THAT(read(&seven), Holds(7));
  EXPECT_THAT(read(nullptr), FailsWith(ErrorKind::kRuntime, HasSubstr("pointer")));
}

TEST(CatchExceptionsTest, TurnsWhatALibraryThrowsIntoAnError) {
  EXPECT_THAT(CatchExceptions([]() -> Maybe<void> { throw std::bad_alloc(); }),
              FailsWith(ErrorKind::kOutOfMemory, HasSubstr("memory")));
  EXPECT_THAT(CatchExceptions([]() -> Maybe<void> { throw std::length_error("long"); }),
              FailsWith(ErrorKind::kRuntime, "long"));
}

}  // namespace
}  // namespace oneflow
