#include "functional/autograd/view_geometry.h"

#include "functional/assign.yaml.h"
#include "functional/convert.yaml.h"
#include "functional/global/redistribute.h"
#include "functional/reduce.yaml.h"

namespace oneflow::autograd {
namespace {

const Tensor& MemoryOf(const Tensor& tensor) {
  return tensor.is_global() ? tensor.global().piece : tensor;
}

}  // namespace

ViewGeometry::Frame ViewGeometry::Frame::Of(const Tensor& tensor, const Tensor& viewed) {
  const Tensor& local = MemoryOf(tensor);
  Frame frame{TensorSpec::Of(tensor), local.shape(), local.strides(),
              (local.data() - MemoryOf(viewed).data()) / SizeOf(local.dtype())};
  if (tensor.is_global()) frame.lineage = tensor.global().view;
  // Each shard of a partial sum has the global shape, like a broadcast tensor.
  if (tensor.is_global() && frame.spec.layout->sbp.is_partial())
    frame.spec.layout->sbp = Sbp::Broadcast();
  return frame;
}

Tensor ViewGeometry::Frame::Wrap(const Tensor& local, const Tensor& base,
                                 std::shared_ptr<global::Mirror> mirror) const {
  if (!spec.layout.has_value()) return local;
  return global::MakeTensor(spec.shape, {*spec.layout, local, /*is_row_major=*/false,
                                         std::move(mirror), base.global().contents, lineage});
}

Maybe<Tensor> ViewGeometry::Frame::CutFrom(const Tensor& local) const {
  return local.View(shape, strides, spec.dtype, offset);
}

Maybe<ViewGeometry> ViewGeometry::Of(const Tensor& view, const Tensor& base) {
  CHECK_OR_RETURN(!MayOverlapItself(MemoryOf(base).shape(), MemoryOf(base).strides()))
      << "the elements of this view's base share memory, so an in-place operation cannot be "
         "recorded; clone() the base first";
  CHECK_EQ_OR_RETURN(view.is_global(), base.is_global())
      << "an in-place operation cannot be recorded across to_global() or to_local(); clone() the "
         "tensor first";
  CHECK_OR_RETURN(!base.is_global() || JUST(global::SpansTheWorld(base.global().layout.placement)))
      << Error::NotImplementedError()
      << "an in-place operation on a global tensor that has views is recorded only if its "
         "placement "
         "has every rank; use x[index] = value, or clone() the view";
  const global::Mirror* const mirror =
      view.is_global() && base.global().mirror == nullptr ? view.global().mirror.get() : nullptr;
  ViewGeometry geometry(Frame::Of(base, base),
                        Frame::Of(view, mirror != nullptr ? mirror->whole : base));
  if (mirror != nullptr) {
    geometry.mirrored_ = Frame::Of(mirror->source, base);
    geometry.mirrored_slices_ = mirror->slices;
  }
  Frame& frame = geometry.view_;
  for (int d = 0; d < view.ndim(); ++d) {
    if (frame.strides[d] != 0 || view.shape()[d] <= 1 || view.numel() == 0) continue;
    geometry.repeated_.push_back(d);
    frame.spec.shape[d] = frame.shape[d] = 1;
  }
  return geometry;
}

Maybe<Tensor> ViewGeometry::NewBase() const {
  int64_t before = 0;
  int64_t after = 0;
  for (size_t d = 0; d < base_.shape.size(); ++d)
    (base_.strides[d] < 0 ? before : after) +=
        std::max<int64_t>(base_.shape[d] - 1, 0) * std::abs(base_.strides[d]);
  const Tensor memory =
      JUST(Tensor::Empty({before + 1 + after}, base_.spec.dtype, base_.spec.device));
  Tensor local = JUST(memory.View(base_.shape, base_.strides, before));
  if (!base_.spec.layout.has_value()) return local;
  return global::MakeTensor(base_.spec.shape, {*base_.spec.layout, local, /*is_row_major=*/false});
}

Maybe<Tensor> ViewGeometry::CutFrom(const Tensor& base) const {
  std::shared_ptr<global::Mirror> mirror;
  if (mirrored_.has_value()) {
    const Tensor source = mirrored_->Wrap(JUST(mirrored_->CutFrom(MemoryOf(base))), base);
    Tensor whole = JUST(global::GatherForMirror(source, mirrored_slices_));
    if (!mirrored_slices_.has_value()) whole = JUST(functional::Contiguous(whole));
    mirror = std::make_shared<global::Mirror>(source, whole, source.storage().version(),
                                              mirrored_slices_);
  }
  Tensor view = view_.Wrap(JUST(view_.CutFrom(mirror != nullptr ? mirror->whole : MemoryOf(base))),
                           base, mirror);
  view.MarkViewOf(base);
  return view;
}

Maybe<Tensor> ViewGeometry::Embed(const Tensor& view_grad) const {
  const Tensor once = repeated_.empty()
                          ? view_grad
                          : JUST(functional::ReduceSum(view_grad, repeated_, /*keepdim=*/true));
  Tensor base = JUST(functional::ZeroInPlace(JUST(NewBase())));
  JUST(functional::CopyInPlace(JUST(CutFrom(base)), once));
  return base;
}

Maybe<std::array<Tensor, 2>> ViewGeometry::Separate(const Tensor& base_grad) const {
  const Tensor outside = JUST(functional::CopyInPlace(JUST(NewBase()), base_grad));
  const Tensor view = JUST(CutFrom(outside));
  const Tensor inside = JUST(functional::Clone(view));
  JUST(functional::ZeroInPlace(view));
  return std::array{outside, inside};
}

}  // namespace oneflow::autograd
