// The shape, strides and offset of a view within its base. They are enough to pass gradients
// between the two, so a view does not need to remember the ops that created it.
#ifndef FUNCTIONAL_AUTOGRAD_VIEW_GEOMETRY_H_
#define FUNCTIONAL_AUTOGRAD_VIEW_GEOMETRY_H_

#include <array>
#include <optional>

#include "oneflow/core/common/dims.h"
#include "oneflow/core/global/tensor_spec.h"

namespace oneflow::autograd {

// Embed and Separate are built from ops, so they are differentiable themselves.
class ViewGeometry {
 public:
  static Maybe<ViewGeometry> Of(const Tensor& view, const Tensor& base);

  // Returns the base's gradient, given the view's. It is zero outside the view.
  Maybe<Tensor> Embed(const Tensor& view_grad) const;
  // Splits the base's gradient in two: a copy with zeros in the view's elements, and the values
  // that those elements had, in the view's shape.
  Maybe<std::array<Tensor, 2>> Separate(const Tensor& base_grad) const;

 private:
  // The geometry of a tensor, or of a global tensor's shard, relative to the tensor that it views.
  struct Frame {
    static Frame Of(const Tensor& tensor, const Tensor& viewed);
    // Returns the tensor whose shard is `local`, as a view of `base`.
    Tensor Wrap(const Tensor& local, const Tensor& base,
                std::shared_ptr<global::Mirror> mirror = nullptr) const;
    Maybe<Tensor> CutFrom(const Tensor& local) const;

    TensorSpec spec;
    Shape shape;
    Strides strides;
    int64_t offset;
    global::Lineage lineage = {};
  };

  ViewGeometry(Frame base, Frame view) : base_(std::move(base)), view_(std::move(view)) {}

  // Allocates an uninitialized tensor with the base's shape and strides.
  Maybe<Tensor> NewBase() const;
  Maybe<Tensor> CutFrom(const Tensor& base) const;

  Frame base_;
  // The broadcast dimensions, listed in `repeated_`, have size 1 here.
  Frame view_;
  // The source of the view's global::Mirror, if the view has a mirror and the base does not.
  std::optional<Frame> mirrored_;
  std::optional<global::SliceSet> mirrored_slices_;
  PerDim<int32_t> repeated_;
};

}  // namespace oneflow::autograd

#endif  // FUNCTIONAL_AUTOGRAD_VIEW_GEOMETRY_H_
