// Includes everything that the generated op entry points use, and that a gradient formula or an SBP
// rule in the YAML may refer to.
#ifndef FUNCTIONAL_DISPATCH_ENTRY_H_
#define FUNCTIONAL_DISPATCH_ENTRY_H_

#include <cmath>

#include "functional/autograd/formula_helpers.h"
#include "functional/autograd/history.h"
#include "functional/autograd/recording.h"
#include "functional/autograd/step.h"
#include "functional/common/factory_options.h"
#include "functional/dispatch/blame.h"
#include "functional/dispatch/pending_operands.h"
#include "functional/global/fingerprints.h"
#include "functional/global/rules.h"
#include "functional/types/for_each_tensor.h"
#include "oneflow/core/autograd/mode.h"
#include "oneflow/core/comm/control/skip_guard.h"
#include "oneflow/core/common/catch_exceptions.h"
#include "oneflow/core/device/cpu/interruption.h"

// Like JUST, but adds no stack frame, since users do not have the generated source to look at.
#define OF_PASS_ON(...)                                         \
  __extension__({                                               \
    auto of_passed = (__VA_ARGS__);                             \
    if (!of_passed.IsOk()) return std::move(of_passed).error(); \
    std::move(of_passed).value();                               \
  })

#endif  // FUNCTIONAL_DISPATCH_ENTRY_H_
