"""Parsing of the --store flags."""

import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from liarsdice_server.store.factory import make_store
from liarsdice_server.store.interface import CannotOpen
from liarsdice_server.store.location import Location, read_location


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (" Memory\n", None),
        ("valkey://store:7000", Location(host="store", port=7000)),
        (" VALKEY://Store.example.com/ ", Location(host="store.example.com", port=6379)),
        ("valkey://127.0.0.1:6379/0", Location(host="127.0.0.1", port=6379)),
        ("valkey+cluster://[::1]:7000", Location(host="::1", port=7000, cluster=True)),
    ],
)
def test_urls(url, expected):
    assert read_location(url) == expected


def test_a_ca_implies_tls_and_the_repr_hides_the_password():
    location = read_location("valkey://store", password="hunter2", ca=Path("ca.pem"))
    assert (location.tls, location.password) == (True, "hunter2")
    assert "hunter2" not in repr(location)


@pytest.mark.parametrize(
    ("url", "settings", "expected"),
    [
        ("valkey://:hunter2@store:6379", {}, "LIARSDICE_STORE_PASSWORD"),
        ("redis://me:hunter2@store", {}, "LIARSDICE_STORE_PASSWORD"),
        ("valkey://store?password=hunter2", {}, "valkey://HOST:PORT"),
        ("valkey://store:hunter2", {}, "valkey://HOST:PORT"),
        ("valkeys://store", {}, "--store-tls"),
        ("valkey://store/3", {}, "--store-prefix"),
        ("", {}, "must be memory"),
        ("valkey://store:0", {}, "1 to 65535"),
        ("valkey://store:65536", {}, "1 to 65535"),
        ("valkey://store", {"prefix": "a{b}"}, "--store-prefix"),
        ("valkey://store", {"prefix": ""}, "--store-prefix"),
        ("valkey://store", {"username": "me"}, "needs a password"),
        ("valkey://store", {"timeout": 0}, "--store-timeout"),
    ],
)
def test_errors_say_what_to_change_and_quote_no_secret(url, settings, expected):
    with pytest.raises(ValueError, match=expected) as error:
        read_location(url, **settings)
    assert "hunter2" not in str(error.value)


@given(st.text("a1.:[]/@ \n\0é٣", max_size=12))
def test_any_address_is_parsed_or_rejected(address):
    try:
        location = read_location(f"valkey://{address}")
    except ValueError as error:
        assert "--store" in str(error)
    else:
        assert read_location(f"valkey://{location.address}") == location


def test_without_glide_the_flag_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "glide", None)
    assert not make_store(None).traits.remote
    with pytest.raises(CannotOpen, match=r"pip install .*\[valkey\]"):
        make_store(read_location("valkey://store"))
