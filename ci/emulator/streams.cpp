// Streams and events.

#include <algorithm>
#include <utility>

#include "ci/emulator/machine.h"

namespace emulator {
namespace {

using Clock = std::chrono::steady_clock;

// The work on a stream up to some point.
struct Mark {
  cudaStream_t stream;
  size_t position;
};

struct Callback {
  Mark mark;
  std::function<void(cudaError_t)> run;
};

auto& callbacks = *new std::deque<Callback>;

// False if it came to work that is not ready.
bool RunUntil(const Mark& mark) {
  CUstream_st& stream = *mark.stream;
  while (stream.done < mark.position) {
    const auto& is_ready = stream.queue.front().is_ready;
    if (machine.fatal_error == cudaSuccess && is_ready && !is_ready()) return false;
    const std::function<void()> work = std::move(stream.queue.front().run);
    stream.queue.pop_front();
    ++stream.done;
    if (machine.fatal_error == cudaSuccess && work) work();
  }
  return true;
}

cudaError_t Query(const std::vector<Mark>& marks) {
  const auto done = std::count_if(marks.begin(), marks.end(), RunUntil);
  return done == std::ssize(marks) ? cudaSuccess : cudaErrorNotReady;
}

std::vector<Mark> AllWork(Device& device) {
  std::vector<Mark> marks;
  for (CUstream_st& stream : device.streams) {
    if (!stream.queue.empty()) marks.push_back({&stream, stream.end()});
  }
  return marks;
}

// Other threads may make calls meanwhile.
template <typename Poll>
cudaError_t WaitFor(const Poll& poll) {
  const CountedCall call;
  for (;; std::this_thread::sleep_for(std::chrono::microseconds(200))) {
    if (const cudaError_t status = poll(); status != cudaErrorNotReady)
      return call.fails() ? host_thread.last_error = cudaErrorInvalidValue : status;
  }
}

// Runs the streams up to their callbacks, and then those.
[[noreturn]] void ServeCallbacks() {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    const std::lock_guard lock(machine.mutex);
    std::erase_if(callbacks, [](const Callback& callback) {
      if (!RunUntil(callback.mark)) return false;
      callback.run(machine.fatal_error);
      return true;
    });
  }
}

}  // namespace

cudaStream_t FindStream(cudaStream_t handle) {
  Device& device = CurrentDevice();
  if (host_thread.context != nullptr && host_thread.context != &device) return nullptr;
  if (const auto number = reinterpret_cast<uintptr_t>(handle); number <= 2)
    return &device.streams[number / 2];
  const bool is_known = std::any_of(device.streams.begin(), device.streams.end(),
                                    [handle](const auto& known) { return &known == handle; });
  return is_known ? handle : nullptr;
}

void Push(cudaStream_t stream, std::function<void()> run, std::function<bool()> is_ready) {
  Device& device = machine.devices[stream->device];
  cudaStream_t const legacy = &device.streams[0];
  for (const Mark& mark : AllWork(device)) {
    if (stream == legacy ? mark.stream->is_blocking : stream->is_blocking && mark.stream == legacy)
      stream->queue.push_back({nullptr, [mark] { return RunUntil(mark); }});
  }
  stream->queue.push_back({std::move(run), std::move(is_ready)});
}

}  // namespace emulator

using emulator::AllWork;
using emulator::Call;
using emulator::CallOn;
using emulator::host_thread;
using emulator::Push;
using emulator::Query;

struct CUevent_st {
  int device;
  bool is_timed;
  std::vector<emulator::Mark> marks = {};
  std::shared_ptr<emulator::Clock::time_point> time = nullptr;
};

extern "C" {

cudaError_t cudaDeviceSynchronize() {
  return emulator::WaitFor(
      [] { return Call([] { return Query(AllWork(emulator::CurrentDevice())); }); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return Call([&] {
    *stream = &emulator::CurrentDevice().streams.emplace_back(
        CUstream_st{host_thread.device, flags != cudaStreamNonBlocking});
    return cudaSuccess;
  });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaStreamQuery(cudaStream_t handle) {
  return CallOn(handle, [](cudaStream_t stream) { return Query({{stream, stream->end()}}); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return emulator::WaitFor([stream] { return cudaStreamQuery(stream); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle,
                                  void (*callback)(cudaStream_t, cudaError_t, void*), void* data,
                                  unsigned /*flags*/) {
  static std::once_flag once;
  std::call_once(once, [] { std::thread(emulator::ServeCallbacks).detach(); });
  return CallOn(handle, [&](cudaStream_t stream) {
    emulator::callbacks.push_back(
        {{stream, stream->end()}, [=](cudaError_t status) { callback(handle, status, data); }});
    return cudaSuccess;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned /*flags*/) {
  return CallOn(handle, [&](cudaStream_t stream) {
    Push(stream, nullptr, [marks = event->marks] { return Query(marks) == cudaSuccess; });
    return cudaSuccess;
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return Call([&] {
    *event = new CUevent_st{host_thread.device, (flags & cudaEventDisableTiming) == 0};
    return cudaSuccess;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle) {
  return CallOn(handle, [&](cudaStream_t stream) {
    if (event->device != stream->device) return cudaErrorInvalidResourceHandle;
    event->time = std::make_shared<emulator::Clock::time_point>();
    Push(stream, [time = event->time] { *time = emulator::Clock::now(); });
    event->marks = {{stream, stream->end()}};
    return cudaSuccess;
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return Call([&] { return Query(event->marks); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return emulator::WaitFor([event] { return cudaEventQuery(event); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return Call([&] {
    for (cudaEvent_t const event : {start, end}) {
      if (!event->is_timed || event->time == nullptr) return cudaErrorInvalidResourceHandle;
      if (*event->time == emulator::Clock::time_point()) return cudaErrorNotReady;
    }
    *milliseconds = std::chrono::duration<float, std::milli>(*end->time - *start->time).count();
    return cudaSuccess;
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

// The rest are the driver's.

int cuCtxRecordEvent(void* context, cudaEvent_t event) {
  return Call([&] {
    emulator::Device& device = emulator::machine.devices[event->device];
    if (context != &device) return cudaErrorInvalidResourceHandle;
    event->marks = AllWork(device);
    return cudaSuccess;
  });
}

int cuCtxWaitEvent(void* context, cudaEvent_t event) {
  return Call([&] {
    for (CUstream_st& stream : static_cast<emulator::Device*>(context)->streams)
      stream.queue.push_back(
          {nullptr, [marks = event->marks] { return Query(marks) == cudaSuccess; }});
    return cudaSuccess;
  });
}

// It waits until the word in host memory is at least `value`.
int cuStreamWaitValue32_v2(cudaStream_t handle, uint32_t* word, uint32_t value,
                           unsigned /*flags*/) {
  return CallOn(handle, [&](cudaStream_t stream) {
    Push(stream, nullptr, [=] { return std::atomic_ref(*word).load() >= value; });
    return cudaSuccess;
  });
}

// The function runs on a thread of its own, and the stream waits for it.
int cuLaunchHostFunc(cudaStream_t handle, void (*function)(void*), void* data) {
  const auto is_done = std::make_shared<std::atomic<bool>>(false);
  const auto poll = [=, has_started = false]() mutable {
    if (!std::exchange(has_started, true)) {
      std::thread([=] {
        function(data);
        *is_done = true;
      }).detach();
    }
    return is_done->load();
  };
  return CallOn(handle, [&](cudaStream_t stream) {
    Push(stream, nullptr, poll);
    return cudaSuccess;
  });
}

}  // extern "C"
