"""Draws the chart of latency against the number of games."""

from math import ceil, log10
from typing import NamedTuple

_WIDTH, _HEIGHT = 720, 380
_LEFT, _RIGHT, _TOP, _BOTTOM = 72, 640, 52, 322


class Point(NamedTuple):
    games: int
    median: float
    p99: float


def draw(points: list[Point], target: float) -> str:
    """Returns an SVG. Latencies are in milliseconds, on a logarithmic axis that starts at 1."""
    decades = ceil(log10(max(target * 2, *(point.p99 for point in points))))

    def x(games: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * games / points[-1].games, 1)

    def y(latency: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * log10(max(latency, 1)) / decades, 1)

    title = "Time from a move until every seat has seen it"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img"'
        ' font-family="sans-serif" font-size="13" fill="#333">',
        f"<title>{title}</title>",
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="#fff"/>',
        _text(_LEFT, 28, title, "start", 'font-size="16" font-weight="bold"'),
        _text(_WIDTH / 2, _HEIGHT - 14, "four-seat games at once, on one server core", "middle"),
    ]
    for latency in (10**power for power in range(decades + 1)):
        parts.append(f'<path d="M{_LEFT} {y(latency)}H{_RIGHT}" stroke="#ddd"/>')
        parts.append(_text(_LEFT - 8, y(latency) + 4, f"{latency:,} ms", "end"))
    parts.append(f'<path d="M{_LEFT} {y(target)}H{_RIGHT}" stroke="#333" stroke-dasharray="5"/>')
    parts.append(_text(_LEFT + 6, y(target) - 6, "target for 99%", "start"))
    for point in points:
        parts.append(
            _text(x(point.games), _BOTTOM + 20, f"{point.games:,}", "middle", 'font-size="11"')
        )
    for name, colour, latencies in (
        ("median", "#0b6aa8", [point.median for point in points]),
        ("99%", "#c4500f", [point.p99 for point in points]),
    ):
        coordinates = [
            (x(point.games), y(latency)) for point, latency in zip(points, latencies, strict=True)
        ]
        path = "L".join(f"{px} {py}" for px, py in coordinates)
        parts.append(f'<path d="M{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [
            f'<circle cx="{px}" cy="{py}" r="3.5" fill="{colour}"/>' for px, py in coordinates
        ]
        parts.append(_text(_RIGHT + 10, coordinates[-1][1] + 4, name, "start", f'fill="{colour}"'))
    return "\n".join([*parts, "</svg>\n"])


def _text(x: float, y: float, content: str, anchor: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}"{style and " " + style}>{content}</text>'
