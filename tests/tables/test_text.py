"""Names and chat lose what would blank or reorder a line, and nothing else."""

import sys
import unicodedata
from random import Random

import pytest

from liarsdice_server.refusal import Cause, Reason, Refusal
from liarsdice_server.tables.text import read_chat, read_name

BLACK_FLAG, CANCEL_TAG = "\U0001f3f4", "\U000e007f"
BIDI_CONTROLS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
CONTROLS = "".join(map(chr, [*range(0x20), *range(0x7F, 0xA0)]))
LINE_BREAKS_AND_TAB = "\t\n\v\f\r\x85"
SHALOM = "\u05e9\u05dc\u05d5\u05dd"
# Unicode 17's Default_Ignorable_Code_Point property, which unicodedata lacks.
IGNORABLE_RANGES = (
    "AD 34F 61C 115F-1160 17B4-17B5 180B-180F 200B-200F 202A-202E 2060-206F 3164 FE00-FE0F FEFF "
    "FFA0 FFF0-FFF8 1BCA0-1BCA3 1D173-1D17A E0000-E0FFF"
)
IGNORABLE = {
    chr(code)
    for ends in (each.split("-") for each in IGNORABLE_RANGES.split())
    for code in range(int(ends[0], 16), int(ends[-1], 16) + 1)
}
DRAWN_BLANK = set("\u2800\u303f\ufffc\U00013441\U00013442\U0001d159")


def tags(text):
    return "".join(chr(0xE0000 + ord(char)) for char in text)


SCOTLAND = BLACK_FLAG + tags("gbsct") + CANCEL_TAG

REAL = {
    "ASCII": "Ann O'Neil-Smith, Jr.",
    "two spaces": "Ann  Lee",
    "punctuation": "...",
    "composed": "Zo\xeb",
    "decomposed": "Zoe\u0308",
    "decomposed Vietnamese": "Nguye\u0302\u0303n Thi\u0323",
    "marks out of canonical order": "Vie\u0302\u0323",
    "compatibility forms": "\uff21\ufb01\u212b\U0001d400\xb2",
    "no-break space": "J.\xa0Doe",
    "soft hyphen": "Donau\xaddampfer",
    "German ligature break": "Auf\u200clage",
    "Persian non-joiner": "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",
    "Persian final non-joiner": "\u062e\u0627\u0646\u0647\u200c",
    "Arabic joining forms": "\u200d\u0647\u200d",
    "Arabic vowels": "\u0645\u064f\u062d\u064e\u0645\u0651\u064e\u062f\u064c",
    "Arabic number sign": "\u0600\u0661\u0662",
    "Arabic year sign before ASCII digits": "\u06012026",
    "end of ayah": "\u0627\u0644\u0644\u0647 \u06dd",
    "Arabic letter mark": "\u061c\u0661-\u0662",
    "Syriac abbreviation": "\u070f\u0710\u0712",
    "Kaithi number sign": "\U000110bd\u0967",
    "Hebrew with a final mark": f"{SHALOM}!\u200f",
    "Hebrew with a leading mark": f"\u200fAnn {SHALOM}",
    "Latin in Hebrew": f"{SHALOM} C++\u200e",
    "Garay, of Unicode 16": "\U00010d50\U00010d71!\u200f",
    "Devanagari half form": "\u0915\u094d\u200d\u0937",
    "Devanagari final vowel": "\u0938\u0940\u0924\u093e",
    "Malayalam chillu": "\u0d05\u0d35\u0d28\u0d4d\u200d",
    "Kannada final non-joiner": "\u0cb0\u0cbe\u0c9c\u0ccd\u200c",
    "Sinhala": "\u0dc1\u0dca\u200d\u0dbb\u0dd3",
    "Burmese in visual order": "\u1031\u1021\u102c\u1004\u1039",
    "Tibetan stack": "\u0f56\u0f66\u0f92\u0fb2\u0f74\u0f56\u0f66\u0f0b",
    "Thai word break": "\u0e2a\u0e21\u200b\u0e43\u0e08\u0e14\u0e35",
    "Khmer word break": "\u179f\u17bb\u1781\u200b\u179f\u17b6\u1793\u17d2\u178f",
    "Mongolian selectors": "\u182d\u180b\u1820\u1837\u180e\u1820\u180c",
    "Mongolian suffix": "\u1828\u1823\u182e\u202f\u1824\u1828\u180f",
    "Hangul": "\uae40\ubbfc\uc900",
    "decomposed Hangul": "\u1100\u1175\u11b7",
    "Hangul with no vowel": "\u1100\u1160",
    "Hangul with no initial": "\u115f\u1161",
    "Hangul with only a final": "\u115f\u1160\u11ab",
    "Hangul laughter": "\u314b\u314b",
    "ideographic space": "\u5c71\u7530\u3000\u592a\u90ce",
    "ideographic variant": "\u845b\U000e0100",
    "braille words": "\u2801\u2800\u2803",
    "hieroglyph segment": "\U00013000\U00013430\U00013437\U00013001\U00013438",
    "marks on spaces": "( \u0361\xb0 \u035c\u0296 \u0361\xb0)",
    "family": "\U0001f468\u200d\U0001f469\u200d\U0001f467\u200d\U0001f466",
    "skin tones": "\U0001f9d1\U0001f3ff\u200d\U0001f91d\u200d\U0001f9d1\U0001f3fb",
    "emoji style": "\u2764\ufe0f",
    "text style": "\u2764\ufe0e",
    "pirate flag": f"{BLACK_FLAG}\u200d\u2620\ufe0f",
    "keycaps": "#\ufe0f\u20e31\ufe0f\u20e3",
    "country flag": "\U0001f1f5\U0001f1ea",
    "subdivision flag": SCOTLAND,
    "subdivision flags": f"{SCOTLAND}{BLACK_FLAG}{tags('jp13')}{CANCEL_TAG}!",
    "emoji of Unicode 15": "\U0001fae8",
    "emoji of Unicode 17, joined": "\U0001f468\U0001f3fb\u200d\U0001faef\u200d\U0001f468\U0001f3ff",
    "emoji of the future": "\U0001faff\ufe0f",
    "private use": "\uf8ff",
}

