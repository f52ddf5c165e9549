"""The locust suite, which plays and checks whole games. See docs/load-testing.md."""
