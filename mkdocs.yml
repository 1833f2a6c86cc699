site_name: oneflow-functional
site_dir: build/site
theme:
  name: readthedocs
  highlightjs: false
use_directory_urls: false
validation:
  anchors: warn
  omitted_files: warn
nav:
  - A tour: index.md
  - Using it:
      - Semantics: semantics.md
      - Errors: errors.md
      - Using a GPU: cuda.md
      - Gradients: autograd.md
      - Distributed use: distributed.md
      - Global tensors: global.md
      - Adding an op: extending.md
  - Reference:
      - Ops: ops.md
      - Differences from PyTorch and OneFlow: differences.md
      - Reliability: reliability.md
      - Stored formats: formats.md
      - Architecture: architecture.md
  - Speed:
      - Performance: performance.md
      - Reductions: benchmarks.md
      - Other ops: operations.md
      - Instruction counts on CUDA: instructions.md
