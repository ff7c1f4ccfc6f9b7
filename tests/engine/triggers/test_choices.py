import pytest
from cast import field, hero, only, place
from copies import reloaded

from ecs_platforms import Character, Choice, Chosen, Controls, Text, World
from ecs_platforms.headless import Recording
from ecs_platforms.testing import explore

UP, DOWN, JUMP, IDLE = {"y": -1}, {"y": 1}, {"jump": True}, {}


def play(world, player, *moves):
    events = []
    for move in moves:
        world.add(player, Controls(**move))
        events += world.step()
    return [(event.entity, event.index) for event in only(Chosen, events)]


@pytest.mark.parametrize("paused", [False, True])
def test_each_push_moves_the_mark_by_one_and_jump_chooses_once(paused):
    world = World()
    player = world.spawn(Controls())
    menu = world.spawn(choice := Choice(["a", "b", "c"], player=player))
    world.paused = paused
    assert play(world, player, DOWN, DOWN, DOWN, JUMP, JUMP) == [(menu, 1)]
    assert play(world, player, UP, IDLE, UP, {"y": -0.3}, JUMP) == [(menu, 2)]
    assert choice.selected == 2


def test_what_was_held_as_it_opened_does_nothing():
    world = World()
    player = world.spawn(Controls())
    play(world, player, JUMP | DOWN)
    world.spawn(Choice(["a", "b"]))
    assert play(twin := reloaded(world), player, JUMP | DOWN, IDLE, JUMP) == [(2, 0)]
    assert twin.get(2, Choice).selected == 0


def test_a_disabled_row_is_passed_over_and_cannot_be_chosen():
    world = World()
    player = world.spawn(Controls())
    menu = world.spawn(choice := Choice(["a", "b", "c", "d"], disabled={0, 2}))
    assert play(world, player, JUMP, DOWN, JUMP, IDLE, {"row": 2, "jump": True}) == [(menu, 1), (menu, 3)]
    choice.disabled = [0, 1, 2, 3]
    assert (play(world, player, UP, JUMP), choice.selected) == ([], 3)
    choice.options, choice.disabled = ["only"], ()
    assert play(world, player, IDLE, JUMP) == [(menu, 0)]


def test_each_player_works_their_newest_choice():
    world = World()
    one, two = world.spawn(Controls()), world.spawn(Controls())
    first, theirs, second = (world.spawn(Choice(["a", "b"], player=player)) for player in (one, two, None))
    assert play(world, one, JUMP, IDLE) + play(world, two, JUMP) == [(second, 0), (theirs, 0)]
    world.despawn(second)
    assert play(world, one, JUMP) == [(first, 0)]


def test_the_press_that_chooses_is_no_jump():
    world = field()
    player = world.spawn(*hero(20, 144, Character()))
    world.step()
    world.spawn(Choice(["Go on"]))
    world.paused = True
    world.on(Chosen, lambda event: (world.despawn(event.entity), setattr(world, "paused", False)))
    assert play(world, player, *[JUMP] * 9) == [(2, 0)]
    assert place(world, player) == (20, 144)


def test_a_recording_keeps_the_aim_and_the_row(tmp_path):
    world = World()
    world.spawn(Controls())
    world.spawn(Choice(["a", "b", "c"]))
    moves = [Controls(aim=(3.5, -2), held=["fire"]), Controls(row=2, jump=True), Controls()]
    Recording(world, moves).save(tmp_path / "a.json")
    recording = Recording.load(tmp_path / "a.json")
    twin, chosen = recording.build(), []
    twin.on(Chosen, lambda event: chosen.append(event.index))
    assert (recording.controls, recording.replay(twin), chosen) == (moves, None, [2])


def test_explore_works_a_choice():
    def build():
        world = field()
        world.spawn(*hero(20, 144, Character()))
        world.spawn(Choice(["a", "b", "c"]))
        world.paused = True
        world.on(Chosen, lambda event: event.index == 2 and world.despawn(event.entity))
        return world

    assert explore(build, goal=lambda world: not world.query(Choice), budget=5000).solved


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Choice("yes"), "options must be a list"),
        (lambda: Choice([]), "at least one row"),
        (lambda: Choice(["a"], selected=-1), "Choice.selected"),
        (lambda: Choice(["a", "b"], disabled=[True, False]), "takes the numbers of rows"),
        (lambda: World().spawn(Choice(["a"], player=5)), "player is 5, which has no Controls"),
        (lambda: Controls(aim=(1, float("nan"))), "Controls.aim must be a number"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_a_text_is_typed_at_its_speed_and_anew_when_it_changes():
    world, text = World(), Text("Hello there", speed=20)
    world.spawn(text)
    world.spawn(text)
    world.paused = True
    world.step(15)
    assert (text.shown, reloaded(world).get(1, Text).shown) == ("Hello", "Hello")
    world.step(60)
    assert text.finished
    text.text = "Bye"
    assert (text.shown, world.step(3), text.shown) == ("", [], "B")
    text.finish()
    assert text.shown == "Bye"


def test_a_choice_that_is_written_can_be_saved_at_once_and_goes_on_alike():
    for fields in ({"options": ["a", "b"]}, {"disabled": [2]}):
        world = World()
        player = world.spawn(Controls())
        world.spawn(choice := Choice(["a", "b", "c"], selected=2))
        world.step()
        for name, value in fields.items():
            setattr(choice, name, value)
        twin = reloaded(world)
        assert twin.digest() == world.digest()
        assert play(twin, player, JUMP) == play(world, player, JUMP) == [(2, 1)] * ("options" in fields)


def test_the_newest_choice_is_worked_even_on_an_older_entity():
    world = World()
    player, box, shop = world.spawn(Controls()), world.spawn(Text("Sure?")), world.spawn(Choice(["Sword"]))
    world.step()
    world.add(box, Choice(["Yes"]))
    assert play(world, player, JUMP, IDLE) == play(reloaded(world), player, JUMP) == [(box, 0)]
    world.remove(box, Choice)
    assert play(world, player, JUMP) == [(shop, 0)]
