"""Draws compile time against run time, as SVG."""

import html
import math
from collections.abc import Sequence
from dataclasses import dataclass

_WIDTH, _HEIGHT = 600, 320
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 580, 16, 268
# Middle tones, which show on a white page and on a black one.
_GREY, _ACCENT = "#768390", "#d9631e"
_COMPILE_TICKS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5)


@dataclass(frozen=True)
class Point:
    """Both times are relative to llc -O2's."""

    name: str
    compile_time: float
    run_time: float
    is_ours: bool


def _text(x: float, y: float, words: str, anchor: str = "middle", style: str = "") -> str:
    return (f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" {style}>'
            f"{html.escape(words)}</text>")


def _grid_line(x: float, y: float, rest: str) -> str:
    return f'<path d="M{x:.0f} {y:.0f}{rest}" stroke="{_GREY}" stroke-opacity="0.25"/>'


def draw(points: Sequence[Point]) -> str:
    compile_times = [point.compile_time for point in points]
    least, most = min(compile_times) / 1.8, max(compile_times) * 1.8
    slowest = math.ceil(max(point.run_time for point in points) * 2 + 0.5) / 2

    def x_of(compile_time: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * math.log(compile_time / least, most / least)

    def y_of(run_time: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * run_time / slowest

    shapes = [
        _text((_LEFT + _RIGHT) / 2, _HEIGHT - 10, "Compile time, relative to llc -O2 (log scale)"),
        _text(-(_TOP + _BOTTOM) / 2, 18, "Run time, relative to llc -O2",
              style='transform="rotate(-90)"')]
    for tick in _COMPILE_TICKS:
        if least <= tick <= most:
            shapes += [_grid_line(x_of(tick), _TOP, f"V{_BOTTOM}"),
                       _text(x_of(tick), _BOTTOM + 18, f"{tick:g}")]
    for tick in (halves / 2 for halves in range(int(slowest * 2) + 1)):
        shapes += [_grid_line(_LEFT, y_of(tick), f"H{_RIGHT}"),
                   _text(_LEFT - 8, y_of(tick) + 5, f"{tick:g}", "end")]
    for point in points:
        x, y = x_of(point.compile_time), y_of(point.run_time)
        fill = f'fill="{_ACCENT if point.is_ours else _GREY}"'
        # Of two close points, the higher has its label above.
        is_crowded = any(abs(x_of(other.compile_time) - x) < 90
                         and 0 < y_of(other.run_time) - y < 50 for other in points)
        top = y - 28 if is_crowded else y + 23
        shapes += [f'<circle cx="{x:.0f}" cy="{y:.0f}" r="6" {fill}/>',
                   _text(x, top, point.name, style=f'{fill} font-weight="bold"'),
                   _text(x, top + 16, f"{point.compile_time:.2f}, {point.run_time:.2f}",
                         style=fill)]
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" '
        f'viewBox="0 0 {_WIDTH} {_HEIGHT}" font-family="sans-serif" font-size="14" fill="{_GREY}">',
        "<title>Compile time against run time</title>", *shapes, "</svg>\n"])
