// Where a view lies in its base. That is all that a gradient needs to pass between the two, so a
// view need not remember the ops that made it.
#ifndef FUNCTIONAL_AUTOGRAD_VIEW_GEOMETRY_H_
#define FUNCTIONAL_AUTOGRAD_VIEW_GEOMETRY_H_

#include <array>
#include <optional>

#include "oneflow/core/common/dims.h"
#include "oneflow/core/global/tensor_spec.h"

namespace oneflow::autograd {

// Its functions are made of ops, and so have gradients of their own.
class ViewGeometry {
 public:
  static Maybe<ViewGeometry> Of(const Tensor& view, const Tensor& base);

  // The base's gradient, for that of the view.
  Maybe<Tensor> Embed(const Tensor& view_grad) const;
  // The base's gradient with zeros in the window, and what was there.
  Maybe<std::array<Tensor, 2>> Separate(const Tensor& base_grad) const;

 private:
  // A tensor, or a global one's piece, relative to the one that it views.
  struct Frame {
    static Frame Of(const Tensor& tensor, const Tensor& viewed);
    Maybe<Tensor> Wrap(const Tensor& local, std::shared_ptr<global::Mirror> mirror = nullptr) const;
    Maybe<Tensor> CutFrom(const Tensor& local) const;

    TensorSpec spec;
    Shape shape;
    Strides strides;
    int64_t offset;
  };

  ViewGeometry(Frame base, Frame view) : base_(std::move(base)), view_(std::move(view)) {}

  // Uninitialized, and laid out as the base is.
  Maybe<Tensor> NewBase() const;
  Maybe<Tensor> CutFrom(const Tensor& base) const;

  Frame base_;
  Frame view_;                     // With one step along each of `repeated_`.
  std::optional<Frame> mirrored_;  // What the view's mirror gathers, if the base has none.
  PerDim<int32_t> repeated_;
};

}  // namespace oneflow::autograd

#endif  // FUNCTIONAL_AUTOGRAD_VIEW_GEOMETRY_H_
