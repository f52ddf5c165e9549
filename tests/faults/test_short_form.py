from tests.faults.scenario import go_through


async def test_games_come_through_every_fault(tmp_path):
    """With no turn limit, which a busy machine could overrun. test_clocks.py covers that."""
    figures = await go_through(tmp_path, tables=3, rounds=1, pause=0)
    assert figures["moves"] > figures["games"] > 0
