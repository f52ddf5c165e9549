"""A code is read through whatever keyboards and chat apps do to it, and never as another code."""

import sys
import unicodedata
from random import Random

import pytest

from liarsdice_server.refusal import Cause, Refusal
from liarsdice_server.tables.ids import CODE_ALPHABET, PARTITIONS, new_invite_code, read_invite_code

CODE = "CAFFE-2X345"
LETTERS = "ACDEFGHJKMNPQRTVWXY"
DIGITS = "23456789"
INVISIBLE = "\xad\u034f\u061c\u115f\u1160\u180e\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u202e"
INVISIBLE += "\u2060\u2066\u2069\u2800\u3164\ufe0f\ufeff\uffa0\U000e0041\U000e0fff"
DASHES = "-_\u0640\u2010\u2011\u2013\u2014\u2043\u2212\u2500\u301c\u30fb\u30fc\uff0d\uff70"


def restyled(text, *, a="A", zero="0"):
    """With the letters that begin at `a`, and the digits that begin at `zero`."""
    letters = {ord(char): ord(a) + ord(char) - ord("A") for char in LETTERS}
    return text.translate(letters | {ord(char): ord(zero) + int(char) for char in DIGITS})


STYLES = {
    "as issued": str,
    "lower case": str.lower,
    "title case": str.title,
    "full width": lambda code: restyled(code, a="\uff21", zero="\uff10"),
    "full width, lower case": lambda code: restyled(code, a="\uff41"),
    "mathematical bold": lambda code: restyled(code, a="\U0001d400", zero="\U0001d7ce"),
    "monospace": lambda code: restyled(code, a="\U0001d68a", zero="\U0001d7f6"),
    "circled": lambda code: restyled(code, a="\u24b6", zero="\u245f"),
    "dingbat digits": lambda code: restyled(code, zero="\u2775"),
    "Arabic digits": lambda code: restyled(code, zero="\u0660"),
    "Persian digits": lambda code: restyled(code, zero="\u06f0"),
    "Devanagari digits": lambda code: restyled(code, zero="\u0966"),
    "keycaps": lambda code: "".join(c + "\ufe0f\u20e3" * c.isdigit() for c in code),
    "struck through": lambda code: "".join(c + "\u0336" for c in code),
    "accents": lambda code: unicodedata.normalize("NFC", "\u0301".join(code.lower())),
    "multiplication signs": lambda code: code.replace("X", "\xd7"),
}
WRAPPINGS = [
    "{}.",
    "{}\r\n",
    "\t{}\xa0!",
    "{}\u2026",
    "{}\u3002",
    "{}\x00",
    "\u201c{}\u201d",
    "\u2018{}\u2019",
    "\u02bb{}\u02bc",
    "\xb4{}\xb4",
    "\xab\u202f{}\u202f\xbb",
    "\u300c{}\u300d",
    "**{}**",
    "__{}__",
    "~~{}~~",
    "||{}||",
    "```\n{}\n```",
    "> #{}",
    "<{}>",
    "\u2068{}\u2069",
    "\U0001f3b2 {} \U0001faef",
]


def cause_of(typed):
    with pytest.raises(Refusal) as caught:
        read_invite_code(typed)
    return caught.value.cause


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
def test_every_letter_is_read_in_every_style(style):
    for letter in CODE_ALPHABET:
        code = CODE[:-1] + letter
        assert read_invite_code(style(code)) == code


@pytest.mark.parametrize("wrapping", WRAPPINGS, ids=ascii)
def test_what_surrounds_a_code_is_ignored(wrapping):
    assert read_invite_code(wrapping.format(CODE)) == CODE


@pytest.mark.parametrize("typed", ["Ca\ufb00\xe8-2x345", "caffe\\-2x3\u2074\u2085"], ids=ascii)
def test_ligatures_escapes_and_superscripts(typed):
    assert read_invite_code(typed) == CODE


def test_dashes_and_invisible_characters_may_be_anywhere():
    for char in DASHES + INVISIBLE:
        assert read_invite_code(char + char.join(CODE) + char) == CODE, ascii(char)
    assert read_invite_code(INVISIBLE[:20].join(CODE)) == CODE


def test_every_separator_is_ignored_and_every_digit_is_read():
    for char in map(chr, range(sys.maxunicode + 1)):
        kind = unicodedata.category(char)
        if kind[0] in "MPZ" or kind in ("Cc", "Cf"):
            assert read_invite_code(CODE.replace("-", char)) == CODE, ascii(char)
        elif kind == "Nd" and int(char) > 1:
            assert read_invite_code(CODE[:-1] + char) == f"{CODE[:-1]}{int(char)}"


@pytest.mark.parametrize("char", "01BILOSUZ\xdf\u0131\u0421\u0391\u0661\u4e8c\u2469\xbd", ids=ascii)
def test_a_letter_that_no_code_has_is_neither_guessed_nor_dropped(char):
    assert cause_of(CODE[:-1] + char) is Cause.INVITE_CODE_MISTYPED
    assert cause_of(CODE + char) is Cause.INVITE_CODE_MISTYPED


@pytest.mark.parametrize(
    "typed", [CODE[:-1], CODE[:-1] + "?", CODE + "2", f"code {CODE}", CODE * 2, "---", "A" * 64]
)
def test_too_few_or_too_many_letters_are_a_mistyped_code(typed):
    assert cause_of(typed) is Cause.INVITE_CODE_MISTYPED


@pytest.mark.parametrize(
    "typed", ["", " \n", "A" * 65, "\ufdfa" * 256, CODE.ljust(257)], ids=lambda typed: len(typed)
)
def test_nothing_or_far_too_much_is_an_invalid_field(typed):
    assert cause_of(typed) is Cause.INVITE_CODE_REQUIRED


def test_a_code_mangled_in_many_ways_is_still_itself():
    rng, styles = Random(16), list(STYLES.values())
    for _ in range(1000):
        code = new_invite_code(rng.randrange(PARTITIONS), rng.randbytes(16))
        parts = (
            rng.choice(styles)(char) + "".join(rng.choices(INVISIBLE + DASHES, k=rng.randrange(4)))
            for char in code
        )
        typed = rng.choice(WRAPPINGS).format("".join(parts))
        assert read_invite_code(typed) == code, ascii(typed)
