"""The benchmarks of collectives and of data parallelism."""
