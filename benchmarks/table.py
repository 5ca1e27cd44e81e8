"""Results as a Markdown table and as a chart."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape

from measuring import Figure

HEADER = "| | jsprof | beside | target | met |\n|---|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    title: str
    unit: str
    ours: Figure
    peers: Mapping[str, Figure] = field(default_factory=dict)
    #: The target in words, and whether the median meets it.
    target: tuple[str, bool] | None = None
    #: Less is better, and the chart shows by how much against the best peer.
    charted: bool = False


def at_most(ours: Figure, limit: float, words: str) -> tuple[str, bool]:
    return words, ours.median <= limit


def against(
    title: str, unit: str, ours: Figure, peers: Mapping[str, Figure], times: float | None = None
) -> Row:
    """A cost that should be `times` smaller than the best peer's."""
    best = min(peer.median for peer in peers.values())
    words = f"{times}× less; is {number(best / ours.median)}×"
    target = None if times is None else at_most(ours, best / times, words)
    return Row(title, unit, ours, peers, target, charted=True)


def number(value: float) -> str:
    return (
        f"{value:,.0f}"
        if abs(value) >= 100
        else f"{value:.3g}"
        if abs(value) >= 1
        else f"{value:.2f}"
    )


def show(figure: Figure, unit: str) -> str:
    spread = f" ± {number(float(f'{figure.spread:.2g}'))}" if len(figure.values) > 1 else ""
    return f"{number(figure.median)}{spread} {unit}"


def line(row: Row) -> str:
    peers = "; ".join(f"{name} {show(figure, row.unit)}" for name, figure in row.peers.items())
    words, met = (row.target[0], "yes" if row.target[1] else "**no**") if row.target else ("", "")
    return f"| {row.title} | {show(row.ours, row.unit)} | {peers} | {words} | {met} |"


def chart(rows: Iterable[Row]) -> str:
    """An SVG of how many times smaller each cost is than the best peer's, on a log scale."""
    bars: Sequence[tuple[float, str]] = sorted(
        (
            (peer.median / row.ours.median, f"{row.title} ({name})".replace("`", ""))
            for row in rows
            if row.charted
            for name, peer in [min(row.peers.items(), key=lambda item: item[1].median)]
        ),
        reverse=True,
    )
    left, per_decade, step = 470, 95, 22
    height = step * (len(bars) + 3)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 {height}" '
        'font-family="sans-serif" font-size="13"><rect width="100%" height="100%" fill="white"/>',
        f'<text x="{left}" y="20" font-weight="bold">Times less than the best peer</text>',
    ]
    for decade in range(5):
        x = left + decade * per_decade
        parts.append(f'<path d="M{x} 30V{height - step}" stroke="#ddd"/>')
        parts.append(f'<text x="{x}" y="{height - 6}" text-anchor="middle">{10**decade}×</text>')
    for index, (ratio, title) in enumerate(bars):
        y, width = step * (index + 2) + 6, round(math.log10(ratio) * per_decade)
        parts.append(f'<text x="{left - 12}" y="{y}" text-anchor="end">{escape(title)}</text>')
        parts.append(f'<path d="M{left} {y - 5}h{width}" stroke="#2a6fb0" stroke-width="14"/>')
        parts.append(f'<text x="{left + max(width, 0) + 6}" y="{y}">{number(ratio)}×</text>')
    return "\n".join([*parts, "</svg>\n"])
