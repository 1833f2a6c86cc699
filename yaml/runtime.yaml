- name: set_num_threads
  signature: "Void (Int64 count) => SetNumThreads"
  doc: |
    Sets the number of threads that an op on the CPU may use.

    The setting applies to the whole process. It affects only speed: every op gives the same
    result with any number of threads.
  parameters:
    count: The maximum number of threads, including the calling one, from 1 to 1024.
  returns: None.
  raises:
    RuntimeError: >-
      `count` is not between 1 and 1024.
  example: |
    >>> previous = flow.get_num_threads()
    >>> flow.set_num_threads(1)
    >>> flow.get_num_threads()
    1
    >>> flow.set_num_threads(previous)

- name: get_num_threads
  signature: "Int64 () => GetNumThreads"
  doc: |
    Returns the number of threads that an op on the CPU may use.

    Until `flow.set_num_threads` is called, this is the smallest of three limits: the number of
    CPUs in the process's affinity mask, the CPU quota of its cgroup (as in a container), and
    the environment variable `OMP_NUM_THREADS`.
  returns: An int from 1 to 1024.
  example: |
    >>> flow.get_num_threads() >= 1
    True

- name: set_default_dtype
  signature: "Void (DataType d, /) => SetDefaultDType"
  doc: |
    Sets the floating-point dtype that is used where nothing else decides.

    That is for Python's floats in `flow.tensor`, for factories such as `zeros` and `randn`, and
    for the results of ops such as `div` and `exp` on integers. Complex numbers get complex128 if
    it is float64, and otherwise complex64. The setting applies to the whole process.
  parameters:
    d: A floating-point dtype. It is float32 at first.
  returns: None.
  raises:
    TypeError: >-
      `d` is not a floating-point dtype.
  example: |
    >>> flow.set_default_dtype(flow.float64)
    >>> flow.tensor(0.1).dtype
    oneflow.float64
    >>> flow.set_default_dtype(flow.float32)

- name: _default_dtype_name
  signature: "String () => DefaultDTypeName"
  doc: Returns the name of the dtype that `set_default_dtype` has set.

- name: is_exact_reductions_enabled
  signature: "Bool () => IsExactReductionsEnabled"
  doc: |
    Returns whether this thread's sums of floats are exact, as they are inside
    `flow.exact_reductions()`.
  returns: A bool. Outside any such block, it is the value of `ONEFLOW_EXACT_REDUCTIONS`.
  raises:
    ValueError: The environment variable `ONEFLOW_EXACT_REDUCTIONS` is neither 0 nor 1.
  example: |
    >>> with flow.exact_reductions():
    ...     flow.is_exact_reductions_enabled()
    True

- name: _swap_exact_reductions
  signature: "Bool (Bool mode) => SwapExactReductions"
  doc: Sets whether this thread's sums of floats are exact, and returns the previous setting.

- name: _simd_targets
  signature: "StringList () => SimdTargets"
  doc: Returns the names of the SIMD instruction sets that this CPU and build support, best first.

- name: _set_simd_target
  signature: "Void (String name) => SetSimdTarget"
  doc: |
    Makes the CPU kernels use the named SIMD instruction set, one of `_simd_targets()`. No op
    may be running during the call.

- name: _cuda_device_count
  signature: "Int64 () => CudaDeviceCount"
  doc: Returns the number of GPUs, or raises an error that says why CUDA cannot be used.

- name: _load_nccl
  signature: "Void () => LoadNccl"
  doc: Loads the NCCL library, or raises an error that says why it cannot be used.

- name: _cuda_is_emulated
  signature: "Bool () => CudaIsEmulated"
  doc: Returns whether this is the test build that runs CUDA code on the CPU.

- name: _cuda_synchronize
  signature: "Void (Device? device) => CudaSynchronize"
  doc: Waits for all queued work on a GPU. Implements `flow.cuda.synchronize`.

- name: _cuda_current_device
  signature: "Int64 () => CudaCurrentDevice"
  doc: Returns the index of this thread's current GPU. Implements `flow.cuda.current_device`.

- name: _cuda_choose_device
  signature: "Int64 (Device? device) => CudaChooseDevice"
  doc: |
    Sets this thread's current GPU, or clears the choice if `device` is None. Returns the
    previous index, or -1 if no GPU had been chosen.

- name: _cuda_use_on_any_stream
  signature: "Void (Tensor input) => CudaUseOnAnyStream"
  sbp: composite
  doc: |
    Marks the tensor's memory as used on other streams, so that it is not reused too early.
    Implements `Tensor.record_stream`.

- name: _cuda_memory_use
  signature: "Int64List (Device? device) => CudaMemoryUse"
  doc: Returns the current and the peak number of bytes allocated on a GPU.

- name: _cuda_reset_peak_memory_use
  signature: "Void (Device? device) => CudaResetPeakMemoryUse"
  doc: Resets the peak of allocated GPU memory. Implements `flow.cuda.reset_peak_memory_stats`.

- name: _cuda_empty_cache
  signature: "Void () => CudaEmptyCache"
  doc: Returns unused cached memory to the CUDA driver. Implements `flow.cuda.empty_cache`.

- name: _begin_deferring_checks
  signature: "Void () => BeginDeferring"
  doc: |
    Enters a `flow.cuda.deferred_checks` block, in which ops do not wait for the errors of their
    kernels.

- name: _end_deferring_checks
  signature: "Void () => EndDeferring"
  doc: Leaves a `flow.cuda.deferred_checks` block, and raises the first pending kernel error.
