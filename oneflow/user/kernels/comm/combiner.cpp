#include "oneflow/user/kernels/comm/combiner.h"

#include "oneflow/core/common/integer_math.h"
#include "oneflow/user/kernels/comm/collectives.h"
#include "oneflow/user/kernels/elementwise/registry.h"

namespace oneflow::kernels {
namespace {

using comm::ReduceOp;

// Elements are reduced in chunks of this size, so that the accumulators stay in the L1 cache.
constexpr int64_t kRunBytes = 8 << 10;
// With more members, a sequential float32 sum would be less accurate than a local sum.
constexpr int kMaxNarrowChain = 12;
// An exact op copies this many elements of all members together at a time, which amortizes a call.
constexpr int64_t kExactTerms = 32 << 10;

DType ComputeDType(DType dtype, ReduceOp op, int members) {
  if (IsIntegerOrBool(dtype)) return dtype == DType::kBool ? DType::kUInt8 : ComputeDTypeOf(dtype);
  // A product or an average must not overflow in an intermediate result.
  const bool is_wide = op == ReduceOp::kAverage || (op == ReduceOp::kProduct && members > 2) ||
                       (op == ReduceOp::kSum && members > kMaxNarrowChain);
  return PromoteTypes(dtype, is_wide ? DType::kFloat64 : DType::kFloat32);
}

const MapOp& MergeOf(ReduceOp op, DType dtype) {
  const bool is_bool = dtype == DType::kBool;
  if (op == ReduceOp::kMax || (is_bool && op == ReduceOp::kSum)) return map::kMaximum;
  if (op == ReduceOp::kMin) return map::kMinimum;
  return op == ReduceOp::kProduct ? map::kMul : map::kAdd;
}

}  // namespace

Combiner::Combiner(DType dtype, ReduceOp op, int members)
    : op_(op),
      dtype_(dtype),
      compute_(ComputeDType(dtype, op, members)),
      merge_(MergeOf(op, dtype).find_loop(compute_)) {
  if (op == ReduceOp::kAverage) divide_ = map::kDiv.find_loop(DType::kFloat64);
  if (compute_ != dtype) {
    widen_ = FindCastRun(dtype, compute_);
    narrow_ = FindCastRun(compute_, dtype);
  }
}

Maybe<Combiner> Combiner::Make(DType dtype, ReduceOp op, int members) {
  Combiner combiner(dtype, op, members);
  if (comm::IsExact(op))
    combiner.staging_ =
        JUST(Tensor::Empty({members + 1, CeilDiv(kExactTerms, members)}, dtype, Device::Cpu()));
  return combiner;
}

Maybe<void> Combiner::Run(absl::Span<const comm::Piece> arrived, int own, const Elements& input,
                          const Elements& output, int64_t first, int64_t count) const {
  if (comm::IsExact(op_)) return RunExactly(arrived, own, input, output, first, count);
  alignas(64) std::byte total[kRunBytes];
  alignas(64) std::byte term[kRunBytes];
  alignas(64) std::byte spare[kRunBytes];
  const auto members = static_cast<int>(arrived.size());
  const int64_t step = kRunBytes / SizeOf(compute_);
  for (int64_t done = 0; done < count; done += step) {
    const int64_t length = std::min(step, count - done);
    const auto load = [&](int member, std::byte* widened) {
      std::byte* const stored = member == own ? input.Read(first + done, length, spare)
                                              : arrived[member].data + done * SizeOf(dtype_);
      if (widen_ == nullptr) return stored;
      widen_(stored, widened, length);
      return widened;
    };
    std::byte* const dense = output.DenseFrom(first + done);
    std::byte* const result = dense != nullptr ? dense : spare;
    std::byte* const last = narrow_ == nullptr ? result : total;
    std::byte* so_far = load(0, total);
    for (int member = 1; member < members; ++member) {
      void* const operands[] = {member + 1 == members ? last : total, so_far, load(member, term)};
      merge_->run(operands, length);
      so_far = total;
    }
    if (divide_ != nullptr) {
      double divisor = members;
      void* const operands[] = {last, last, &divisor};
      divide_->run_with_rest_repeated(operands, length * SizeOf(compute_) / 8);
    }
    if (narrow_ != nullptr) narrow_(total, result, length);
    output.Write(first + done, length, result);
  }
  return Ok();
}

Maybe<void> Combiner::RunExactly(absl::Span<const comm::Piece> arrived, int own,
                                 const Elements& input, const Elements& output, int64_t first,
                                 int64_t count) const {
  const int64_t members = std::ssize(arrived);
  const int64_t size = SizeOf(dtype_);
  const int64_t step = CeilDiv(kExactTerms, members);
  for (int64_t done = 0; done < count; done += step) {
    const int64_t length = std::min(step, count - done);
    const Tensor terms = JUST(staging_->View({members, length}, {length, 1}));
    const Tensor result = JUST(staging_->View({length}, {1}, members * step));
    for (int64_t member = 0; member < members; ++member) {
      const std::byte* const from = member == own ? input.Read(first + done, length, result.data())
                                                  : arrived[member].data + done * size;
      std::memcpy(terms.data() + member * length * size, from, length * size);
    }
    JUST(detail::ReduceTerms(terms, result, op_));
    output.Write(first + done, length, result.data());
  }
  return Ok();
}

}  // namespace oneflow::kernels
