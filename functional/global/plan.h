// How one op runs on global tensors. By default its inputs are gathered, every member runs it on
// the whole, and its results are broadcast. A rule (rules.h) changes that where it knows better.
#ifndef FUNCTIONAL_GLOBAL_PLAN_H_
#define FUNCTIONAL_GLOBAL_PLAN_H_

#include <optional>
#include <type_traits>

#include "absl/functional/function_ref.h"
#include "functional/types/for_each_tensor.h"
#include "oneflow/core/global/state.h"

namespace oneflow::global {

// It refers to the functor's arguments, and puts this rank's pieces in their place.
class Plan {
 public:
  struct Input {
    Sbp sbp() const { return whole.global().layout.sbp; }

    Tensor* argument;
    Tensor whole;
    Sbp wanted = Sbp::Broadcast();
  };

  // What a rule decides, beside each input's `wanted`.
  struct Results {
    Sbp sbp = Sbp::Broadcast();
    int64_t length = 0;  // Of the split dimension.
    // Whether the op can fail on some pieces and not on others. The members then compare outcomes.
    bool can_fail = false;
    // Whether they can differ from rank to rank. The first member's then stand.
    bool are_random = false;
    // For views of a split tensor: whether they are row-major whatever their strides say, and
    // whether they must be copies after all.
    bool are_row_major = false;
    bool are_copies = false;
  };

  explicit Plan(const char* op);

  template <typename T>
  void Add(T& argument) {
    functional::ForEachTensor(argument,
                              [this](Tensor& tensor) { inputs_.push_back({&tensor, tensor}); });
  }
  void Add(std::optional<Device>& device) { device_ = &device; }
  void Writes(const Tensor& argument) { target_ = &Of(argument); }
  // Fails unless all the tensors are global, with one placement. The rest need that.
  Maybe<void> Check();

  comm::Group group() const { return placement().group(); }
  absl::Span<Input> inputs() { return absl::MakeSpan(inputs_); }
  Input& Of(const Tensor& argument);
  const Input* target() const { return target_; }
  Results& results() { return results_; }
  // For the collectives that the op makes.
  uint64_t& purpose() { return purpose_; }

  template <typename Functor>
  auto Run(const Functor& functor) -> decltype(functor()) {
    using Result = decltype(functor().value());
    if constexpr (std::is_void_v<Result> || std::same_as<Result, Tensor> || requires(Result r) {
                    { r[0] } -> std::same_as<Tensor&>;
                  }) {
      Maybe<TensorTuple> outputs = Execute([&] { return ToTuple(functor()); });
      if (!outputs.IsOk()) return std::move(outputs).error();
      return FromTuple<Result>(std::move(outputs).value());
    } else {
      // Every rank of the world needs such a result itself.
      if (Maybe<void> gathered = GatherEverywhere(); !gathered.IsOk())
        return std::move(gathered).error();
      return functor();
    }
  }

 private:
  using Functor = absl::FunctionRef<Maybe<TensorTuple>()>;

  template <typename Result>
  static Maybe<TensorTuple> ToTuple(Maybe<Result> result) {
    if (!result.IsOk()) return std::move(result).error();
    TensorTuple tensors;
    if constexpr (!std::is_void_v<Result>)
      functional::ForEachTensor(result.value(),
                                [&](const Tensor& tensor) { tensors.push_back(tensor); });
    return tensors;
  }

  template <typename Result>
  static Maybe<Result> FromTuple([[maybe_unused]] TensorTuple tensors) {
    if constexpr (std::is_void_v<Result>) {
      return Ok();
    } else if constexpr (std::same_as<Result, Tensor>) {
      return std::move(tensors[0]);
    } else if constexpr (std::same_as<Result, TensorTuple>) {
      return tensors;
    } else {
      return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
        return Result{std::move(tensors[kIndex])...};
      }(std::make_index_sequence<std::tuple_size_v<Result>>());
    }
  }

  Placement placement() const { return inputs_[0].whole.global().layout.placement; }
  Maybe<void> GatherEverywhere();
  Maybe<TensorTuple> Execute(Functor functor);
  Maybe<TensorTuple> RunOnPieces(Functor functor);
  Maybe<void> WriteBack(const Tensor& piece);
  Maybe<Tensor> Wrap(const Tensor& piece, std::shared_ptr<Mirror>& mirror) const;
  std::string Describe(const TensorTuple& outputs) const;
  Maybe<TensorTuple> Imitate(std::string_view description) const;

  const char* op_;
  uint64_t purpose_ = 0;
  absl::InlinedVector<Input, 3> inputs_;
  std::optional<Device>* device_ = nullptr;
  Input* target_ = nullptr;
  Results results_;
};

// For an op that takes no global tensors.
Error RefuseGlobal(const char* op, const Tensor& tensor);

// Requires that one of the arguments holds a global tensor.
template <typename... Values>
Error RefuseAnyGlobal(const char* op, const Values&... values) {
  const Tensor* found = nullptr;
  (functional::ForEachTensor(
       values, [&](const Tensor& tensor) { found = tensor.is_global() ? &tensor : found; }),
   ...);
  return RefuseGlobal(op, *found);
}

}  // namespace oneflow::global

#endif  // FUNCTIONAL_GLOBAL_PLAN_H_
