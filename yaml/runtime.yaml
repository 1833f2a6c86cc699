- name: set_num_threads
  signature: "Void (Int64 count) => SetNumThreads"
  doc: Sets how many threads a CPU op may use. No result depends on it.

- name: get_num_threads
  signature: "Int64 () => GetNumThreads"
  doc: |
    How many threads a CPU op may use. The default is the least of the CPUs in the affinity mask,
    the cgroup's quota and `OMP_NUM_THREADS`.

- name: _simd_targets
  signature: "StringList () => SimdTargets"
  doc: The instruction sets that can be used here, best first.

- name: _set_simd_target
  signature: "Void (String name) => SetSimdTarget"
  doc: Makes the kernels use one of them. No op may be running.

- name: _cuda_device_count
  signature: "Int64 () => CudaDeviceCount"
  doc: At least 1; otherwise the error says why CUDA cannot be used.

- name: _load_nccl
  signature: "Void () => LoadNccl"
  doc: The error says why NCCL cannot be used.

- name: _cuda_is_emulated
  signature: "Bool () => CudaIsEmulated"
  doc: Whether this is the test build that runs CUDA code on the CPU.

- name: _cuda_synchronize
  signature: "Void (Device? device) => CudaSynchronize"
  doc: See flow.cuda.synchronize.

- name: _cuda_current_device
  signature: "Int64 () => CudaCurrentDevice"
  doc: See flow.cuda.current_device.

- name: _cuda_choose_device
  signature: "Int64 (Device? device) => CudaChooseDevice"
  doc: Sets this thread's GPU, or with None unsets it. Returns the index before, or -1 for none.

- name: _cuda_use_on_any_stream
  signature: "Void (Tensor input) => CudaUseOnAnyStream"
  sbp: composite
  doc: See Tensor.record_stream.

- name: _cuda_memory_use
  signature: "Int64List (Device? device) => CudaMemoryUse"
  doc: The bytes in use, now and at the peak.

- name: _cuda_reset_peak_memory_use
  signature: "Void (Device? device) => CudaResetPeakMemoryUse"
  doc: See flow.cuda.reset_peak_memory_stats.

- name: _cuda_empty_cache
  signature: "Void () => CudaEmptyCache"
  doc: See flow.cuda.empty_cache.

- name: _begin_deferring_checks
  signature: "Void () => BeginDeferring"
  doc: See flow.cuda.deferred_checks.

- name: _end_deferring_checks
  signature: "Void () => EndDeferring"
  doc: See flow.cuda.deferred_checks.
