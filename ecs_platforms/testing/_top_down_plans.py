"""Plans for worlds that are seen from above."""

from typing import Any

from hypothesis import strategies as st

from .. import PathNode, Repeat, Tile
from . import _plans
from ._plans import SIZE, Plan, path_speeds, routes, sizes, xs, ys

TILES = [
    *_plans.ALL_TILES,
    Tile(conveyor=90),
    Tile(conveyor=20, conveyor_y=-70),
    Tile(friction=0.1),
    Tile(friction=3),
]
WALLS: list[dict[str, Any]] = [{}, {}, {"bounce": 0.8}, {"spring": 150}]
RAFTS: list[dict[str, Any]] = [{"one_way": True}, {"one_way": True, "conveyor_y": 50, "friction": 3}]

lengths = st.integers(2, 30)
platforms = st.tuples(
    lengths, lengths, st.sampled_from(WALLS + RAFTS), routes, path_speeds, st.sampled_from(Repeat)
)
pokes = st.lists(_plans.pokes, max_size=7)
scatters = st.builds(
    Plan,
    _plans.cells(TILES),
    st.lists(_plans.bodies, min_size=1, max_size=10),
    st.lists(platforms, max_size=4),
    pokes,
    st.lists(_plans.zones, max_size=1),
    st.just(True),
    **_plans.extras_of_a_game,
)


@st.composite
def huddles(draw: st.DrawFn) -> Plan:
    """Bodies stand shoulder to shoulder, perhaps on a raft, where walls and each other push them."""
    left, top = draw(st.integers(2 * SIZE, 6 * SIZE)), draw(st.integers(2 * SIZE, 4 * SIZE))
    speeds = st.sampled_from([0, 0, 0, 47, -60, 133, -200])
    bodies, y = [], top
    for row in draw(st.lists(st.lists(sizes, min_size=1, max_size=3), min_size=1, max_size=3)):
        x = left + draw(st.integers(0, 4))
        for width, height in row:
            options = {"pushable": draw(st.booleans()), "report": draw(st.booleans())}
            bodies.append((x, y, width, height, draw(speeds), draw(speeds), options, None))
            x += width
        y += max(height for _, height in row)
    course = [PathNode(left, top), PathNode(draw(xs), draw(ys))]
    raft: Any = (40, 30, draw(st.sampled_from(RAFTS)), course, draw(path_speeds), Repeat.PING_PONG)
    movers = [raft] * draw(st.integers(0, 1)) + draw(st.lists(platforms, max_size=2))
    return Plan(draw(_plans.cells(TILES)), bodies, movers, draw(pokes), (), True)


plans = st.one_of(scatters, huddles())
