#include "oneflow/user/kernels/iteration/rows.h"

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cpu/allocator.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/generate/generate.h"
#include "oneflow/user/kernels/reduce/reduce.h"

namespace oneflow::kernels::detail {
namespace {

// Column sums limit the parallelism to one thread, or one warp or block of a GPU, for each group.
// More groups cost more memory, and a longer final sum.
constexpr int64_t kMaxCpuGroups = 64;
constexpr int64_t kMaxGpuGroups = 1024;
constexpr int64_t kMinRowsPerGroup = 16;
// A GPU needs more groups than that to keep busy, as long as their sums have few elements.
constexpr int64_t kMinGpuRowsPerGroup = 4;
constexpr int64_t kFewGpuSums = 1 << 21;
// On the CPU, once there are this many groups, each gets this many rows before there are more.
constexpr int64_t kFewCpuGroups = 8;
constexpr int64_t kAmpleRowsPerGroup = 128;
// An element, and the start of a row, take about as long as reading this many bytes.
constexpr int64_t kRowElementWork = 32;
constexpr int64_t kRowStartWork = 1024;

// `tensor` is replaced by a copy if its strides do not form a matrix.
Maybe<RowOperand> AsRows(Tensor& tensor, const RowPlan& plan, const Shape& whole, int ndim) {
  if (tensor.numel() == 0) return RowOperand{tensor.data(), tensor.dtype()};
  const bool is_shared = tensor.shape() != whole;
  const Shape shape = is_shared ? Shape(whole.end() - ndim, whole.end()) : whole;
  const Shape matrix = {is_shared ? 1 : plan.rows, plan.length};
  std::optional<Strides> strides;
  if (tensor.numel() == 1) strides = {0, 0};
  if (tensor.shape() == shape) strides = ReshapedStrides(shape, tensor.strides(), matrix);
  // A row that is strided would use only a part of each cache line, which a copy in tiles avoids.
  if (!strides.has_value() || (matrix[0] > 1 && plan.length > 1 && std::abs((*strides)[1]) > 2)) {
    const Tensor copy = JUST(Tensor::Empty(shape, tensor.dtype(), tensor.device()));
    JUST(Copy(tensor, copy));
    tensor = copy;
    strides = ContiguousStrides(matrix);
  }
  const int64_t size = SizeOf(tensor.dtype());
  return RowOperand{tensor.data(), tensor.dtype(), matrix[0] > 1 ? (*strides)[0] * size : 0,
                    plan.length > 1 ? (*strides)[1] * size : size};
}

// Gives one thread its rows in the body's dtype, through buffers where the tensors differ from
// that.
class RowStager {
 public:
  RowStager(const RowPlan& plan, DType dtype)
      : plan_(plan),
        dtype_(dtype),
        row_bytes_(RoundUp(plan.length * SizeOf(dtype), cpu::kCacheLine)) {}

  int64_t bytes_per_thread() const {
    const auto is_staged = [this](const RowOperand& operand) { return IsStaged(operand); };
    return row_bytes_ * (std::ranges::count_if(plan_.inputs, is_staged) +
                         std::ranges::count_if(plan_.outputs, is_staged));
  }

  void Run(int64_t first, int64_t end, std::byte* buffers, cpu::Interruption& interruption,
           absl::FunctionRef<void(const DenseRow&)> run) const {
    DenseRow row{first, plan_.length, {}, {}, {}};
    const int64_t rows_between_interrupts =
        CeilDiv(cpu::kWorkBetweenInterrupts / kRowElementWork, plan_.length + 1);
    for (int64_t unchecked = 0, group_end = first; row.index < end; ++row.index) {
      if (++unchecked > rows_between_interrupts && (unchecked = 1, interruption.ShouldStop()))
        return;
      if (plan_.sums != nullptr && row.index == group_end) {
        for (int k = 0; k < plan_.sum_count; ++k)
          row.sums[k] = plan_.ColumnSums(k, row.index / plan_.rows_per_group);
        group_end += plan_.rows_per_group;
      }
      std::byte* next = buffers;
      const auto place = [&](const RowOperand& operand) {
        return IsStaged(operand) ? std::exchange(next, next + row_bytes_)
                                 : operand.data + row.index * operand.row_stride;
      };
      for (int k = 0; k < kMaxRowOperands; ++k) {
        const RowOperand& input = plan_.inputs[k];
        row.inputs[k] = place(input);
        row.outputs[k] = place(plan_.outputs[k]);
        if (IsStaged(input) && (row.index == first || input.row_stride != 0))
          CopyBlock(BlockOf(input, row.index), Block::Dense(row.inputs[k], dtype_, plan_.length), 1,
                    plan_.length);
      }
      run(row);
      for (int k = 0; k < kMaxRowOperands; ++k) {
        if (IsStaged(plan_.outputs[k]))
          CopyBlock(Block::Dense(row.outputs[k], dtype_, plan_.length),
                    BlockOf(plan_.outputs[k], row.index), 1, plan_.length);
      }
    }
  }

