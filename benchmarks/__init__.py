"""Benchmarks. docs/performance/index.md has their method and their figures."""
