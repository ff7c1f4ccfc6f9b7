"""Finding ground among the parts that no name or property has spoken for."""

from collections import defaultdict
from functools import cached_property

from .._geometry import bounds
from .._model import CellLayer, Layer, MapObject, ObjectLayer
from .assignment import Roles
from .cover import Cover, art_cover, center, sample, share, some_cells
from .names import BY_ITS_TILES, LIKELIEST
from .verdicts import UNKNOWN, Verdict, Weight
from .weighing import is_backed, solid_cover, start_point, walls_in
from .words import (
    ART,
    COIN,
    COLLIDERS,
    LOOKS,
    MATERIALS,
    OBSTACLES,
    ONE_WAY,
    REMARKS,
    SOLID,
    UNSOLID,
    WAYS_OUT,
    called,
    head,
    is_remark,
    is_spawn,
    stated_role,
    stated_solid,
    title,
    words,
)

Groups = dict[tuple[ObjectLayer, str], list[MapObject]]

_SOLIDS = OBSTACLES | MATERIALS | COLLIDERS
AREA_FORMS = ("rectangle", "polygon", "polyline", "ellipse")
_MOST_WEIGHED = 256  # groups, or layers
_SAMPLES = 12  # of a group
_DROP = 4  # tiles by which a start may float over its floor
_MOST_DEPTH = 256  # tiles


def unclaimed_groups(roles: Roles) -> Groups:
    """Return the objects that nothing is known of, by their layer and what they are called."""
    groups: Groups = defaultdict(list)
    marker = roles.marker and roles.marker[1]
    for layer, obj in roles.layout.objects():
        if roles.of_object[obj] == UNKNOWN and obj is not marker:
            groups[layer, obj.name if head(obj.name) in OBSTACLES else called(obj)].append(obj)
    return groups


def may_be_solid(layer: Layer, name: str = "") -> bool:
    """Whether no word stands against it."""
    own = words(name) - {"item"} if head(name) in OBSTACLES else words(name)  # as in "item block"
    named = title(layer, *layer.groups) | own
    in_view = tuple(layer.parallax) == (1, 1) and "foreground" not in named
    return in_view and not (named & (UNSOLID | ART | LOOKS | WAYS_OUT) or is_remark(layer) or is_spawn(layer))


