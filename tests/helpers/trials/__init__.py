"""Trials that the tests run briefly, and the benchmarks at length."""
