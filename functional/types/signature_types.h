// The C++ types that correspond to the types in the YAML's op signatures.
// This header is public: see docs/reference/cpp-api.md.

#ifndef FUNCTIONAL_TYPES_SIGNATURE_TYPES_H_
#define FUNCTIONAL_TYPES_SIGNATURE_TYPES_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "functional/types/destination.h"
#include "functional/types/operand.h"
#include "functional/types/tensor_index.h"
#include "oneflow/core/comm/group.h"
#include "oneflow/core/comm/work.h"
#include "oneflow/core/common/dims.h"
#include "oneflow/core/common/dtype.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/common/scalar.h"
#include "oneflow/core/common/shape.h"
#include "oneflow/core/device/device.h"
#include "oneflow/core/device/generator.h"
#include "oneflow/core/global/layout.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow {

using TensorTuple = std::vector<Tensor>;
using OptionalTensors = std::vector<std::optional<Tensor>>;
using TensorSpan = absl::Span<const Tensor>;

}  // namespace oneflow

#endif  // FUNCTIONAL_TYPES_SIGNATURE_TYPES_H_
