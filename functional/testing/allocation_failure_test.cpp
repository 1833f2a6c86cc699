// Fails each `new` in turn: the op must give an error or its result, leak nothing, leave its input
// as it was, and work the next time. python/tests/testlib/failing_calls.py does that for every op,
// but cannot run under the address sanitizer.
#include <cstdlib>
#include <functional>
#include <new>

#include "functional/testing/tensor_matchers.h"
#include "oneflow/core/common/catch_exceptions.h"

namespace {

// Only this thread's allocations count.
thread_local int64_t allocations_before_failure = -1;
thread_local int64_t live_allocations = 0;

}  // namespace

void* operator new(size_t size) {
  void* const memory =
      allocations_before_failure-- == 0 ? nullptr : std::malloc(std::max<size_t>(size, 1));
  if (memory == nullptr) throw std::bad_alloc();
  ++live_allocations;
  return memory;
}

void operator delete(void* memory) noexcept {
  live_allocations -= memory != nullptr ? 1 : 0;
  std::free(memory);
}

void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++live_allocations;
  return std::malloc(std::max<size_t>(size, 1));
}

void operator delete(void* memory, size_t /*size*/) noexcept { operator delete(memory); }

namespace oneflow::functional {
namespace {

struct Work {
  const char* name;
  std::function<Maybe<Tensor>(const Tensor& x)> run;
};

void PrintTo(const Work& work, std::ostream* out) { *out << work.name; }

Maybe<Tensor> GradientThroughAView(const Tensor& x) {
  const Tensor leaf = JUST(SetRequiresGrad(JUST(Clone(x))));
  const Tensor y = JUST(Mul(leaf, leaf));
  JUST(MulInPlace(JUST(Select(y, 0, 1)), JUST(Select(leaf, 0, 0))));
  JUST(Backward(JUST(LogSumExp(y))));
  return *JUST(GradOf(leaf));
}

Maybe<Tensor> GlobalVariance(const Tensor& x) {
  const Tensor global =
      JUST(ToGlobal(x, JUST(Placement::Of(x.device().type(), {0})), Sbp::Split(0)));
  return ToLocal(JUST(Var(JUST(Mul(global, global)), {0})));
}

const Work kWork[] = {
    {"sum", [](const Tensor& x) { return ReduceSum(x, {0, 2}); }},
    {"softmax", [](const Tensor& x) { return Softmax(x, {1}); }},
    {"cumsum", [](const Tensor& x) { return CumSum(x, 1); }},
    {"add", [](const Tensor& x) { return Add(x, 2); }},
    {"cat", [](const Tensor& x) { return Cat({x, x}, 1); }},
    {"argsort", [](const Tensor& x) { return ArgSort(x); }},
    {"nonzero", [](const Tensor& x) { return Nonzero(x); }},
    {"matmul",
     [](const Tensor& x) -> Maybe<Tensor> { return MatMul(x, JUST(Transpose(x, 1, 2))); }},
    {"scatter_add",
     [](const Tensor& x) -> Maybe<Tensor> {
       return ScatterAdd(x, 1, JUST(ZerosLike(x, DType::kInt64)), x);
     }},
    {"round_trip",
     [](const Tensor& x) -> Maybe<Tensor> {
       return To(JUST(To(x, Device::Cpu(), DType::kFloat64)), x.device());
     }},
    {"backward", GradientThroughAView},
    {"global", GlobalVariance},
};

using FailingCallsTest = ::testing::TestWithParam<Work>;

INSTANTIATE_TEST_SUITE_P(Ops, FailingCallsTest, ::testing::ValuesIn(kWork),
                         ::testing::PrintToStringParamName());

TEST_P(FailingCallsTest, EachHostAllocation) {
  const Tensor x = Iota({2, 3, 4});
  ASSERT_THAT(GetParam().run(x), Succeeds());
  const std::vector<double> input = ValuesOf(x);
  const std::vector<double> expected = ValuesOf(GetParam().run(x).value());
  int failures = 0;
  for (int64_t turn = 0, left = -1; left < 0; ++turn) {
    SCOPED_TRACE(turn);
    const int64_t before = live_allocations;
    bool is_right = true;
    {
      allocations_before_failure = turn;
      const Maybe<Tensor> result = CatchExceptions([&] { return GetParam().run(x); });
      left = std::exchange(allocations_before_failure, -1);
      failures += result.IsOk() ? 0 : 1;
      is_right = !result.IsOk() || ValuesOf(result.value()) == expected;
    }
    ASSERT_EQ(live_allocations, before);
    ASSERT_TRUE(is_right);
    ASSERT_EQ(ValuesOf(x), input);
    ASSERT_EQ(ValuesOf(GetParam().run(x).value()), expected);
  }
  EXPECT_GT(failures, 0);
}

}  // namespace
}  // namespace oneflow::functional