 private:
  bool IsStaged(const RowOperand& operand) const {
    return operand.data != nullptr && plan_.length > 0 &&
           (operand.dtype != dtype_ || operand.stride != SizeOf(dtype_));
  }
  static Block BlockOf(const RowOperand& operand, int64_t row) {
    return Block{operand.data, operand.dtype, operand.row_stride, operand.stride}.At(row, 0);
  }

  const RowPlan& plan_;
  DType dtype_;
  int64_t row_bytes_;
};

}  // namespace

Maybe<void> RunRowPlan(const RowCall& call, absl::FunctionRef<Maybe<void>(const RowPlan&)> run) {
  CHECK_OR_RETURN(!call.inputs.empty() && 0 <= call.ndim && call.ndim <= call.inputs[0].ndim() &&
                  std::max({call.inputs.size(), call.outputs.size(), call.column_sums.size()}) <=
                      kMaxRowOperands)
      << "ForEachRow needs a first input of at least " << call.ndim << " dimensions, and at most "
      << kMaxRowOperands << " tensors of each kind";
  const Shape& shape = call.inputs[0].shape();
  const Device device = call.inputs[0].device();
  RowPlan plan;
  for (int d = 0; d < std::ssize(shape); ++d)
    (d < std::ssize(shape) - call.ndim ? plan.rows : plan.length) *= shape[d];
  if (plan.rows == 0) {
    for (const Tensor& sum : call.column_sums) JUST(Fill(0, sum));
    return Ok();
  }
  RowCall held = call;
  for (size_t k = 0; k < held.inputs.size(); ++k)
    plan.inputs[k] = JUST(AsRows(held.inputs[k], plan, shape, call.ndim));
  for (size_t k = 0; k < held.outputs.size(); ++k)
    plan.outputs[k] = JUST(AsRows(held.outputs[k], plan, shape, call.ndim));
  plan.groups = plan.rows;
  if (call.column_sums.empty()) return run(plan);

  const int64_t most_groups =
      device.is_cpu() ? std::clamp(plan.rows / kAmpleRowsPerGroup, kFewCpuGroups, kMaxCpuGroups)
                      : kMaxGpuGroups;
  int64_t groups = plan.rows / kMinRowsPerGroup;
  if (device.is_cuda())
    groups = std::clamp(kFewGpuSums / (plan.length + 1), groups, plan.rows / kMinGpuRowsPerGroup);
  plan.rows_per_group = CeilDiv(plan.rows, std::clamp<int64_t>(groups, 2, most_groups));
  plan.groups = CeilDiv(plan.rows, plan.rows_per_group);
  plan.sum_count = static_cast<int>(call.column_sums.size());
  const Tensor sums =
      JUST(Tensor::Empty({plan.sum_count, plan.groups, plan.length}, DType::kFloat64, device));
  JUST(Fill(0, sums));
  plan.sums = sums.data<double>();
  JUST(run(plan));
  for (int k = 0; k < plan.sum_count && plan.length > 0; ++k) {
    const Tensor terms = JUST(
        sums.View({plan.groups, plan.length}, {plan.length, 1}, k * plan.groups * plan.length));
    JUST(Reduce({Reduction::kSum, terms, DimSet(1), {&call.column_sums[k], nullptr}}));
  }
  return Ok();
}

Maybe<void> ForEachDenseRow(const RowPlan& plan, DType dtype,
                            absl::FunctionRef<void(const DenseRow&)> run) {
  const RowStager stager(plan, dtype);
  const int64_t work = cpu::TotalWork(
      plan.rows, cpu::TotalWork(plan.length + kRowStartWork / kRowElementWork, kRowElementWork));
  const auto threads = static_cast<int>(std::min<int64_t>(cpu::ThreadsFor(work), plan.groups));
  const Buffer buffers = JUST(cpu::Allocate(cpu::TotalWork(threads, stager.bytes_per_thread())));
  const BlockingRegion region(work >= cpu::kBlockingWork);
  cpu::Interruption interruption;
  const auto run_groups = [&](int64_t begin, int64_t end, int thread_index) {
    stager.Run(begin * plan.rows_per_group, std::min(end * plan.rows_per_group, plan.rows),
               buffers.data() + thread_index * stager.bytes_per_thread(), interruption, run);
  };
  cpu::ParallelForParts(plan.groups, cpu::TasksFor(work, threads), threads, run_groups,
                        &interruption);
  return std::move(interruption).Outcome();
}

}  // namespace oneflow::kernels::detail
