"""Draws the charts of the docs, as SVG."""

import html
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

_WIDTH, _HEIGHT = 600, 320
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 580, 16, 268
# Middle tones, which show on a white page and on a black one.
_GREY, _ACCENT = "#768390", "#d9631e"
_PEERS = ("#3d85d8", "#3a9a5c", "#a371d6")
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


def _svg(title: str, shapes: Sequence[str]) -> str:
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" '
        f'viewBox="0 0 {_WIDTH} {_HEIGHT}" font-family="sans-serif" font-size="14" fill="{_GREY}">',
        f"<title>{html.escape(title)}</title>", *shapes, "</svg>\n"])


def draw(points: Sequence[Point]) -> str:
    """Draws compile time against run time."""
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
    return _svg("Compile time against run time", shapes)


def _duration(power_of_ten: int) -> str:
    thousands = min(power_of_ten // 3, 0)
    return f"{10 ** (power_of_ten - 3 * thousands)} {('s', 'ms', 'µs', 'ns')[-thousands]}"


def draw_growth(curves: Mapping[str, Mapping[int, float]]) -> str:
    """Draws seconds against block size, on logarithmic axes. The first curve is ours."""
    sizes = sorted({size for curve in curves.values() for size in curve})
    powers = [math.log10(seconds) for curve in curves.values() for seconds in curve.values()]
    lowest, highest = math.floor(min(powers)), math.floor(max(powers)) + 1
    left, right = _LEFT + 20, _RIGHT - 110  # The names stand to the right of the curves.

    def x_of(size: int) -> float:
        return left + (right - left) * math.log(size / sizes[0], sizes[-1] / sizes[0])

    def y_of(power: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (power - lowest) / (highest - lowest)

    shapes = [_text((left + right) / 2, _HEIGHT - 10, "IR instructions in the block (log scale)"),
              _text(-(_TOP + _BOTTOM) / 2, 18, "Time for one block (log scale)",
                    style='transform="rotate(-90)"')]
    for size in sizes:
        shapes += [_grid_line(x_of(size), _TOP, f"V{_BOTTOM}"),
                   _text(x_of(size), _BOTTOM + 18, f"{size:,}")]
    for power in range(lowest, highest + 1):
        shapes += [_grid_line(left, y_of(power), f"H{right}"),
                   _text(left - 8, y_of(power) + 5, _duration(power), "end")]
    ends = []
    for (name, curve), colour in zip(curves.items(), (_ACCENT, *_PEERS)):
        points = [(x_of(size), y_of(math.log10(curve[size]))) for size in sorted(curve)]
        path = " ".join(f"{x:.0f},{y:.0f}" for x, y in points)
        shapes += [f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>',
                   *(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="3" fill="{colour}"/>'
                     for x, y in points)]
        ends += [(y, name, colour) for _, y in points[-1:]]
    baseline = -math.inf
    for y, name, colour in sorted(ends):
        baseline = max(y + 5, baseline + 16)
        shapes.append(_text(right + 10, baseline, name, "start",
                            f'fill="{colour}" font-weight="bold"'))
    return _svg("Time to select and schedule a block, against its size", shapes)
