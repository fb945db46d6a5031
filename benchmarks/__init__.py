"""Reproduces the figures in docs/benchmarks.md. Run a module from the project's root: python -m benchmarks.score."""
