"""The rows of the benchmark. Each is a function whose docstring is its help text."""
