"""The gRPC server. No gRPC type is used outside this package."""
