// A convolution is a matrix product of the weights and the patches of the input. The patches repeat
// each element for each tap, so they are made one chunk of outputs at a time.
#include "oneflow/user/kernels/windows/convolution.h"

#include "oneflow/core/device/cpu/interruption.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/elementwise/registry.h"
#include "oneflow/user/kernels/generate/generate.h"
#include "oneflow/user/kernels/matmul/matmul.h"
#include "oneflow/user/kernels/windows/patches.h"

namespace oneflow::kernels {
namespace {

// The most elements in a chunk's patches, unless the weights have more. On the CPU they should stay
// in the last cache, and on a GPU they should fill the machine.
constexpr int64_t kCpuPatchElements = int64_t{4} << 20;
constexpr int64_t kGpuPatchElements = int64_t{64} << 20;
// On the CPU, a product with this many columns is efficient, so no more images join its chunk.
constexpr int64_t kEnoughColumns = 2048;

// A rectangle of outputs in each of some images.
struct Chunk {
  int64_t count() const { return images.count() * rows.count() * columns.count(); }

  IndexRange images;
  IndexRange rows;
  IndexRange columns;
};

Maybe<Tensor> DenseView(const Tensor& tensor, const Shape& shape, int64_t offset = 0) {
  return tensor.View(shape, ContiguousStrides(shape), offset);
}

Maybe<Tensor> Transposed(const Tensor& matrices) {
  const Shape& shape = matrices.shape();
  const Strides& strides = matrices.strides();
  return matrices.View({shape[0], shape[2], shape[1]}, {strides[0], strides[2], strides[1]});
}

template <typename T>
class Convolver {
 public:
  explicit Convolver(const Convolution& call) : call_(call) {}

  Maybe<void> Run(ConvolutionPart wanted) const {
    if (wanted == ConvolutionPart::kInput) JUST(Fill(0, call_.input));
    const bool is_cpu = call_.input.device().is_cpu();
    const int64_t budget =
        std::max(is_cpu ? kCpuPatchElements : kGpuPatchElements, call_.weight.numel());
    const int64_t most = std::max<int64_t>(budget / (std::max(depth_, filters_) * call_.groups), 1);
    const int64_t columns = std::min(width_, most);
    const int64_t rows = std::min(height_, most / columns);
    const int64_t images =
        std::max<int64_t>(std::min(most / (height_ * width_),
                                   is_cpu ? CeilDiv(kEnoughColumns, height_ * width_) : most),
                          1);
    const auto from = [](int64_t begin, int64_t step, int64_t end) {
      return IndexRange{begin, std::min(begin + step, end)};
    };
    cpu::Interruption interruption;
    for (int64_t n = 0; n < batch_; n += images) {
      for (int64_t y = 0; y < height_; y += rows) {
        for (int64_t x = 0; x < width_; x += columns) {
          const Chunk chunk{from(n, images, batch_), from(y, rows, height_),
                            from(x, columns, width_)};
          if (n + y + x > 0 && interruption.ShouldStop()) return std::move(interruption).Outcome();
          JUST(wanted == ConvolutionPart::kOutput  ? WriteOutputs(chunk)
               : wanted == ConvolutionPart::kInput ? AddToInput(chunk)
                                                   : AddToWeights(chunk, n + y + x == 0));
        }
      }
    }
    return Ok();
  }

 private:
  Maybe<void> WriteOutputs(const Chunk& chunk) const {
    const Tensor product = JUST(MatrixOfOutputs(chunk));
    JUST(MatMul(JUST(Weights()), JUST(ReadPatches(chunk)), product));
    if (IsOneImage(chunk)) return Ok();
    const Tensor outputs = JUST(OutputsOf(chunk));
    return Copy(JUST(DenseView(product, outputs.shape())), outputs);
  }

  Maybe<void> AddToInput(const Chunk& chunk) const {
    const Tensor matrix = JUST(MatrixOfPatches(chunk));
    JUST(MatMul(JUST(Transposed(JUST(Weights()))), JUST(ReadOutputs(chunk)), matrix));
    return PatchesAreTheImage(chunk)
               ? Ok()
               : detail::AddPatches(matrix.device(), PatchesOf(chunk, matrix));
  }

