"""Views and events as bytes. This is the only package that splices protobuf."""
