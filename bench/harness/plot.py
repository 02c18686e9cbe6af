"""Latency against load, as SVG. Both axes are logarithmic."""

import math

from bench.harness.race import Result

NAMES = {
    "product": "Wordle Tournament",
    "colyseus": "Colyseus",
    "floor": "Bare aiohttp",
    "socketio": "python-socketio",
}
COLORS = {"product": "#007a5a", "colyseus": "#0072b2", "floor": "#666666", "socketio": "#d55e00"}
WIDTH, HEIGHT = 780, 420
LEFT, RIGHT, TOP, BOTTOM = 70, 590, 20, 360
RATES = (125, 250, 500, 1000, 2000, 4000, 8000, 16_000)
TIMES = (0.3, 1, 3, 10, 30, 100, 300, 1000, 3000)


def _place(value: float, ticks: tuple[float, ...], start: int, end: int) -> float:
    value = min(max(value, ticks[0]), ticks[-1])
    return round(start + (end - start) * math.log(value / ticks[0], ticks[-1] / ticks[0]), 1)


def _text(x: float, y: float, words: str, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" {more}>{words}</text>'


def _line(points: list[tuple[float, float]], color: str, *, dashed: bool = False) -> str:
    through = " ".join(f"{x},{y}" for x, y in points)
    style = 'stroke-dasharray="5 4"' if dashed else 'stroke-width="1.8"'
    return f'<polyline points="{through}" fill="none" stroke="{color}" {style}/>'


def _dot(x: float, y: float, color: str, *, filled: bool) -> str:
    fill = color if filled else "white"
    return f'<circle cx="{x}" cy="{y}" r="3.5" stroke="{color}" fill="{fill}"/>'


def _axes() -> list[str]:
    parts = [
        _text((LEFT + RIGHT) / 2, HEIGHT - 15, "Guesses a second offered"),
        _text(-(TOP + BOTTOM) / 2, 20, "Guess to opponent, ms", more='transform="rotate(-90)"'),
    ]
    for rate in RATES:
        x = _place(rate, RATES, LEFT, RIGHT)
        parts += [_line([(x, TOP), (x, BOTTOM)], "#eee"), _text(x, BOTTOM + 20, f"{rate:,}")]
    for ms in TIMES:
        y = _place(ms, TIMES, BOTTOM, TOP)
        parts += [_line([(LEFT, y), (RIGHT, y)], "#eee"), _text(LEFT - 8, y + 4, f"{ms:,}", "end")]
    return parts


def _legend(names: list[str]) -> list[str]:
    rows = [(NAMES[name], COLORS[name], False) for name in names]
    rows += [("p99", "black", False), ("p50", "black", True)]
    parts, x, y = [], RIGHT + 20, TOP + 10
    for words, color, dashed in rows:
        parts.append(_line([(x, y), (x + 24, y)], color, dashed=dashed))
        parts.append(_text(x + 32, y + 4, words, "start"))
        y += 24
    return [
        *parts,
        _dot(x + 12, y, "black", filled=False),
        _text(x + 32, y + 4, "not held", "start"),
    ]


def plot(ladder: Result) -> str:
    names = [name for name in NAMES if name in ladder]
    parts = [*_axes(), *_legend(names)]
    for name in reversed(names):
        rungs, color = ladder[name]["rungs"], COLORS[name]
        p50, p99 = (
            [
                (_place(rung["offered"], RATES, LEFT, RIGHT), _place(rung[key], TIMES, BOTTOM, TOP))
                for rung in rungs
            ]
            for key in ("p50", "p99")
        )
        parts += [_line(p50, color, dashed=True), _line(p99, color)]
        parts += [
            _dot(*at, color, filled=rung["held"]) for at, rung in zip(p99, rungs, strict=True)
        ]
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])