  Maybe<void> AddToWeights(const Chunk& chunk, bool is_first) const {
    const Tensor total = JUST(Weights());
    const Tensor term = is_first ? total : JUST(Scratch(filters_, depth_));
    JUST(MatMul(JUST(ReadOutputs(chunk)), JUST(Transposed(JUST(ReadPatches(chunk)))), term));
    return is_first ? Ok() : Map(map::kAdd, total.dtype(), {&total, &total, &term});
  }

  bool IsOneImage(const Chunk& chunk) const {
    return chunk.images.count() == 1 && chunk.count() == height_ * width_;
  }

  bool PatchesAreTheImage(const Chunk& chunk) const {
    const auto is_identity = [](const WindowAxis& axis, int64_t outputs) {
      return axis.taps == 1 && axis.stride == 1 && axis.padding == 0 && axis.length == outputs;
    };
    return IsOneImage(chunk) && is_identity(call_.y, height_) && is_identity(call_.x, width_);
  }

  // Each matrix below is really one for each group.
  Maybe<Tensor> Scratch(int64_t rows, int64_t columns) const {
    return Tensor::Empty({call_.groups, rows, columns}, kDTypeOf<T>, call_.input.device());
  }
  Maybe<Tensor> Weights() const {
    return DenseView(call_.weight, {call_.groups, filters_, depth_});
  }

  // These two give a view of the tensor where it has the right layout, and otherwise new memory.
  Maybe<Tensor> MatrixOfOutputs(const Chunk& chunk) const {
    if (!IsOneImage(chunk)) return Scratch(filters_, chunk.count());
    return DenseView(call_.output, {call_.groups, filters_, chunk.count()},
                     chunk.images.begin * (call_.output.numel() / batch_));
  }
  Maybe<Tensor> MatrixOfPatches(const Chunk& chunk) const {
    if (!PatchesAreTheImage(chunk)) return Scratch(depth_, chunk.count());
    return DenseView(call_.input, {call_.groups, depth_, chunk.count()}, InputOffset(chunk));
  }

  Maybe<Tensor> ReadOutputs(const Chunk& chunk) const {
    Tensor matrix = JUST(MatrixOfOutputs(chunk));
    if (IsOneImage(chunk)) return matrix;
    const Tensor outputs = JUST(OutputsOf(chunk));
    JUST(Copy(outputs, JUST(DenseView(matrix, outputs.shape()))));
    return matrix;
  }
  Maybe<Tensor> ReadPatches(const Chunk& chunk) const {
    Tensor matrix = JUST(MatrixOfPatches(chunk));
    if (!PatchesAreTheImage(chunk))
      JUST(detail::GatherPatches(matrix.device(), PatchesOf(chunk, matrix)));
    return matrix;
  }

  // Returns a view of shape [filters, images, rows, columns].
  Maybe<Tensor> OutputsOf(const Chunk& chunk) const {
    const int64_t filters = call_.output.shape()[1];
    const int64_t area = height_ * width_;
    return call_.output.View(
        {filters, chunk.images.count(), chunk.rows.count(), chunk.columns.count()},
        {area, filters * area, width_, 1},
        chunk.images.begin * filters * area + chunk.rows.begin * width_ + chunk.columns.begin);
  }
  int64_t InputOffset(const Chunk& chunk) const {
    return chunk.images.begin * (call_.input.numel() / batch_);
  }
  detail::Patches<T> PatchesOf(const Chunk& chunk, const Tensor& matrix) const {
    return {call_.input.data<T>() + InputOffset(chunk),
            matrix.data<T>(),
            chunk.images.count(),
            call_.input.shape()[1],
            call_.y,
            call_.x,
            chunk.rows,
            chunk.columns};
  }

  const Convolution& call_;
  int64_t batch_ = call_.output.shape()[0];
  int64_t height_ = call_.output.shape()[2];
  int64_t width_ = call_.output.shape()[3];
  // Of one group.
  int64_t filters_ = call_.weight.shape()[0] / call_.groups;
  int64_t depth_ = call_.weight.numel() / call_.weight.shape()[0];
};

}  // namespace

Maybe<void> Convolve(const Convolution& call, ConvolutionPart wanted) {
  const bool is_depthwise =
      call.input.shape()[1] == call.groups && call.output.shape()[1] == call.groups;
  if (is_depthwise && call.input.device().is_cpu())
    return detail::ConvolveDepthwiseOnCpu(call, wanted);
  return call.input.dtype() == DType::kFloat32 ? Convolver<float>(call).Run(wanted)
                                               : Convolver<double>(call).Run(wanted);
}

}  // namespace oneflow::kernels
