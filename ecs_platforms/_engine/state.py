"""The state that the engine keeps outside components."""

from typing import Any

from .box import Box


def hidden_state(box: Box) -> list[Any]:
    presses = [[press.platform.entity, press.way] for press in box.presses]
    return [
        [box.x, box.y, box.width, box.height],
        [box.remainder_x, box.remainder_y, box.true_vx, box.true_vy],
        [box.touch, box.mounted, box.placed, box.dropping, box.dropped_from, box.grip],
        presses,
    ]
