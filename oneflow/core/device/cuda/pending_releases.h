// Deferred freeing of memory that the program has dropped but queued GPU work may still use. The
// memory is freed by a later call that finds the work finished, or else by a background thread.
#ifndef ONEFLOW_CORE_DEVICE_CUDA_PENDING_RELEASES_H_
#define ONEFLOW_CORE_DEVICE_CUDA_PENDING_RELEASES_H_

#include "oneflow/core/device/buffer.h"
#include "oneflow/core/device/cuda/streams.h"

namespace oneflow::cuda {

// Takes ownership of the buffer, and destroys it after the event has completed.
void ReleaseAfter(Event event, Buffer&& buffer);

// Destroys the device's pending buffers whose events have completed. This may run Python code.
void ReleaseFinished(int device);

// Waits for the events of all the device's pending buffers, and destroys the buffers.
void ReleaseAllPending(int device);

}  // namespace oneflow::cuda

#endif  // ONEFLOW_CORE_DEVICE_CUDA_PENDING_RELEASES_H_
