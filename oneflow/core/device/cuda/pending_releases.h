// Memory that the program has let go of, but that queued work may still use. It is released by a
// later call that finds the work done, or else by a background thread.
#ifndef ONEFLOW_CORE_DEVICE_CUDA_PENDING_RELEASES_H_
#define ONEFLOW_CORE_DEVICE_CUDA_PENDING_RELEASES_H_

#include "oneflow/core/device/buffer.h"
#include "oneflow/core/device/cuda/streams.h"

namespace oneflow::cuda {

// Takes the buffer, and destroys it once the event is done.
void ReleaseAfter(Event event, Buffer&& buffer);

// Destroys the device's buffers whose events are done. That may run the host language.
void ReleaseFinished(int device);

// Waits for the events of all the device's buffers, and destroys those.
void ReleaseAllPending(int device);

}  // namespace oneflow::cuda

#endif  // ONEFLOW_CORE_DEVICE_CUDA_PENDING_RELEASES_H_
