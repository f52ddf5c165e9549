"""Sockets, framing and status codes. Everything else is in `service`."""
