import pygame
from cast import only

from ecs_platforms import Character, Crushed, HazardTouched, Walk, WalkFinished, demos, load_level
from ecs_platforms.demos.companion import View

demo = demos.load("companion")


def test_it_crosses_the_water_and_rides_to_the_top_unharmed():
    world = demo.build()
    [(companion, _)] = world.query(Character)
    events = world.step(900)
    demo.send(world, companion, (37, 5))
    events += world.step(700)
    assert [event.reached for event in only(WalkFinished, events)] == [True, True]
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


def test_the_scenery_shows_the_level_that_is_played():
    played, painted = demo.build().tiles, load_level(demo.SCENERY).build().tiles
    assert painted.bounds == played.bounds
    for cell in [(column, row) for column in range(played.columns) for row in range(played.rows)]:
        one, other = played[cell], painted[cell]
        assert (bool(one.solid), one.ladder) == (bool(other.solid), other.ladder), cell
