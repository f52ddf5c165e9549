"""The methods' handlers. Each takes a request and its caller; a unary one returns protobuf."""