class Solids:
    """Looks for ground that has no telling name."""

    def __init__(self, roles: Roles) -> None:
        self._roles, self._layout = roles, roles.layout
        self._groups = [pair for pair in unclaimed_groups(roles).items() if may_be_solid(*pair[0])]
        del self._groups[_MOST_WEIGHED:]

    @cached_property
    def _art(self) -> Cover:
        return art_cover(self._layout)

    def find(self) -> None:
        if not self._has_ground():
            self._fall_back()
        self._add_floor()
        self._add_layers()
        if self._groups:
            self._add_groups()
            self._add_coin_blocks()

    def _has_ground(self) -> bool:
        """Ground that a choice adds does not stand in for the guess."""
        roles = self._roles
        for layer, (role, _, weight) in roles.of_layer.items():
            if not (layer.placed_tiles if isinstance(layer, CellLayer) else getattr(layer, "objects", ())):
                continue
            if weight < Weight.CHOICE and (role == SOLID or (role == ONE_WAY and "platform" in title(layer))):
                return True
            values = (
                roles.tiles(layer).values() if isinstance(layer, CellLayer) and layer.named_values else ()
            )
            if any(one.role == SOLID and one.weight < Weight.CHOICE for one in values):
                return True
        loose = [obj for _, obj, _ in roles.objects((SOLID,)) if roles.of_object[obj].weight < Weight.CHOICE]
        span = sum(bounds(obj.outline)[2] for obj in loose)
        if not loose or span < self._layout.columns * self._layout.tile_size[0] / 3:
            return False
        return self._outline_art(loose) or any(roles.of_object[obj].weight == Weight.MARK for obj in loose)

    def _outline_art(self, shapes: list[MapObject]) -> bool:
        """Whether shapes lie on the level's tiles, if it shows any."""
        is_drawn = any(isinstance(layer, CellLayer) and layer.visible for layer in self._layout.layers)
        boxes = (bounds(obj.outline) for obj in sample(shapes, _SAMPLES))
        return not (is_drawn and self._art) or share(self._art.covers(box, 0.3) for box in boxes) >= 0.5

    def _free_layers(self) -> list[CellLayer]:
        """Return the layers that nothing speaks for or against."""
        roles = self._roles
        free = [s for s in roles.cell_layers() if s.placed_tiles and not roles.of_layer[s].role]
        free = [s for s in free if stated_solid(s, *s.groups) is None and not stated_role(s, *s.groups)]
        free = [
            s
            for s in free
            if not title(s, *s.groups) & ART and not s.derived and s not in roles.chosen.layers
        ]
        return [layer for layer in free if layer.named_values] or free

    def _fall_back(self) -> None:
        """Take the layers with colliding tiles, or else shapes drawn over art, or else the fullest layer."""
        roles, free = self._roles, self._free_layers()
        if marked := [s for s in free if any(stated_solid(one.tile) for one in s.placed_tiles.values())]:
            for layer in marked:
                roles.overrule(layer, BY_ITS_TILES)
        elif named := [layer for layer in free if title(layer) & COLLIDERS and may_be_solid(layer)]:
            for layer in named:
                roles.overrule(layer, Verdict(SOLID, "its name is that of ground"))
        elif not self._take_outlines():
            self._take_fullest(free)

    def _take_outlines(self) -> bool:
        """Take the widest group of shapes, if they could be a floor. Other things may share their layer."""

        def span(shapes: list[MapObject]) -> float:
            return sum(bounds(obj.outline)[2] for obj in shapes if not self._is_room(obj))

        groups = [group for (_, name), group in self._groups if not name or words(name) & _SOLIDS]
        widest = max(([obj for obj in one if obj.form in AREA_FORMS] for one in groups), key=span, default=[])
        if span(widest) < self._layout.columns * self._layout.tile_size[0] / 2 or not self._outline_art(
            widest
        ):
            return False
        verdict = Verdict(SOLID, "its shapes span the level, like a floor", Weight.SHAPE)
        self._roles.of_object.update(dict.fromkeys(widest, verdict))
        return True

    def _add_floor(self) -> None:
        """Where the start has no ground under it, take the layer that it stands on."""
        roles, layout, start = self._roles, self._layout, start_point(self._roles)
        if start is None or solid_cover(roles).holds(start, _MOST_DEPTH):
            return
        for layer in reversed(self._free_layers()[:_MOST_WEIGHED]):
            tiles = Cover(layout, [(layer, layer.placed_tiles)])
            if may_be_solid(layer) and start not in tiles and tiles.holds(start, _DROP):
                roles.overrule(layer, LIKELIEST)
                doubt = f"{layer.name!r} was taken as ground: the start stands on it."
                roles.doubts.append((doubt, "decoration", layer.name))
                return

    def _take_fullest(self, free: list[CellLayer]) -> None:
        roles, area = self._roles, self._layout.columns * self._layout.rows
        partial = [s for s in free if 0 in s.cells or (s.cell_size and len(s.cells) < area)]  # room to play

        def rank(layer: CellLayer) -> tuple[bool, bool, bool, int]:
            has_shapes = any(placed.tile.shapes for placed in layer.placed_tiles.values())
            far = tuple(layer.parallax) != (1, 1) or bool(title(layer) & {"sky", "cloud", "back"})
            return far, walls_in(roles, layer), not has_shapes, -layer.filled

        for best in sorted(partial, key=rank)[:1]:
            if (known := solid_cover(roles)) and is_backed(roles, best, known):
                return
            roles.overrule(best, LIKELIEST)
            rivals = [layer for layer in partial if 4 * layer.filled >= best.filled]
            if others := [layer.name for layer in rivals if layer.name != best.name]:
                doubt = f"No layer is named as ground, so {best.name!r} was taken rather than"
                roles.doubts.append((f"{doubt} {', '.join(map(repr, others[:5]))}.", "solid", others[0]))

    def _add_layers(self) -> None:
        """Add the layers and the IntGrid values that stand beside the ground as obstacles."""
        roles = self._roles
        for layer in roles.cell_layers()[:_MOST_WEIGHED]:
            if roles.of_layer[layer] != UNKNOWN or not may_be_solid(layer):
                continue
            if layer.named_values:
                self._add_values(layer)
            elif title(layer) & (OBSTACLES | COLLIDERS) and layer.placed_tiles and not walls_in(roles, layer):
                cells = [center(self._layout, layer, *cell) for cell in some_cells(layer)]
                ground = solid_cover(roles)
                is_sparse = 4 * layer.cells.count(0) > 3 * len(layer.cells) or layer.cell_size
                if is_sparse and share(point in ground for point in cells) < 0.3:
                    roles.overrule(
                        layer, Verdict(SOLID, "it is named as obstacles, which nothing else covers")
                    )

    def _add_values(self, layer: CellLayer) -> None:
        drawn = [s for s in self._roles.cell_layers() if s.derived and s.name == layer.name]
        marked = [(s, {key for key, one in s.placed_tiles.items() if stated_solid(one.tile)}) for s in drawn]
        if not (cover := Cover(self._layout, marked)):
            return
        verdicts = self._roles.tiles(layer)
        for key in [key for key, verdict in verdicts.items() if verdict == UNKNOWN][:_MOST_WEIGHED]:
            if share(center(self._layout, layer, *cell) in cover for cell in some_cells(layer, {key})) >= 0.6:
                verdicts[key] = Verdict(SOLID, "the tiles that depict it are tagged solid", Weight.MARK)

    def _add_groups(self) -> None:
        roles, ground = self._roles, solid_cover(self._roles)
        bricks = {
            layer.placed_tiles[key].tile
            for layer in roles.cell_layers()
            for key in roles.of_tiles(layer, (SOLID,))
        }
        start = start_point(roles)
        for (layer, name), group in self._groups:
            group = [obj for obj in group if roles.of_object[obj] == UNKNOWN and not self._is_room(obj)]
            shapes = [obj for obj in group if obj.form in AREA_FORMS]
            if (
                not name
                and not title(layer) & (OBSTACLES | MATERIALS)
                and 2 * len(shapes) < len(layer.objects)
            ):
                shapes = []  # a stray shape among things of other kinds is no layer of ground
            tiles = [obj for obj in group if obj.placed_tile]
            said = words(name) or title(layer)
            found = [(shapes, self._why_solid(shapes, ground, said, name))]
            if said & OBSTACLES:
                found.append((tiles, self._why_solid(tiles, ground, said, name or layer.name)))
            if not name or said & MATERIALS:
                alike = [obj for obj in tiles if obj.placed_tile and obj.placed_tile.tile in bricks]
                found.append((alike, "it is made of the ground's own tile"))
            if all(obj.placed_tile and stated_solid(obj.placed_tile.tile) for obj in tiles):
                is_loose = share(ground.holds(obj.outline[2], _DROP // 2) for obj in sample(tiles)) >= 0.5
                found.append(
                    (tiles, "" if is_loose else "it is in the air, with a tile that is marked to collide")
                )
            for objects, reason in found:
                if reason and not (start and start in Cover(self._layout, (), objects)):
                    roles.of_object.update(dict.fromkeys(objects, Verdict(SOLID, reason, Weight.SHAPE)))
                    if objects and not said & _SOLIDS:
                        roles.doubts.append(
                            (f"{layer.name!r} was taken as ground: {reason}.", "decoration", layer.name)
                        )

    def _add_coin_blocks(self) -> None:
        """Bare rectangles over art, in a row with bricks, are blocks that hold coins."""
        roles = self._roles
        bricks = solid_cover(roles, lambda _, verdict: verdict.weight == Weight.SHAPE)
        for layer, (role, _, weight) in list(roles.of_layer.items())[:_MOST_WEIGHED]:
            if isinstance(layer, ObjectLayer) and (role, weight) == (COIN, Weight.NAME):
                coins = sample(layer.objects, _SAMPLES)
                boxes = [bounds(obj.outline) for obj in coins if obj.form == "rectangle" and not called(obj)]
                ends = (((x - 2, y + tall / 2), (x + wide + 2, y + tall / 2)) for x, y, wide, tall in boxes)
                in_line = share(left in bricks or right in bricks for left, right in ends) >= 0.25
                if in_line and len(boxes) == len(coins) and share(map(self._art.covers, boxes)) >= 0.75:
                    reason = "its rectangles cover art, in line with other blocks"
                    roles.overrule(layer, Verdict(SOLID, reason, Weight.SHAPE))
                    roles.doubts.append(
                        (f"{layer.name!r} was taken as ground: {reason}.", "coin", layer.name)
                    )

    def _why_solid(self, group: list[MapObject], ground: Cover, said: frozenset[str], name: str) -> str:
        """An object with a name of its own is some game's thing, and solid only if that name agrees."""
        is_obstacle = bool(said & (OBSTACLES if name else _SOLIDS))
        boxes = [bounds(obj.outline) for obj in sample(group, _SAMPLES)]
        if not boxes or (name and not is_obstacle) or share(map(ground.covers, boxes)) >= 0.5:
            return ""
        covers_art, meets = (
            share(map(self._art.covers, boxes)) >= 0.75,
            share(map(ground.meets, boxes)) >= 0.5,
        )
        if is_obstacle and (covers_art or meets):
            return f"it is named as an obstacle, and {'covers art' if covers_art else 'meets the ground'}"
        if head(name) in OBSTACLES and all(map(called, group)) and not words(name) & REMARKS:
            return "it is named as an obstacle"
        return "it covers art and meets the ground" if covers_art and meets else ""

    def _is_room(self, obj: MapObject) -> bool:
        """A box around much of the level holds the camera, or names a place."""
        _, _, width, height = bounds(obj.outline)
        across, down = self._layout.tile_size
        is_wide = width >= min(self._layout.columns / 2, 10) * across
        return obj.form == "rectangle" and is_wide and height >= 0.75 * self._layout.rows * down
