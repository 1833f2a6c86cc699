// All that the generated entries use, and that a formula or a rule in the YAML may name.
#ifndef FUNCTIONAL_ENTRY_H_
#define FUNCTIONAL_ENTRY_H_

#include <cmath>

#include "functional/autograd/history.h"
#include "functional/autograd/recording.h"
#include "functional/autograd/step.h"
#include "functional/creation.h"
#include "functional/global/rules.h"
#include "functional/gradients/elementwise.h"
#include "functional/gradients/global.h"
#include "functional/gradients/indexing.h"
#include "functional/gradients/products.h"
#include "functional/gradients/reductions.h"
#include "functional/gradients/support.h"
#include "functional/tensors_in.h"
#include "oneflow/core/autograd/mode.h"
#include "oneflow/core/comm/attendance.h"
#include "oneflow/core/common/catch_exceptions.h"

// JUST without a frame, since generated code is not shipped.
#define OF_PASS_ON(...)                                         \
  __extension__({                                               \
    auto of_passed = (__VA_ARGS__);                             \
    if (!of_passed.IsOk()) return std::move(of_passed).error(); \
    std::move(of_passed).value();                               \
  })

#endif  // FUNCTIONAL_ENTRY_H_
