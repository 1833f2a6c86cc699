// The thread-local grad mode, which says whether ops are recorded in the autograd graph.
#ifndef ONEFLOW_CORE_AUTOGRAD_MODE_H_
#define ONEFLOW_CORE_AUTOGRAD_MODE_H_

#include <utility>

namespace oneflow::autograd {

struct Mode {
  bool is_enabled = true;
  bool is_inference = false;  // Inference mode: nothing is recorded, even if is_enabled is set.
  // Whether an op that makes the first NaN fails, and whether one that makes the first infinity
  // does.
  bool detects_nans = false;
  bool detects_infinities = false;
  // While NaNs are detected, the path of the running nn.Module, or null. It has static lifetime.
  const char* module_path = nullptr;
};

Mode& ThreadMode();

inline bool IsRecording() {
  const Mode& mode = ThreadMode();
  return mode.is_enabled && !mode.is_inference;
}

// Sets Mode::is_enabled for a scope, and restores the previous value afterward.
class GradMode {
 public:
  explicit GradMode(bool is_enabled)
      : mode_(ThreadMode()), was_enabled_(std::exchange(mode_.is_enabled, is_enabled)) {}
  GradMode(const GradMode&) = delete;
  GradMode& operator=(const GradMode&) = delete;
  ~GradMode() { mode_.is_enabled = was_enabled_; }

 private:
  Mode& mode_;
  bool was_enabled_;
};

}  // namespace oneflow::autograd

#endif  // ONEFLOW_CORE_AUTOGRAD_MODE_H_
