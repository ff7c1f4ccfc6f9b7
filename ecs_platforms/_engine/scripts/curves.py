"""The legs of a path that are not straight: arcs and splines."""

from typing import Final, final

from ...components._numbers import PI, cosine, length, sine
from ...components.nodes import PathNode

PIECES: Final = 16  # of a curve, whose lengths are kept
GAUSS_POINT: Final = 0.7745966692414834  # the root of 3/5, for three-point Gauss-Legendre quadrature
LEAST_ARC: Final = 1e-6  # degrees; less is straight


class CurvedLeg:
    """A leg that is not straight."""

    def __init__(self, start: PathNode, end: PathNode) -> None:
        self.x: Final = float(start.x)
        self.y: Final = float(start.y)
        self.dx: Final = float(end.x) - self.x
        self.dy: Final = float(end.y) - self.y
        self.length = length(self.dx, self.dy)

    def at(self, share: float) -> tuple[float, float]:
        """Return the place after a share of its length. It goes on past its ends, as easings may."""
        raise NotImplementedError


@final
class Arc(CurvedLeg):
    def __init__(self, start: PathNode, end: PathNode) -> None:
        super().__init__(start, end)
        self.half_turn: Final = float(start.arc) * PI / 360.0
        self.length *= self.half_turn / sine(self.half_turn)

    def at(self, share: float) -> tuple[float, float]:
        # The chord to that place is the whole chord, shortened and turned.
        scale, angle = sine(self.half_turn * share) / sine(self.half_turn), self.half_turn * (share - 1.0)
        cos, sin = cosine(angle) * scale, sine(angle) * scale
        return self.x + self.dx * cos - self.dy * sin, self.y + self.dx * sin + self.dy * cos


@final
class Spline(CurvedLeg):
    """A cubic Hermite curve. At each end it heads halfway between the legs that meet there."""

    def __init__(self, before: PathNode, start: PathNode, end: PathNode, after: PathNode) -> None:
        super().__init__(start, end)
        (x0, y0), (x1, y1) = _heading(before, start, end), _heading(start, end, after)
        self.first_x: Final = x0 * self.length
        self.first_y: Final = y0 * self.length
        self.second_x: Final = 3.0 * self.dx - (2.0 * x0 + x1) * self.length
        self.second_y: Final = 3.0 * self.dy - (2.0 * y0 + y1) * self.length
        self.third_x: Final = (x0 + x1) * self.length - 2.0 * self.dx
        self.third_y: Final = (y0 + y1) * self.length - 2.0 * self.dy
        self.lengths: Final = [0.0]
        for piece in range(PIECES):
            self.lengths.append(self.lengths[-1] + self._between(piece / PIECES, (piece + 1) / PIECES))
        self.length = self.lengths[-1]

    def at(self, share: float) -> tuple[float, float]:
        distance, piece = max(0.0, min(share, 1.0)) * self.length, 0
        while piece < PIECES - 1 and self.lengths[piece + 1] < distance:
            piece += 1
        low, high, rest = piece / PIECES, (piece + 1) / PIECES, distance - self.lengths[piece]
        t = low + (high - low) * rest / max(self.lengths[piece + 1] - self.lengths[piece], 1e-300)
        for _ in range(3):  # Newton's method
            t = max(low, min(t - (self._between(low, t) - rest) / max(self._speed(t), 1e-9), high))
        beyond = share - max(0.0, min(share, 1.0))
        x = self.x + t * (self.first_x + t * (self.second_x + t * self.third_x)) + beyond * self.dx
        return x, self.y + t * (self.first_y + t * (self.second_y + t * self.third_y)) + beyond * self.dy

    def _speed(self, t: float) -> float:
        x = self.first_x + t * (2.0 * self.second_x + 3.0 * t * self.third_x)
        return length(x, self.first_y + t * (2.0 * self.second_y + 3.0 * t * self.third_y))

    def _between(self, start: float, end: float) -> float:
        middle, half = (start + end) / 2.0, (end - start) / 2.0
        sides = self._speed(middle - half * GAUSS_POINT) + self._speed(middle + half * GAUSS_POINT)
        return half * (8.0 * self._speed(middle) + 5.0 * sides) / 9.0


def bends_of(nodes: list[PathNode], smooth: bool, loops: bool) -> list[CurvedLeg | None]:
    """Return the way from each node to the next in the list, or None where that is straight."""
    bends: list[CurvedLeg | None] = []
    count = len(nodes)
    for index, start in enumerate(nodes):
        end = nodes[(index + 1) % count]
        if abs(start.arc) > LEAST_ARC:
            bends.append(Arc(start, end))
        elif smooth:
            before = nodes[index - 1] if loops or index > 0 else start
            after = nodes[(index + 2) % count] if loops or index + 2 < count else end
            bends.append(Spline(before, start, end, after))
        else:
            bends.append(None)
    return bends


def _heading(before: PathNode, node: PathNode, after: PathNode) -> tuple[float, float]:
    x0, y0 = _unit(float(node.x - before.x), float(node.y - before.y))
    x1, y1 = _unit(float(after.x - node.x), float(after.y - node.y))
    return _unit(x0 + x1, y0 + y1)


def _unit(x: float, y: float) -> tuple[float, float]:
    size = length(x, y)
    return (x / size, y / size) if size > 1e-9 else (0.0, 0.0)
