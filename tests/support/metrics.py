def calls(server, method, reason):
    """The value of one series of liarsdice_calls_total, or None if there is no such series."""
    labels = {"method": method, "reason": reason}
    return server.app.metrics.registry.get_sample_value("liarsdice_calls_total", labels)
