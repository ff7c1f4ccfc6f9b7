"""What timers are made of, and report."""

from typing import Final

from ...components.events import TimerFinished
from ...components.timers import Timer
from ..core.stage import Feature

TIMERS: Final = Feature(
    components=(Timer,),
    events=(TimerFinished,),
    personal=(Timer,),
)
