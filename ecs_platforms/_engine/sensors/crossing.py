"""What a body crosses in a move that users' code makes. It is reported at once, as more moves may follow."""

from ...components import _checks
from ...components.events import Entered
from ...components.sensors import Sensor
from ..collision.areas import Areas
from ..collision.box import Box
from ..collision.trails import trail_bounds, trails_met
from ..core.roster import sort_by_id
from .sensing import Sensing
from .tracking import Trigger, Triggers


def report_crossings(sensing: Sensing, body: Box) -> bool:
    """Report what a body's trail has entered, and start a new trail. Return whether it came to harm.

    Leaving a sensor is left for the next `Sensing` to report.
    """
    for trigger in _triggers_near(sensing.sensors, body):
        sensor: Sensor = trigger.settings
        entity = int(body.entity)
        if entity not in sensor.inside and sensing.notices(trigger, body) and trails_met(body, trigger, 0, 0):
            sensing.space.emit(Entered, trigger.entity).other = entity
            sensor.inside = tuple(sorted([*sensor.inside, entity]))
    harming = sensing.harming
    harmed = harming.is_needed() and harming.is_harmed(body, _triggers_near(harming.hazards, body))
    body.begin_trail()
    return harmed


def _triggers_near(triggers: Triggers, body: Box) -> list[Trigger]:
    """Return stand-ins, which stay where the real ones are now."""
    found: list[Trigger] = []
    if triggers.any():
        areas: Areas = triggers.space.part(Areas)
        left, top, right, bottom = trail_bounds(body)
        for area in areas.near(float(left), float(top), float(right), float(bottom)):
            real = triggers.all.get(int(area.entity))
            if real is not None:
                still = Trigger(real.entity, area.components, triggers.awake)
                still.settings, still.solid, still.attached = real.settings, real.solid, real.attached
                still.mask = _checks.bits("mask", real.settings.mask)
                found.append(still)
        sort_by_id(found)
    return found
