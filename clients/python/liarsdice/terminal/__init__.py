"""The terminal game behind `liarsdice play`, built on the public client.

This package is private to that command. Its modules and names may change in any release.
"""
