"""Game ids and invite codes. Each encodes the store partition that holds its game."""

import re
import unicodedata
from collections.abc import Iterator
from hashlib import blake2b
from itertools import islice

from liarsdice_server.refusal import Cause, Refusal

PARTITIONS = 64
GAME_ID_LENGTH = 24
# No 0, 1, B, I, L, O, S, U or Z: each is easily mistaken for another character.
CODE_ALPHABET = "23456789ACDEFGHJKMNPQRTVWXY"
# 47.5 bits, of which 6 are the partition.
CODE_LENGTH = 10
_MAX_TYPED_LENGTH = 256
# Longer text that holds no code is an invalid field, and not a mistyped code.
_MAX_MISTYPED_LENGTH = 64
_GAME_ID = re.compile("[0-3][0-9a-f]{23}")
# Not Lm, whose "letters" are apostrophes and dashes, such as the Japanese long-vowel mark.
_LETTERS_AND_NUMBERS = ("Lu", "Ll", "Lt", "Lo", "Nd", "Nl", "No")
# Autocorrect makes the x of 2x3 a multiplication sign. Hangul fillers are invisible letters.
_EXCEPTIONS = str.maketrans("\xd7", "X", "\u115f\u1160")


def digest(*parts: str) -> str:
    """Replaces users' text in a key, including a request id, which is a guest's secret."""
    framed = b"".join(b"%d:%b" % (len(raw), raw) for raw in map(str.encode, parts))
    return blake2b(framed, digest_size=16).hexdigest()


def login_key(player_id: str) -> str:
    """The caller key of a verified player."""
    return f"login:{player_id}"


def account_of(caller_key: str) -> str:
    """What a table stores of a caller's key. The platform's is empty."""
    return caller_key and digest(caller_key)[:16]


def new_game_id(partition: int, entropy: bytes) -> str:
    return f"{partition:02x}{entropy.hex()}"[:GAME_ID_LENGTH]


def is_game_id(text: str) -> bool:
    return _GAME_ID.fullmatch(text) is not None


def partition_of_game(game_id: str) -> int:
    return int(game_id[:2], 16)


def partition_of_key(key: str) -> int:
    """For a key that ends in a digest."""
    return int(key[-2:], 16) % PARTITIONS


def new_invite_code(partition: int, entropy: bytes) -> str:
    base = len(CODE_ALPHABET)
    number = int.from_bytes(entropy) % (base**CODE_LENGTH // PARTITIONS) * PARTITIONS + partition
    return _grouped("".join(CODE_ALPHABET[number // base**n % base] for n in range(CODE_LENGTH)))


def read_invite_code(typed: str) -> str:
    """The code as it was issued, however it was typed."""
    if len(typed) <= _MAX_TYPED_LENGTH:
        letters = "".join(islice(_letters_of(typed), CODE_LENGTH + 1))
        if len(letters) == CODE_LENGTH and set(letters) <= set(CODE_ALPHABET):
            return _grouped(letters)
    if len(typed) > _MAX_MISTYPED_LENGTH or not typed.strip():
        raise Refusal(
            Cause.INVITE_CODE_REQUIRED,
            f"invite_code must be a code of {CODE_LENGTH} letters",
            field="invite_code",
            length=CODE_LENGTH,
        )
    raise Refusal(
        Cause.INVITE_CODE_MISTYPED,
        f"no game has this invite code; codes have {CODE_LENGTH} letters from {CODE_ALPHABET}",
        length=CODE_LENGTH,
        alphabet=CODE_ALPHABET,
    )


def partition_of_code(code: str) -> int:
    base = len(CODE_ALPHABET)
    digits = map(CODE_ALPHABET.index, code.replace("-", ""))
    number: int = sum(digit * base**n for n, digit in enumerate(digits))
    return number % PARTITIONS


def _letters_of(typed: str) -> Iterator[str]:
    """Its letters and digits, in their plain forms. One that no code has is kept, to be refused."""
    for char in unicodedata.normalize("NFKD", typed).translate(_EXCEPTIONS):
        if unicodedata.category(char) in _LETTERS_AND_NUMBERS:
            yield str(unicodedata.digit(char, char.upper()))


def _grouped(letters: str) -> str:
    half = CODE_LENGTH // 2
    return f"{letters[:half]}-{letters[half:]}"
