#include "functional/common/checks.h"
#include "functional/common/elementwise.h"
#include "functional/common/index_selection.h"
#include "functional/functional.h"
#include "functional/index.yaml.h"
#include "oneflow/user/kernels/index/histogram.h"
#include "oneflow/user/kernels/index/nonzero.h"

namespace oneflow::functional::impl {
namespace {

using kernels::PutMode;
using kernels::Selection;

// A kernel that finds an index out of bounds does not know which argument held it.
template <typename T>
Maybe<T> BlamingIndex(std::string_view name, Maybe<T> result) {
  if (result.IsOk() || result.error().kind() != ErrorKind::kIndex) return result;
  return std::move(result).error() << Named(name, "");
}

// The slices of `input` along `dim` at each element of a vector.
Maybe<Selection> Slices(const Tensor& input, int dim, const Tensor& index) {
  CHECK_LE_OR_RETURN(index.ndim(), 1)
      << Error::IndexError() << Named("index") << " must be a vector, but got shape "
      << ToString(index.shape());
  Shape shape(input.ndim(), 1);
  shape[dim] = index.numel();
  Selection selection =
      AlongDim(JUST(functional::Reshape(JUST(AsIndex(input, index)), shape)), dim);
  selection.shape = input.shape();
  selection.shape[dim] = index.numel();
  return selection;
}

// `src` is a tensor of the input's dtype, or a number.
Maybe<Tensor> ScatterAlong(const Tensor& input, int32_t dim, const Tensor& index,
                           const Operand& src, PutMode mode, Destination destination) {
  const int d = JUST(WrapDim(dim, input.ndim()));
  const Tensor indices = JUST(AtLeast1D(JUST(AsIndexOrEmpty(input, index))));
  Tensor values = src.tensor() != nullptr
                      ? *src.tensor()
                      : JUST(functional::Full({}, *src.number(), input.dtype(), input.device()));
  JUST(CheckSource(input, values, "src"));
  if (indices.numel() == 0) return Unchanged(input, destination);
  JUST(CheckWithin(indices, JUST(AtLeast1D(input)), "input", d));
  if (src.tensor() != nullptr) {
    values = JUST(AtLeast1D(values));
    JUST(CheckWithin(indices, values, "src", Selection::kNone));
    values = JUST(values.View(indices.shape(), values.strides()));
  }
  Tensor output = JUST(Unchanged(input, destination));
  Selection selection = AlongDim(indices, d);
  selection.is_target_new = destination.target() == nullptr;
  JUST(BlamingIndex("index",
                    PutSafely(JUST(AtLeast1D(output)), std::move(selection), values, mode)));
  return output;
}

// Returns the product of the values of `src` that go to each element of `ones`, in 64 bits. Sorting
// makes those values neighbors, and each round doubles the number that a running product covers.
Maybe<Tensor> ScatteredProducts(const Tensor& ones, int32_t dim, const Tensor& index,
                                const Tensor& src) {
  const auto [targets, order] = JUST(functional::Sort(index, dim));
  const DType dtype = IsIntegerOrBool(src.dtype()) ? src.dtype() : WidestLike(src.dtype());
  Tensor products = JUST(functional::ToDType(
      JUST(functional::Gather(JUST(functional::AtLeast1d(src)), dim, order)), dtype));
  const int64_t length = index.shape()[JUST(WrapDim(dim, index.ndim()))];
  for (int64_t shift = 1; shift < length; shift *= 2) {
    const auto part = [&](const Tensor& lines, int64_t start) {
      return functional::Narrow(lines, dim, start, length - shift);
    };
    const Tensor later = JUST(part(targets, shift));
    const Tensor is_shared = JUST(functional::Equal(later, JUST(part(targets, 0))));
    const Tensor earlier = JUST(functional::Where(is_shared, JUST(part(products, 0)), true));
    const Tensor grown = JUST(functional::Mul(JUST(part(products, shift)), earlier));
    products =
        JUST(functional::Cat({JUST(functional::Narrow(products, dim, 0, shift)), grown}, dim));
  }
  return functional::Scatter(JUST(functional::ToDType(ones, dtype)), dim, targets, products);
}

}  // namespace

Maybe<Tensor> Gather(const Tensor& input, int32_t dim, const Tensor& index) {
  const int d = JUST(WrapDim(dim, input.ndim()));
  const Tensor source = JUST(AtLeast1D(input));
  const Tensor indices = JUST(AtLeast1D(JUST(AsIndexOrEmpty(input, index))));
  if (index.numel() == 0) return JUST(Tensor::Empty(index.shape(), input.dtype(), input.device()));
  JUST(CheckWithin(indices, source, "input", d));
  const Tensor output = JUST(BlamingIndex("index", kernels::Take(source, AlongDim(indices, d))));
  return index.ndim() > 0 ? output : JUST(output.View({}, {}));
}

Maybe<Tensor> IndexSelect(const Tensor& input, int32_t dim, const Tensor& index) {
  const int d = JUST(WrapDim(dim, input.ndim()));
  CHECK_OR_RETURN(input.ndim() > 0 || index.numel() == 1)
      << "a 0-d input takes one " << Named("index") << ", but got " << index.numel();
  const Tensor source = JUST(AtLeast1D(input));
  const Tensor output =
      JUST(BlamingIndex("index", kernels::Take(source, JUST(Slices(source, d, index)))));
  return input.ndim() > 0 ? output : JUST(output.View({}, {}));
}

Maybe<Tensor> TakeAlongDim(const Tensor& input, const Tensor& indices, std::optional<int32_t> dim) {
  if (!dim.has_value()) {
    const Tensor flat = JUST(functional::Reshape(JUST(AsIndex(input, indices)), {-1}));
    return TakeAlongDim(JUST(functional::Reshape(input, {-1})), flat, 0);
  }
  const int d = JUST(WrapDim(*dim, input.ndim()));
  CHECK_EQ_OR_RETURN(indices.ndim(), input.ndim())
      << Named("indices") << " must have the input's " << input.ndim() << " dimensions, but has "
      << indices.ndim();
  if (input.ndim() == 0)
    return JUST(functional::Reshape(JUST(TakeAlongDim(input, indices, std::nullopt)), {}));
  Selection selection = AlongDim(JUST(AsIndex(input, indices)), d);
  Shape shape = input.shape();
  shape[d] = 1;
  selection.shape = JUST(BroadcastShapes(shape, indices.shape()));
  selection.wraps = true;
  shape = selection.shape;
  shape[d] = input.shape()[d];
  return JUST(
      BlamingIndex("indices", kernels::Take(JUST(functional::Expand(input, shape)), selection)));
}

Maybe<Tensor> Scatter(const Tensor& input, int32_t dim, const Tensor& index, const Tensor& src,
                      Destination destination) {
  return JUST(ScatterAlong(input, dim, index, src, PutMode::kAssign, destination));
}

Maybe<Tensor> ScatterValue(const Tensor& input, int32_t dim, const Tensor& index, Scalar value,
                           Destination destination) {
  return JUST(ScatterAlong(input, dim, index, value, PutMode::kAssign, destination));
}

Maybe<Tensor> ScatterAdd(const Tensor& input, int32_t dim, const Tensor& index, const Tensor& src,
                         Destination destination) {
  return JUST(ScatterAlong(input, dim, index, src, PutMode::kAdd, destination));
}

Maybe<Tensor> IndexAdd(const Tensor& input, int32_t dim, const Tensor& index, const Tensor& source,
                       Scalar alpha, Destination destination) {
  const int d = JUST(WrapDim(dim, input.ndim()));
  const Selection selection = JUST(Slices(JUST(AtLeast1D(input)), d, index));
  JUST(CheckSource(input, source, "source"));
  CHECK_OR_RETURN(JUST(AtLeast1D(source)).shape() == selection.shape)
      << Named("source") << " must have shape " << ToString(selection.shape)
      << ", the input's with a slice for each index, but got " << ToString(source.shape());
  Tensor values = source;
  if (!alpha.IsTheInteger(1)) {
    // Both are indexed by DTypeCategory.
    constexpr const char* kAllowed[] = {"a bool", "an integer", "a real number", "a number"};
    constexpr const char* kGiven[] = {"bool", "integer", "float", "complex number"};
    const DTypeCategory allowed = CategoryOf(input.dtype());
    CHECK_OR_RETURN(alpha.category() <= allowed)
        << Named("alpha") << " must be " << kAllowed[static_cast<int>(allowed)]
        << " for a result of " << input.dtype() << ", but got the "
        << kGiven[static_cast<int>(alpha.category())] << " " << alpha;
    values = JUST(functional::Mul(source, alpha));
  }
  Tensor output = JUST(Unchanged(input, destination));
  JUST(BlamingIndex("index", PutSafely(JUST(AtLeast1D(output)), selection, values, PutMode::kAdd)));
  return output;
}

Maybe<Tensor> MaskedSelect(const Tensor& input, const Tensor& mask) {
  JUST(CheckMask(mask, "mask"));
  JUST(CheckSameDevice(input, mask, "mask"));
  const Shape shape = JUST(BroadcastShapes(input.shape(), mask.shape()));
  const Tensor flags = JUST(functional::Contiguous(JUST(functional::Expand(mask, shape))));
  Selection selection = AlongDim(JUST(kernels::FlatNonzero(flags)), 0);
  selection.is_trusted = true;
  return JUST(kernels::Take(JUST(functional::Reshape(JUST(functional::Expand(input, shape)), {-1})),
                            selection));
}

Maybe<Tensor> Nonzero(const Tensor& input) {
  const Tensor flags = JUST(functional::Contiguous(JUST(functional::ToBool(input))));
  return JUST(kernels::Unravel(JUST(kernels::FlatNonzero(flags)), input.shape()));
}

Maybe<Tensor> BinCount(const Tensor& input, const std::optional<Tensor>& weights,
                       int64_t minlength) {
  CHECK_EQ_OR_RETURN(input.ndim(), 1)
      << Named("input") << " must be a vector, but got shape " << ToString(input.shape());
  CHECK_OR_RETURN(CategoryOf(input.dtype()) == DTypeCategory::kInteger)
      << Error::NotImplementedError() << Named("input") << " must hold integers, but got "
      << input.dtype();
  CHECK_GE_OR_RETURN(minlength, 0)
      << Named("minlength") << " must be at least 0, but got " << minlength;
  if (weights.has_value()) {
    CHECK_OR_RETURN(weights->shape() == input.shape())
        << Named("weights") << " must have the input's shape, " << ToString(input.shape())
        << ", but got " << ToString(weights->shape());
    CHECK_OR_RETURN(!IsComplex(weights->dtype()))
        << Error::NotImplementedError() << Named("weights") << " must be real, but got "
        << weights->dtype();
    JUST(CheckSameDevice(input, *weights, "weights"));
  }
  int64_t bins = minlength;
  if (input.numel() > 0) {
    const auto extremes = JUST(functional::ReduceMinAndMax(input));
    const int64_t least = JUST(SaturatedItem(extremes[0]));
    const int64_t most = JUST(SaturatedItem(extremes[1]));
    CHECK_GE_OR_RETURN(least, 0) << Named("input") << " must hold no negative number, but has "
                                 << least;
    CHECK_LT_OR_RETURN(most, std::numeric_limits<int64_t>::max())
        << Named("input") << " asks for too many bins, since it has a number of at least " << most;
    bins = std::max(bins, most + 1);
  }
  Tensor output = JUST(functional::Zeros(
      {bins}, weights.has_value() ? DType::kFloat64 : DType::kInt64, input.device()));
  JUST(kernels::AddToBins(input, weights, output));
  if (weights.has_value() && weights->dtype() == DType::kFloat32)
    return JUST(functional::ToFloat32(output));
  return output;
}

Maybe<Tensor> ScatterCombining(const Tensor& input, int32_t dim, const Tensor& index,
                               const Tensor& src, std::string_view reduce,
                               Destination destination) {
  CHECK_OR_RETURN(reduce == "add" || reduce == "multiply")
      << Named("reduce") << " must be 'add' or 'multiply', but got '" << reduce << "'";
  if (reduce == "add")
    return JUST(destination.target() != nullptr
                    ? functional::ScatterAddInPlace(input, dim, index, src)
                    : functional::ScatterAdd(input, dim, index, src));
  if (IsFloat(input.dtype()))
    return JUST(destination.target() != nullptr
                    ? functional::ScatterReduceInPlace(input, dim, index, src, "prod")
                    : functional::ScatterReduce(input, dim, index, src, "prod"));
  const Tensor ones = JUST(functional::OnesLike(input));
  // This checks the arguments.
  Tensor factors = JUST(functional::Scatter(ones, dim, index, src));
  if (index.ndim() > 0 && index.numel() > 0)
    factors = JUST(ScatteredProducts(ones, dim, index, src));
  const Tensor product = JUST(functional::Mul(JUST(KeptFromWrite(input, destination)), factors));
  return JUST(Delivered(JUST(functional::ToDType(product, input.dtype())), destination));
}

Maybe<Tensor> ScatterCombiningValue(const Tensor& input, int32_t dim, const Tensor& index,
                                    Scalar value, std::string_view reduce,
                                    Destination destination) {
  const Tensor src =
      JUST(functional::Expand(JUST(functional::NewFull(input, {}, value)), index.shape()));
  return JUST(ScatterCombining(input, dim, index, src, reduce, destination));
}

}  // namespace oneflow::functional::impl