CLEANED = {
    "spaces": ("  Ann Lee ", "Ann Lee"),
    "other spaces": ("\u3000\xa0Ann\u2003\u1680", "Ann"),
    "pasted newline": ("\tAnn \r\n", "Ann"),
    "newline inside other spaces": ("\u3000\nAnn\x85\xa0", "Ann"),
    "final override": ("Ann\u202e", "Ann"),
    "override before a space": ("Ann \u202e", "Ann"),
    "balanced override": ("\u202ennA\u202c", "nnA"),
    "isolate that closes the app's own": (f"\u2069{SHALOM}\u2067", SHALOM),
    "line separator": ("Ann\u2028Lee", "Ann Lee"),
    "paragraph separator": ("\u2029Ann\u2029Lee\u2029", "Ann Lee"),
    "direction marks with no use": ("\u200fAnn\u061c 1\u200f 2\u200e", "Ann 1 2"),
    "direction mark beside a new emoji": ("\U0001faff\u200f", "\U0001faff"),
    "direction mark excused by a lone vowel": ("\u05b0Ann\u200f", "Ann"),
    "byte order mark": ("\ufeffAnn", "Ann"),
    "zero-width ends": ("\u200b\u2060Zo\xeb\xad\u200b", "Zo\xeb"),
    "joiners with nothing to join": ("\u200cAnn\u200d", "Ann"),
    "joiner past a space": ("Zo\xeb \u200d", "Zo\xeb"),
    "mark that would land on the line": ("\u0301\ufe0fAnn", "Ann"),
    "mark past a space": ("Ann \u0301", "Ann"),
    "Hangul filler as a space": ("\u3164Ann\u3164Lee\uffa0", "Ann Lee"),
    "stray conjoining fillers": ("\u115f\uae40\u1160\u115f\u1160", "\uae40"),
    "braille padding": ("\u2800Ann\u2800\u2800", "Ann"),
    "annotation": ("A\ufff9n\ufffan\ufffb", "Ann"),
    "left by dictation": ("Ann\ufffc", "Ann"),
    "deprecated controls": ("A\u206enn\u206b", "Ann"),
    "hidden text": (f"A{tags('secret')}nn{CANCEL_TAG}", "Ann"),
    "hidden text after a flag": (SCOTLAND + tags("secret") + CANCEL_TAG, SCOTLAND),
    "hidden text as a flag": (BLACK_FLAG + tags("a long secret") + CANCEL_TAG, BLACK_FLAG),
    "unfinished flag": (SCOTLAND[:-1], BLACK_FLAG),
}

BLANK = [
    "",
    " " * 64,
    "\r\n",
    "\u3000\xa0\u2009",
    "\u200b\u200c\u200d\u2060\ufeff",
    "\u115f\u1160",
    "\u3164\uffa0",
    "\u2800 \u2800",
    " \u0301\u20e3",
    "\u093e",
    "\u0600",
    "\ufe0f\u200d\ufe0f",
    "\u200f\u202e",
    tags("gbsct") + CANCEL_TAG,
]


