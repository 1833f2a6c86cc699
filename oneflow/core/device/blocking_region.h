// Lets the host language run its other threads (Python releases the GIL) during long operations.

#ifndef ONEFLOW_CORE_DEVICE_BLOCKING_REGION_H_
#define ONEFLOW_CORE_DEVICE_BLOCKING_REGION_H_

namespace oneflow {

// A scope around a long kernel or a wait. Python releases the GIL inside it. Regions may nest.
class BlockingRegion {
 public:
  // `enter` returns a token for `leave`, or null if there is nothing to undo.
  struct Hooks {
    void* (*enter)();
    void (*leave)(void* token);
  };

  // Sets the process's hooks. Call it once, before any op runs.
  static void Install(Hooks hooks);

  explicit BlockingRegion(bool is_long = true) : token_(is_long ? Enter() : nullptr) {}
  BlockingRegion(const BlockingRegion&) = delete;
  BlockingRegion& operator=(const BlockingRegion&) = delete;
  ~BlockingRegion() {
    if (token_ != nullptr) Leave(token_);
  }

 private:
  static void* Enter();
  static void Leave(void* token);

  void* token_;
};

}  // namespace oneflow

#endif  // ONEFLOW_CORE_DEVICE_BLOCKING_REGION_H_
