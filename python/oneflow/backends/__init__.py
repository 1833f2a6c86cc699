"""PyTorch's switches for trading exactness against speed, so that scripts which set them run.

They change nothing: results here are always reproducible, and float32 never gives way to TF32.
"""

from types import SimpleNamespace

__all__ = ["cuda", "cudnn", "mps"]

cuda = SimpleNamespace(matmul=SimpleNamespace(allow_tf32=False))
cudnn = SimpleNamespace(
    allow_tf32=False, benchmark=False, deterministic=True, enabled=False, is_available=lambda: False
)
mps = SimpleNamespace(is_available=lambda: False)
