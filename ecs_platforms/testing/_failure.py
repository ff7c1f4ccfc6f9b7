"""What a check raises."""

import os
from collections.abc import Iterable

from ..world import World
from ..world._differences import MOST_SHOWN, Difference, listed


class LawBroken(AssertionError):
    """`law` failed for `entities` in tick `tick`. `world` is left as that tick's systems left it."""

    def __init__(self, law: str, tick: int, entities: Iterable[int], detail: str) -> None:
        self.law, self.tick, self.entities = law, tick, tuple(entities)
        self.world: World | None = None
        self.differences: list[Difference] = []  # for Repeatable
        self._detail = detail
        more = f" and {len(self.entities) - MOST_SHOWN:,} more" if len(self.entities) > MOST_SHOWN else ""
        whose = f"entities {list(self.entities[:MOST_SHOWN])}{more}"
        super().__init__(f"{law} is broken at tick {tick} ({whose}): {detail}")

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.law, self.tick, self.entities, self._detail)  # a world cannot be pickled

    def draw(self, path: str | os.PathLike[str]) -> None:
        """Write a PNG of the world around the first entity, with boxes, contacts and paths."""
        from ..display import save_picture

        if self.world is None:
            raise ValueError("this failure has no world to draw: draw it in the process that raised it")
        save_picture(self.world, path, player=next(iter(self.entities), None), debug=True)


def unrepeated(world: World, found: list[Difference], cause: str) -> LawBroken:
    entities = sorted({one.entity for one in found if one.entity is not None})
    failure = LawBroken("Repeatable", world.tick, entities, f"{cause}\n{listed(found)}")
    failure.world, failure.differences = world, found
    return failure
