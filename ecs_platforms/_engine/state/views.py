"""NumPy arrays that share memory, which a copy would part."""

import sys
from typing import Any

from .contents import NUMPY
from .freezing import Cell
from .world_state import State, origins


def refuse_views(state: State) -> None:
    """A world's own restore writes into the same arrays, so only other copies need this."""
    numpy: Any = sys.modules.get("numpy")
    if numpy is None:
        return
    arrays, spans = NUMPY["ndarray"], []
    for cell in state.graph.cells:
        if cell.node.schema.form.contents is arrays and cell.live.size > 0:
            spans.append(_Span(cell))
    reaching: list[_Span] = []
    for span in sorted(spans, key=lambda one: one.low):
        reaching = [one for one in reaching if one.high > span.low]
        for one in reaching:
            if numpy.shares_memory(one.cell.live, span.cell.live):
                places = origins(state)
                first, second = sorted(["entity {}: {}.{}".format(*places[at.cell]) for at in (one, span)])
                raise TypeError(
                    f"{first} and {second} hold views of the same memory, which a copy cannot keep. "
                    "Store one array, and slice it where you use it"
                )
        reaching.append(span)


class _Span:
    def __init__(self, cell: Cell) -> None:
        array = cell.live
        steps = [(length - 1) * stride for length, stride in zip(array.shape, array.strides, strict=True)]
        start: int = array.__array_interface__["data"][0]
        self.cell = cell
        self.low: int = start + sum([min(step, 0) for step in steps])
        self.high: int = start + sum([max(step, 0) for step in steps]) + array.itemsize
