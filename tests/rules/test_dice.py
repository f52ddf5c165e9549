import hashlib
import hmac
import re
from collections import Counter
from itertools import count, islice
from pathlib import Path

import pytest

from liarsdice_server.rules import commitment, seeded_dice

SEED = bytes(range(32))
MANUAL = Path(__file__).parents[2] / "docs" / "fair-dice.md"


def reference_roll(seed, round_number, seat, throw, how_many):
    blocks = (
        hmac.new(seed, f"{round_number}:{seat}:{throw}:{block}".encode(), hashlib.sha256).digest()
        for block in count()
    )
    faces = (byte % 6 + 1 for block in blocks for byte in block if byte < 252)
    return tuple(islice(faces, how_many))


def test_the_dice_are_derived_as_the_manual_says():
    dice = seeded_dice(SEED)
    for round_number in range(200):
        roll = (round_number, round_number % 20 + 1, round_number % 3, round_number % 70 + 1)
        assert dice(*roll) == reference_roll(SEED, *roll)


def test_the_manuals_test_vectors_are_correct():
    manual = MANUAL.read_text()
    assert SEED.hex() in manual
    assert commitment(SEED) == hashlib.sha256(SEED).hexdigest()
    assert commitment(SEED) in manual
    vectors = re.findall(r"^\| `(\d+):(\d+):(\d+):0` \| `(\w+)` \| ([1-6 ]+) \|", manual, re.M)
    assert len(vectors) == 5
    for *roll, digest, faces in vectors:
        assert hmac.digest(SEED, ":".join([*roll, "0"]).encode(), "sha256").hex().startswith(digest)
        faces = tuple(map(int, faces.split()))
        roll = (*map(int, roll), len(faces))
        assert faces == reference_roll(SEED, *roll) == seeded_dice(SEED)(*roll)


def test_the_manuals_program_prints_its_documented_output(capsys):
    (program,) = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.S)
    exec(program, {})
    faces = str(list(seeded_dice(SEED)(1, 1, 0, 5)))
    assert capsys.readouterr().out.strip() == faces
    assert f"# {faces}" in program


def test_the_mapping_from_bytes_to_faces_is_unbiased(monkeypatch):
    blocks = (bytes(range(start, start + 32)) for start in range(224, -1, -32))
    monkeypatch.setattr(hmac, "digest", lambda *_: next(blocks))
    assert Counter(seeded_dice(SEED)(1, 1, 0, 252)) == dict.fromkeys(range(1, 7), 42)


@pytest.mark.parametrize(
    "neighbours",
    [
        lambda dice, n: dice(n, 1, 0, 2),
        lambda dice, n: dice(n, 1, 0, 1) + dice(n, 2, 0, 1),
        lambda dice, n: dice(n, 1, 0, 1) + dice(n, 1, 1, 1),
        lambda dice, n: dice(2 * n, 1, 0, 1) + dice(2 * n + 1, 1, 0, 1),
    ],
    ids=["in a cup", "seats", "throws", "rounds"],
)
def test_neighbouring_dice_are_uniform_and_independent(neighbours):
    dice = seeded_dice(SEED)
    pairs = Counter(neighbours(dice, n) for n in range(36 * 500))
    assert len(pairs) == 36
    # 66.6 is the 99.9th percentile of chi-squared with 35 degrees of freedom.
    assert sum((seen - 500) ** 2 / 500 for seen in pairs.values()) < 66.6
