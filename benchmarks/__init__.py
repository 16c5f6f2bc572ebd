"""Timings, each a ratio from one run. Run them as modules: python -m benchmarks.grading"""
