"""Flows for the tests that need no server."""

from liarsdice_server.fairness.flow import flow_of


def guest(address="a", connection=0, credential=None, *, http2=True):
    return flow_of(address, connection, credential, is_platform=False, http2=http2)


def platform(address="p", connection=0):
    return flow_of(address, connection, "key", is_platform=True, http2=True)
