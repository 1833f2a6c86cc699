site_name: oneflow-functional
site_dir: build/site
theme:
  name: readthedocs
  highlightjs: false
use_directory_urls: false
validation:
  anchors: warn
  omitted_files: warn
# reference/ops/index.md links to each of these generated pages.
not_in_nav: |
  reference/ops/*-ops.md
nav:
  - Tour: index.md
  - Guides:
      - Handling errors: guides/errors.md
      - Porting a PyTorch training script: guides/models.md
      - Computing gradients: guides/autograd.md
      - Getting the same sum everywhere: guides/exact-sums.md
      - Analyzing data with gaps: guides/statistics.md
      - Using xarray, dask and scikit-learn: guides/array-api.md
      - Drawing random numbers: guides/random.md
      - Using a GPU: guides/cuda.md
      - Running on several processes: guides/distributed.md
      - Training with data parallelism: guides/data-parallel.md
      - Using global tensors: guides/global-tensors.md
      - Adding an op: guides/extending.md
      - Using the library from C++: guides/cpp.md
  - Reference:
      - Ops: reference/ops/index.md
      - Semantics: reference/semantics.md
      - The Tensor class: reference/tensor-class.md
      - Neural networks: reference/nn.md
      - Linear algebra: reference/linalg.md
      - Exceptions: reference/exceptions.md
      - Distributed jobs: reference/distributed.md
      - Differences from PyTorch and OneFlow: reference/differences.md
      - Missing names: reference/missing.md
      - Reliability and limits: reference/reliability.md
      - Stored formats: reference/formats.md
      - Op YAML: reference/op-yaml.md
      - C++ API: reference/cpp-api.md
  - Performance:
      - Overview and method: performance/index.md
      - Reduction benchmarks: performance/reductions.md
      - Elementwise and indexing benchmarks: performance/other-ops.md
      - Layer benchmarks: performance/layers.md
      - Statistics benchmarks: performance/statistics.md
      - Collectives: performance/collectives.md
      - GPU performance: performance/gpu.md
      - GPU reduction benchmarks: performance/gpu-reductions.md
      - GPU elementwise and indexing benchmarks: performance/gpu-other-ops.md
      - GPU layer benchmarks: performance/gpu-layers.md
      - CUDA instruction counts: performance/cuda-instructions.md
  - Internals:
      - Architecture: architecture.md
      - Code generation: internals/codegen.md
      - CPU kernels: internals/cpu-kernels.md
      - CUDA kernels: internals/cuda-kernels.md
      - Autograd: internals/autograd.md
      - Collectives: internals/collectives.md
      - Global tensors: internals/global-tensors.md
      - CUDA emulator: internals/emulator.md
