import pygame
import pytest
from cast import only

from ecs_platforms import Character, Crushed, HazardTouched, Walk, WalkFinished, demos
from ecs_platforms.demos._companion_view import View

demo = demos.load("companion")


@pytest.mark.parametrize("goal", [demo.FIRST_GOAL, (2, 6)])
def test_it_rides_to_far_ledges_unharmed(goal):
    world = demo.build()
    [(companion, _)] = world.query(Character)
    demo.send(world, companion, goal)
    events = world.step(1500)
    assert [event.reached for event in only(WalkFinished, events)] == [True]
    assert not only(Crushed | HazardTouched, events)


def test_a_click_in_the_water_sends_it_to_the_nearest_ledge():
    world = demo.build()
    view = View(world)

    def click(frame):
        place = frame.camera.to_screen(140, 340)
        frame.events.append(pygame.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=place))
        view.update(frame)

    demo.play(world, ticks=2, on_frame=click)
    assert world.get(view.companion, Walk).goal == (7, 18)
