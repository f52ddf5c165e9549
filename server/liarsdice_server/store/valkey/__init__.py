"""The durable store that replicas share. See docs/valkey.md."""
