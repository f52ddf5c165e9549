"""Whether a run met its targets."""

from collections.abc import Mapping

SHARE_IN_TIME = 0.99


def check_targets(failures: int, times: Mapping[int, int], limit: int) -> list[tuple[str, bool]]:
    """Each target in words, and whether it was met. `times` counts moves by milliseconds."""
    moves = sum(times.values())
    verdicts = [(f"no failure: {failures}", failures == 0), (f"moves made: {moves}", moves > 0)]
    if limit and moves:
        # Locust counts 104 ms as 100, so what it shows as the limit itself is taken to be late.
        share = sum(count for time, count in times.items() if time < limit) / moves
        description = (
            f"{SHARE_IN_TIME:.0%} of moves seen by every seat within {limit} ms: {share:.2%}"
        )
        verdicts.append((description, share >= SHARE_IN_TIME))
    return verdicts
