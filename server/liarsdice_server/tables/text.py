"""Cleans what people type, so that it cannot blank or reorder the line that shows it.

A character that this Python does not know counts as visible, since it may be a new emoji or letter.
"""

import re
from unicodedata import bidirectional, category

from liarsdice_server.tables import fields

MAX_CHAT = 200

# Line breaks, tabs, and the two Hangul fillers that are drawn as spaces.
_SPACE_LIKE = re.compile(r"\r\n|[\t-\r\x85\u2028\u2029\u3164\uffa0]")
_WHITE_SPACE = re.compile(r"[^\S\x1c-\x1f]")  # unlike Unicode, Python counts those four controls
_UNWANTED = re.compile(
    r"""
    (?P<kept>
        \U0001f3f4 [\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7} \U000e007f  # a region's flag
      | [\u1100-\u115e\ua960-\ua97c] \u1160  # a Hangul syllable with no vowel,
      | \u115f [\u1161-\u11a7\ud7b0-\ud7c6]  # with no initial,
      | \u115f \u1160 [\u11a8-\u11ff\ud7cb-\ud7fb]  # or with neither
    )
    | [\x00-\x1f\x7f-\x9f]
    | [\u115f\u1160]
    | [\u202a-\u202e\u2061-\u206f]  # bidi controls, invisible operators and deprecated controls
    | [\ufeff\ufff0-\ufffc]  # the byte order mark, annotations and embedded objects
    | [\U000e0000-\U000e00ff\U000e01f0-\U000e0fff]  # tags, and codes that are reserved as invisible
    """,
    re.VERBOSE,
)
# Symbols and letters by category, but drawn as nothing. Braille puts its blank between words.
_BLANK = "\u2800\u303f\U00013441\U00013442\U0001d159"
_DIRECTION_MARKS = "\u061c\u200e\u200f"
_WITHOUT_DIRECTION_MARKS = str.maketrans("", "", _DIRECTION_MARKS)
# Whole blocks, so that scripts that this Python does not know are included.
_RIGHT_TO_LEFT = re.compile(
    r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefe\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_BREAK_HINTS = "\xad\u200b\u2060"  # they mean nothing at either end
_NONSPACING_MARKS = ("Mn", "Me")


def read_name(field: str, typed: str) -> str:
    """Refuses control characters, except white space at either end."""
    fields.check_length(field, typed, fields.MAX_NAME)
    name = typed.strip("".join(_WHITE_SPACE.findall(typed)))
    fields.check_name(field, name)
    return _clean(name)


def read_chat(field: str, typed: str) -> str:
    fields.check_length(field, typed, MAX_CHAT)
    return _clean(typed)


def _clean(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text.strip()
    text = _UNWANTED.sub(r"\g<kept>", _SPACE_LIKE.sub(" ", text))
    visible = "".join(filter(_is_visible, set(text)))
    if not visible:
        return ""
    if not _RIGHT_TO_LEFT.search(visible):
        text = text.translate(_WITHOUT_DIRECTION_MARKS)
    return _trim(text)


def _trim(text: str) -> str:
    """Keeps from the first character that takes room to the last, with what belongs to those."""
    start, end = 0, len(text) - 1
    while not _takes_room(text[start]):
        start += 1
    while not _takes_room(text[end]):
        end -= 1
    first, last = text[start], text[end]
    while start > 0 and _shapes(text[start - 1], first):
        start -= 1
    for char in text[end + 1 :]:
        if category(char) not in _NONSPACING_MARKS and not _shapes(char, last):
            break
        end += 1
    return text[start : end + 1]


def _is_visible(char: str) -> bool:
    """By itself, which a mark is not."""
    return category(char)[0] not in "MZ" and category(char) != "Cf" and char not in _BLANK


def _takes_room(char: str) -> bool:
    """Spacing marks and Arabic number signs do, and can begin or end real text."""
    return _is_visible(char) or category(char) == "Mc" or bidirectional(char) == "AN"


def _shapes(char: str, neighbour: str) -> bool:
    """Whether it is a format character, such as a joiner, that can matter beside that neighbour."""
    if neighbour.isascii():
        return char in _DIRECTION_MARKS
    return category(char) == "Cf" and char not in _BREAK_HINTS
