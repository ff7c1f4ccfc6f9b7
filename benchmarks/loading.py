"""Loading Tiled maps, against PyTMX, and how time and memory grow with the map.

Neither side decodes images. `load_level` also works out roles and collision shapes, which PyTMX does
not. Turning those shapes into pixels and placing the player wait for `build`, which has a row of its own.
Entering a room is set against one frame at 60 a second.
"""

import base64
import itertools
import json
import random
import shutil
import statistics
import struct
import tempfile
import time
import tracemalloc
import zlib
from functools import partial
from pathlib import Path

import lamplighter
import pytmx
from timing import LEVELS, Row, race, report, timed

from ecs_platforms import Rooms, load_level

ROOT = Path(__file__).parent.parent
ROWS = 100
FRAME = 1000 / 60  # ms


def write_map(folder, cells, encoding):
    """Write a map of one layer, a third of it ground."""
    chance = random.Random(0)
    ids = [chance.randint(1, 6) if chance.random() < 1 / 3 else 0 for _ in range(cells)]
    if encoding == "CSV":
        data = f'<data encoding="csv">{",".join(map(str, ids))}</data>'
    else:
        text = base64.b64encode(zlib.compress(struct.pack(f"<{cells}I", *ids))).decode()
        data = f'<data encoding="base64" compression="zlib">{text}</data>'
    size, path = f'width="{cells // ROWS}" height="{ROWS}"', folder / f"{encoding}{cells}.tmx"
    path.write_text(
        f'<map orientation="orthogonal" {size} tilewidth="32" tileheight="32">'
        f'<tileset firstgid="1" source="ground.tsx"/><layer name="Ground" {size}>{data}</layer></map>'
    )
    return path


def against_pytmx(path, calls):
    """Return the ms of loading, of loading and building, and of PyTMX's loading."""
    readers = load_level, lambda path: load_level(path).build(), pytmx.TiledMap
    return race(*(timed(partial(read, path)) for read in readers), calls=calls, rounds=3)


def pytmx_rows(what, whole, built, peer):
    yield Row(f"Loading {what}", whole, "PyTMX", peer, 1)
    yield Row(f"Loading {what}, and building a world", built, "PyTMX", peer)


def peak_megabytes(path):
    tracemalloc.start()
    load_level(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def real_maps():
    """Yield Lamplighter's map, and those under ECS_PLATFORMS_LEVELS that both sides read."""
    yield lamplighter.LEVEL
    for path in sorted(LEVELS.rglob("*.tmx")):
        try:
            pytmx.TiledMap(str(path))
            load_level(path)
        except Exception:  # PyTMX raises a bare one
            continue
        yield path


def on_cpu(work):
    """A frame is no peer that other programs would slow as well, so only this thread's time counts."""
    start = time.thread_time()
    work()
    return time.thread_time() - start


def rooms_rows():
    """Time the first entry into each room of LDtk's GridVania sample, which reads and builds that room."""
    for path in LEVELS.rglob("WorldMap_GridVania_layout.ldtk"):
        times = {}
        for _ in range(5):
            rooms = Rooms(path)
            for name in rooms.names[1:]:
                times.setdefault(name, []).append(1000 * on_cpu(partial(rooms.enter, name)))
        firsts = [statistics.median(each) for each in times.values()]
        yield Row("Entering a new GridVania room, on average", statistics.mean(firsts), "A frame", FRAME, 1)
        yield Row("Entering the slowest of them", max(firsts), "A frame", FRAME, 1)
        names = itertools.cycle(rooms.names)
        again, loaded, parsed = race(
            partial(on_cpu, lambda rooms=rooms, names=names: rooms.enter(next(names))),
            partial(on_cpu, lambda path=path, names=names: load_level(path, level=next(names)).build()),
            partial(on_cpu, lambda path=path: json.loads(path.read_bytes())),
            calls=7,
            rounds=3,
        )
        yield Row("Entering one again", again, "A frame", FRAME, 1)
        yield Row("Loading and building another level of it", loaded, "Parsing the project", parsed, 1)


def rows():
    yield from rooms_rows()
    times = {path.name: against_pytmx(path, 3) for path in real_maps()}
    means = map(statistics.geometric_mean, zip(*times.values(), strict=True))
    yield from pytmx_rows(f"a real map (geometric mean of {len(times)})", *means)
    worst = max(times, key=lambda name: times[name][0] / times[name][2])
    yield from pytmx_rows(f"the one with the worst ratio ({worst})", *times[worst])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in ("ground.tsx", "ground.png"):
            shutil.copy(ROOT / "tests" / "data" / file, folder)
        for encoding in ("CSV", "zlib"):
            path = write_map(folder, 100_000, encoding)
            yield from pytmx_rows(f"100,000 cells of {encoding}", *against_pytmx(path, 1))
        large, small = (write_map(folder, cells, "zlib") for cells in (1_000_000, 100_000))
        ours, tenth = race(*(timed(partial(load_level, path)) for path in (large, small)), calls=1, rounds=3)
        peer = "10 times 100,000 cells"
        yield Row("Loading 1,000,000 cells", ours, peer, 10 * tenth, 1.25)
        yield Row("Its peak memory", peak_megabytes(large), peer, 10 * peak_megabytes(small), 1.25, "MB")


if __name__ == "__main__":
    report(rows())
