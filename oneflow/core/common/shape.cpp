#include "oneflow/core/common/shape.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"

namespace oneflow {
namespace {

// The dimensions from the innermost in memory to the outermost. Ties keep row-major order.
PerDim<int> InnermostFirst(Int64List strides) {
  PerDim<int> order(strides.size());
  std::iota(order.begin(), order.end(), 0);
  absl::c_sort(order, [strides](int a, int b) {
    return std::pair(std::abs(strides[a]), b) < std::pair(std::abs(strides[b]), a);
  });
  return order;
}

bool IsEmpty(Int64List shape) { return absl::c_linear_search(shape, 0); }

}  // namespace

std::string ToString(Int64List values) {
  return absl::StrCat("[", absl::StrJoin(values, ", "), "]");
}

FaultyValue AboutShape(Int64List shape) { return About(Shape(shape.begin(), shape.end())); }

FaultyValue GivenShape(Int64List shape) { return {AboutShape(shape).value, ToString(shape)}; }

Maybe<int64_t> CountElements(Int64List shape) {
  CHECK_LE_OR_RETURN(shape.size(), kMaxDims)
      << "a tensor has at most " << kMaxDims << " dimensions, but got " << shape.size()
      << AboutShape(shape);
  int64_t product = 1;
  for (const int64_t size : shape) {
    CHECK_GE_OR_RETURN(size, 0) << "Trying to create tensor with negative dimension " << Given(size)
                                << ": " << ToString(shape);
    CHECK_OR_RETURN(!__builtin_mul_overflow(product, std::max<int64_t>(size, 1), &product))
        << Named("shape") << " " << GivenShape(shape)
        << " is too large: the product of its sizes overflows int64";
  }
  return IsEmpty(shape) ? 0 : product;
}

Strides ContiguousStrides(Int64List shape) {
  Strides strides(shape.size());
  int64_t stride = 1;
  for (size_t d = shape.size(); d-- > 0;) {
    strides[d] = stride;
    stride *= std::max<int64_t>(shape[d], 1);
  }
  return strides;
}

bool IsContiguous(Int64List shape, Int64List strides) {
  int64_t expected = 1;
  for (size_t d = shape.size(); d-- > 0;) {
    if (shape[d] != 1 && strides[d] != expected) return IsEmpty(shape);
    expected *= shape[d];
  }
  return true;
}

Strides DenseStridesLike(Int64List shape, Int64List strides) {
  // A broadcast dimension has stride 0, so it defines no memory order to preserve.
  if (IsContiguous(shape, strides) || absl::c_linear_search(strides, 0)) {
    return ContiguousStrides(shape);
  }
  Strides dense(shape.size());
  int64_t stride = 1;
  for (const int d : InnermostFirst(strides)) {
    dense[d] = stride;
    stride *= shape[d];
  }
  return dense;
}

bool IsDense(Int64List shape, Int64List strides) {
  int64_t expected = 1;
  for (const int d : InnermostFirst(strides)) {
    if (shape[d] != 1 && strides[d] != expected) return IsEmpty(shape);
    expected *= shape[d];
  }
  return true;
}

bool MayOverlapItself(Int64List shape, Int64List strides) {
  if (IsContiguous(shape, strides) || IsEmpty(shape)) return false;
  int64_t reach = 0;
  for (const int d : InnermostFirst(strides)) {
    if (shape[d] == 1) continue;
    if (std::abs(strides[d]) <= reach) return true;
    reach += (shape[d] - 1) * std::abs(strides[d]);
  }
  return false;
}

Maybe<Shape> InferShape(Int64List requested, int64_t numel) {
  CHECK_LE_OR_RETURN(absl::c_count(requested, -1), 1)
      << "only one dimension can be inferred, but got " << Named("shape") << " "
      << GivenShape(requested);
  Shape shape(requested.begin(), requested.end());
  const auto unknown = absl::c_find(shape, -1);
  if (unknown != shape.end()) *unknown = 1;
  const int64_t known =
      JUST_MSG(CountElements(shape), "invalid " << Named("shape") << " " << GivenShape(requested));
  CHECK_OR_RETURN(unknown == shape.end() || known == 0 ? known == numel : numel % known == 0)
      << Named("shape") << " '" << GivenShape(requested) << "' is invalid for input of size "
      << numel;
  if (unknown != shape.end()) {
    CHECK_NE_OR_RETURN(known, 0) << "cannot reshape tensor of 0 elements into shape "
                                 << GivenShape(requested) << " because the -1 could be any size";
    *unknown = numel / known;
  }
  return shape;
}

std::optional<Strides> ReshapedStrides(Int64List shape, Int64List strides, Int64List new_shape) {
  if (IsContiguous(shape, strides)) return ContiguousStrides(new_shape);
  // Works from the last dimension to the first. Each new dimension takes its elements from an
  // evenly strided run. If the run is too short, it is extended by the next old dimension, whose
  // stride must continue the run.
  Strides result(new_shape.size());
  size_t old = shape.size();
  int64_t run_size = 1;
  int64_t run_stride = 1;
  for (size_t d = new_shape.size(); d-- > 0;) {
    while (run_size % new_shape[d] != 0) {
      if (shape[--old] == 1) continue;
      if (run_size == 1) run_stride = strides[old];
      if (strides[old] != run_stride * run_size) return std::nullopt;
      run_size *= shape[old];
    }
    result[d] = run_stride;
    run_size /= new_shape[d];
    run_stride *= new_shape[d];
  }
  return result;
}

Maybe<Shape> BroadcastShapes(Int64List a, Int64List b) {
  const size_t ndim = std::max(a.size(), b.size());
  const auto size_at = [ndim](Int64List shape, size_t d) {
    return d + shape.size() < ndim ? 1 : shape[d + shape.size() - ndim];
  };
  Shape shape(ndim);
  for (size_t d = 0; d < ndim; ++d) {
    const int64_t size_a = size_at(a, d);
    const int64_t size_b = size_at(b, d);
    CHECK_OR_RETURN(size_a == size_b || size_a == 1 || size_b == 1)
        << "The size of tensor a (" << size_a << ") must match the size of tensor b (" << size_b
        << ") at non-singleton dimension " << d << AboutShape(a) << AboutShape(b);
    shape[d] = size_a == 1 ? size_b : size_a;
  }
  return shape;
}

}  // namespace oneflow
