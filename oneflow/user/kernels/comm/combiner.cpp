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

DType ComputeDType(DType dtype, ReduceOp op, int chain) {
  if (IsIntegerOrBool(dtype)) return dtype == DType::kBool ? DType::kUInt8 : ComputeDTypeOf(dtype);
  // A product or an average must not overflow in an intermediate result.
  const bool is_wide = op == ReduceOp::kAverage || (op == ReduceOp::kProduct && chain > 2) ||
                       (op == ReduceOp::kSum && chain > kMaxNarrowChain);
  return PromoteTypes(dtype, is_wide ? DType::kFloat64 : DType::kFloat32);
}

const MapOp& MergeOf(ReduceOp op, DType dtype) {
  const bool is_bool = dtype == DType::kBool;
  if (op == ReduceOp::kMax || (is_bool && op == ReduceOp::kSum)) return map::kMaximum;
  if (op == ReduceOp::kMin) return map::kMinimum;
  return op == ReduceOp::kProduct ? map::kMul : map::kAdd;
}

}  // namespace

Combiner::Combiner(DType dtype, ReduceOp op, int longest_chain, int members)
    : op_(op),
      dtype_(dtype),
      compute_(ComputeDType(dtype, op, longest_chain)),
      merge_(MergeOf(op, dtype).find_loop(compute_)),
      members_(members),
      term_size_(SizeOf(dtype)) {
  if (op == ReduceOp::kAverage) divide_ = map::kDiv.find_loop(DType::kFloat64);
  if (compute_ != dtype) {
    widen_ = FindCastRun(dtype, compute_);
    narrow_ = FindCastRun(compute_, dtype);
  }
}

Maybe<Combiner> Combiner::Make(DType dtype, ReduceOp op, int members) {
  Combiner combiner(dtype, op, members, members);
  if (comm::IsExact(op))
    combiner.staging_ =
        JUST(Tensor::Empty({members + 1, CeilDiv(kExactTerms, members)}, dtype, Device::Cpu()));
  return combiner;
}

Combiner Combiner::WithinHost(DType dtype, ReduceOp op, int longest_chain) {
  Combiner combiner(dtype, op, longest_chain, 0);
  combiner.divide_ = nullptr;
  combiner.narrow_ = nullptr;
  return combiner;
}

void Combiner::Merge(void* result, const void* a, const void* b, int64_t count) const {
  void* const operands[] = {result, const_cast<void*>(a), const_cast<void*>(b)};
  merge_->run(operands, count);
}

Combiner Combiner::Final(int members) const {
  Combiner combiner = *this;
  if (op_ == ReduceOp::kAverage) combiner.divide_ = map::kDiv.find_loop(DType::kFloat64);
  if (compute_ != dtype_) combiner.narrow_ = FindCastRun(compute_, dtype_);
  combiner.widen_ = nullptr;
  combiner.members_ = members;
  combiner.term_size_ = SizeOf(compute_);
  return combiner;
}

Maybe<void> Combiner::Run(absl::Span<const comm::Piece> arrived, int own, const Elements& input,
                          int64_t first, const Elements& output, int64_t output_first,
                          int64_t count) const {
  if (arrived.size() == 1 && own < 0 && widen_ == nullptr && narrow_ == nullptr &&
      divide_ == nullptr) {
    output.Write(output_first, count, arrived[0].data);
    return Ok();
  }
  if (comm::IsExact(op_))
    return RunExactly(arrived, own, input, first, output, output_first, count);
  alignas(64) std::byte total[kRunBytes];
  alignas(64) std::byte term[kRunBytes];
  alignas(64) std::byte spare[kRunBytes];
  const auto members = static_cast<int>(arrived.size());
  const int64_t step = kRunBytes / SizeOf(compute_);
  for (int64_t done = 0; done < count; done += step) {
    const int64_t length = std::min(step, count - done);
    const auto load = [&](int member, std::byte* widened) {
      std::byte* const stored = member == own ? input.Read(first + done, length, spare)
                                              : arrived[member].data + done * term_size_;
      if (widen_ == nullptr) return stored;
      widen_(stored, widened, length);
      return widened;
    };
    std::byte* const dense = output.DenseFrom(output_first + done);
    std::byte* const result = dense != nullptr ? dense : spare;
    std::byte* const last = narrow_ == nullptr ? result : total;
    std::byte* so_far = load(0, total);
    for (int member = 1; member < members; ++member) {
      std::byte* const merged = member + 1 == members ? last : total;
      Merge(merged, so_far, load(member, term), length);
      so_far = merged;
    }
    if (divide_ != nullptr) {
      double divisor = members_;
      void* const operands[] = {last, std::exchange(so_far, last), &divisor};
      divide_->run_with_rest_repeated(operands, length * SizeOf(compute_) / 8);
    }
    if (narrow_ != nullptr) narrow_(std::exchange(so_far, result), result, length);
    output.Write(output_first + done, length, so_far);
  }
  return Ok();
}

Maybe<void> Combiner::RunExactly(absl::Span<const comm::Piece> arrived, int own,
                                 const Elements& input, int64_t first, const Elements& output,
                                 int64_t output_first, int64_t count) const {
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
    output.Write(output_first + done, length, result.data());
  }
  return Ok();
}

}  // namespace oneflow::kernels