@pytest.fixture(params=[read_name, read_chat])
def read(request):
    return lambda typed: request.param("field", typed)


@pytest.fixture(scope="module")
def assigned():
    """Without the thousands of private characters, syllables and ideographs, which are alike."""
    return [
        char
        for char in map(chr, range(sys.maxunicode + 1))
        if unicodedata.category(char) not in ("Cn", "Co", "Cs", "Cc")
        and (unicodedata.category(char), unicodedata.east_asian_width(char)) != ("Lo", "W")
    ]


def is_visible(char):
    kind = unicodedata.category(char)
    return not (kind[0] in "MZ" or kind in ("Cf", "Cc") or char in IGNORABLE or char in DRAWN_BLANK)


def refusal_of(read, typed):
    with pytest.raises(Refusal) as caught:
        read("field", typed)
    assert caught.value.reason is Reason.INVALID_FIELD
    return caught.value.cause


@pytest.mark.parametrize("text", REAL.values(), ids=REAL)
def test_real_text_stays_exactly_as_sent(read, text):
    assert read(text) == text
    assert read(f"a {text} z") == f"a {text} z"
    assert read(f" \u202e{text}\u2067\u200b\n") == text


@pytest.mark.parametrize(("typed", "cleaned"), CLEANED.values(), ids=CLEANED)
def test_what_would_harm_a_line_is_cleaned(read, typed, cleaned):
    assert read(typed) == cleaned


@pytest.mark.parametrize("typed", BLANK, ids=ascii)
def test_text_with_nothing_visible_becomes_empty(read, typed):
    assert read(typed) == ""


def test_bidi_controls_are_removed_anywhere(read):
    for control in BIDI_CONTROLS:
        assert read(f"{control}a{control}{SHALOM}{control}") == f"a{SHALOM}"


def test_a_character_alone_stays_only_if_it_is_visible(assigned):
    for char in [*assigned, *IGNORABLE, *DRAWN_BLANK]:
        assert read_name("field", char) == (char if is_visible(char) else ""), ascii(char)


def test_every_mark_stays_on_its_letter(assigned):
    for char in assigned:
        if unicodedata.category(char)[0] == "M":
            assert read_name("field", f"a{char}") == f"a{char}"


def test_a_name_refuses_controls_except_white_space_at_its_ends():
    for control in CONTROLS:
        assert refusal_of(read_name, f"a{control}b") is Cause.CONTROL_CHARACTERS
        for typed in f"{control}a", f"a{control}":
            if control in LINE_BREAKS_AND_TAB:
                assert read_name("field", typed) == "a"
            else:
                assert refusal_of(read_name, typed) is Cause.CONTROL_CHARACTERS


def test_chat_turns_line_breaks_into_spaces_and_drops_other_controls():
    assert read_chat("field", "a\r\nb") == "a b"
    for control in CONTROLS:
        expected = "a b" if control in LINE_BREAKS_AND_TAB else "ab"
        assert read_chat("field", f"{control}a{control}b{control}") == expected


@pytest.mark.parametrize(("read", "limit"), [(read_name, 64), (read_chat, 200)])
def test_the_limit_counts_code_points_as_sent(read, limit):
    longest = "\U0001f3b2" * limit
    assert read("field", longest) == longest
    for extra in "a \n\u202e":
        assert refusal_of(read, longest + extra) is Cause.FIELD_TOO_LONG


def test_any_mixture_is_cleaned_once_and_loses_nothing_visible(read):
    rng = Random(16)
    samples = [*REAL.values(), *(typed for typed, _ in CLEANED.values()), *BLANK, BIDI_CONTROLS]
    chars = sorted(set("".join(samples)) - set(CONTROLS))
    pools = [chars, [*(char for char in chars if not is_visible(char)), *"a\u05d0\u1100\u1161"]]
    for _ in range(4000):
        parts = rng.choices(rng.choice(pools), k=rng.randint(1, 8))
        parts.insert(rng.randrange(len(parts)), rng.choice(["", rng.choice([*REAL.values()])]))
        typed = "".join(parts)
        cleaned = read(typed)
        assert read(cleaned) == cleaned == cleaned.strip(), ascii(typed)
        assert [*filter(is_visible, cleaned)] == [*filter(is_visible, typed)], ascii(typed)
        assert bool(cleaned) == any(map(is_visible, typed)), ascii(typed)
        assert set(cleaned).isdisjoint(BIDI_CONTROLS + "\u2028\u2029"), ascii(typed)
