"""Finding the walls of a level that is seen from above, where what is named as ground is only floor."""

from .._model import CellLayer, Labeled
from .assignment import Roles
from .unclaimed import Solids
from .verdicts import UNKNOWN, Verdict, Weight
from .weighing import drop_art, solid_cover
from .words import COLLIDERS, OBSTACLES, SOLID, title

_WALLS = COLLIDERS | OBSTACLES | {"wall"}
_FLOORS = {"ground", "floor", "terrain", "platform", "dirt", "earth", "grass", "sand", "path", "road"}
_FLOOR = Verdict(None, "it is named as ground, which from above is floor")
_SHAPED = Verdict(SOLID, "its tile has a collision shape", Weight.MARK)
_MOST_FILLED = 0.6  # of a layer that is taken as walls by its shape alone


def find_walls(roles: Roles) -> None:
    for layer, verdict in list(roles.of_layer.items()):
        if _is_named_solid(verdict) and _is_floor(layer, *layer.groups):
            roles.overrule(layer, _FLOOR)
    drop_art(roles)
    for layer in roles.cell_layers():
        verdicts = roles.tiles(layer)
        for key, placed in layer.placed_tiles.items():
            verdict = verdicts[key]
            if layer.named_values and (_is_named_solid(verdict) or verdict == UNKNOWN):
                if _is_floor(placed.tile) and not title(layer) & COLLIDERS:
                    verdicts[key] = _FLOOR
            elif placed.tile.shapes and verdict in (UNKNOWN, _FLOOR) and not roles.is_art(layer):
                verdicts[key] = _SHAPED
    _Walls(roles).find()


def _is_named_solid(verdict: Verdict) -> bool:
    return verdict.role == SOLID and verdict.weight == Weight.NAME


def _is_floor(*labels: Labeled) -> bool:
    """The first label that speaks of either decides."""
    named = next((one for one in map(title, labels) if one & (_FLOORS | _WALLS)), None)
    return named is not None and not named & _WALLS


class _Walls(Solids):
    def _has_ground(self) -> bool:
        return bool(solid_cover(self._roles, lambda _, verdict: verdict.weight < Weight.CHOICE))

    def _take_fullest(self, free: list[CellLayer]) -> None:
        most = _MOST_FILLED * self._layout.columns * self._layout.rows
        sparse = [layer for layer in free if layer.filled <= most]
        super()._take_fullest([layer for layer in sparse if not _is_floor(layer, *layer.groups)])

    def _add_floor(self) -> None:
        """Nothing falls."""

    def _add_coin_blocks(self) -> None:
        """Nobody jumps at a block from below."""
