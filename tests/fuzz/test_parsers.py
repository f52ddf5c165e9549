"""Any text gives a value or a refusal, and what we wrote reads back."""

from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from liarsdice_server.refusal import Refusal
from liarsdice_server.service import paging
from liarsdice_server.tables import ids, tokens

partitions = st.integers(0, ids.PARTITIONS - 1)
entropy = st.binary(min_size=32, max_size=32)
TOKEN = f"ldt_{'0' * 24}_12_{'a' * 32}"


def near(text):
    """The text with one character replaced by any few."""
    return st.builds(
        lambda at, other: text[:at] + other + text[at + 1 :],
        st.integers(0, len(text)),
        st.text(max_size=2),
    )


@given(partitions, entropy)
def test_ids_and_codes_carry_their_partition(partition, random_bytes):
    game_id = ids.new_game_id(partition, random_bytes)
    code = ids.new_invite_code(partition, random_bytes)
    assert ids.is_game_id(game_id)
    assert ids.read_invite_code(code.lower().replace("-", " ")) == code
    assert ids.partition_of_game(game_id) == ids.partition_of_code(code) == partition


@given(st.text() | near("ACDEF-23456"))
def test_an_accepted_code_is_canonical(typed):
    with suppress(Refusal):
        code = ids.read_invite_code(typed)
        assert ids.read_invite_code(code) == code
        assert 0 <= ids.partition_of_code(code) < ids.PARTITIONS


@given(st.text() | near(TOKEN))
def test_an_accepted_token_is_plain_ascii(credential):
    claimed = tokens.read_token(credential)
    assert claimed is None or (credential.isascii() and 0 <= claimed[1] < 100)


@given(st.text(min_size=1) | near(paging.page_token("scope", "1f4")))
def test_only_an_issued_page_token_is_read(token):
    with suppress(Refusal):
        assert paging.read_page_token("scope", token) == "1f4"
