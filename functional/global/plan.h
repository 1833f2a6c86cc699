// Runs one op on global tensors.
//
// A "member" is a rank of the tensors' placement, a "piece" is a member's local shard, and the
// "whole" is the global tensor. The op's generated entry point creates a Plan, adds the arguments,
// applies the op's SBP rule (rules.h) and calls Run. Run converts each input to the SBP that the
// plan wants, calls the ordinary functor on the shards, and wraps the results as global tensors.
//
// The default plan is correct for any op: every input is gathered, every member computes the whole
// result, and the results are broadcast. A rule changes the plan to avoid that where it can.
#ifndef FUNCTIONAL_GLOBAL_PLAN_H_
#define FUNCTIONAL_GLOBAL_PLAN_H_

#include <optional>
#include <type_traits>

#include "absl/functional/function_ref.h"
#include "functional/global/checked_call.h"
#include "functional/global/fingerprints.h"
#include "functional/types/for_each_tensor.h"
#include "oneflow/core/global/state.h"

namespace oneflow::global {

// Points to the functor's arguments, and replaces each global tensor with this rank's shard.
class Plan {
 public:
  struct Input {
    Sbp sbp() const { return whole.global().layout.sbp; }

    Tensor* argument;
    Tensor whole;
    Sbp wanted = Sbp::Broadcast();
    // For a partial sum that stays one: whether the members must add up their terms first.
    bool settles = false;
    // For a split input that is gathered: the only slices that the op uses, if those are few. The
    // rule either gives them and rewrites the arguments to suit, or gives the index that names
    // them.
    std::optional<SliceSet> slices = std::nullopt;
    const Input* slice_index = nullptr;
    bool slice_index_wraps = false;
  };

  // What a rule decides about the results. The rule also sets each input's `wanted` SBP.
  struct Results {
    Sbp sbp = Sbp::Broadcast();
    int64_t length = 0;  // The global size of the split dimension.
    // Whether the op can fail on some shards and not on others. If so, the members exchange their
    // outcomes, so that all of them fail together.
    bool can_fail = false;
    // Whether the results can differ between ranks. If so, the first member's are broadcast.
    bool are_random = false;
    // For results that are views of a split tensor: whether they count as contiguous on all ranks
    // regardless of their local strides, and whether they must be copied instead of staying views.
    bool are_row_major = false;
    bool are_copies = false;
    // A result with fewer dimensions than this is a sum over the split one, and so a partial sum.
    int min_split_ndim = 0;
    // Whether the op writes all of its target without reading it, which starts a new lineage.
    bool overwrite_target = false;
  };

  explicit Plan(const char* op) : op_(op), arguments_(op) {}

  // Call it for each argument, before the rule.
  template <typename T>
  void Add(T& argument) {
    MixArgument(arguments_, argument);
    if constexpr (std::same_as<T, Operand>) {
      if (argument.number() != nullptr)
        number_category_ = std::max(number_category_, argument.number()->category());
    }
    if constexpr (std::same_as<T, std::optional<Device>>) {
      device_ = &argument;
    } else if constexpr (functional::kHoldsTensors<T>) {
      functional::ForEachTensor(argument,
                                [this](Tensor& tensor) { inputs_.push_back({&tensor, tensor}); });
    }
  }
  void Writes(const Tensor& argument) { target_ = &Of(argument); }
  // Fails unless all the tensors are global and have the same placement. The methods below require
  // that it has succeeded.
  Maybe<void> Check();

  comm::Group group() const { return placement().group(); }
  absl::Span<Input> inputs() { return absl::MakeSpan(inputs_); }
  Input& Of(const Tensor& argument);
  const Input* target() const { return target_; }
  Results& results() { return results_; }
  // What the collectives of this op must agree on. It is valid inside the functor.
  const Purpose& purpose() const { return purpose_; }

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
      // The result is not a tensor, so every rank of the world must compute it from the whole.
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
  void DerivePurpose();
  Maybe<void> TakePieces();
  Lineage LineageOfResult(size_t index) const;
  Sbp SbpOfResult(size_t ndim) const;
  Maybe<Tensor> Wrap(const Tensor& piece, size_t index, std::shared_ptr<Mirror>& mirror) const;
  std::string Describe(const TensorTuple& outputs) const;
  Maybe<TensorTuple> ResultsFromDescription(std::string_view description) const;

  const char* op_;
  Fingerprint arguments_;
  DTypeCategory number_category_ = DTypeCategory::kBool;
  Purpose purpose_;
  absl::InlinedVector<Input, 3> inputs_;
  std::optional<Device>* device_ = nullptr;
  Input* target_ = nullptr;
  Results results_;
};

// Runs `functor` on the tensors, or on their shards as `rule` decides if they are global. It is for
// a kernel that is not an op of its own. `arguments` covers whatever else the results depend on.
Maybe<TensorTuple> RunWithRule(const char* op, Fingerprint arguments, TensorTuple tensors,
                               absl::FunctionRef<void(Plan&)> rule,
                               absl::FunctionRef<Maybe<TensorTuple>(const TensorTuple&)> functor);

// Returns the error for a global tensor given to an op that supports only local ones.
Error RefuseGlobal(const char* op, const Tensor& tensor);

// Calls RefuseGlobal on a global tensor among `values`. Requires that there is one.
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
