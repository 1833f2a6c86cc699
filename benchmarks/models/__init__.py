"""Benchmarks of layers and of whole models, beside PyTorch's eager mode."""
