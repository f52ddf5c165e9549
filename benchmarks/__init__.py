"""Benchmarks of the server's CPU, memory and latency. See docs/performance.md."""
