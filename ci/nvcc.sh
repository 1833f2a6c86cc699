# Sourced after setup.sh. Where there is no CUDA toolkit, it installs NVIDIA's compiler from PyPI.

if ! command -v nvcc >/dev/null; then
  toolkit=$cache/cuda-13.0/nvidia/cu13
  if [[ ! -e $toolkit/lib64 ]]; then
    say "Installing nvcc into $toolkit"
    python -m pip install --quiet --upgrade --target "$cache/cuda-13.0" \
      nvidia-cuda-{nvcc,crt,runtime}==13.0.88 nvidia-nvvm==13.0.88 'nvidia-cuda-cccl==13.0.*'
    ln -sf libcudart.so.13 "$toolkit/lib/libcudart.so"
    ln -s lib "$toolkit/lib64"
  fi
  export PATH=$toolkit/bin:$PATH
fi
