import math
from dataclasses import dataclass, field

import esper
import pygame
import pytest
from cast import hero, only, place
from copies import reloaded, restored_elsewhere, unpickled
from hypothesis import given
from hypothesis import strategies as st

from ecs_platforms import (
    AABB,
    Action,
    Animation,
    Attach,
    Character,
    Choice,
    Chosen,
    Clip,
    ClipFinished,
    Controls,
    Easing,
    Event,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Repeat,
    SaveError,
    Script,
    Signal,
    Sprite,
    Text,
    TileMap,
    Timer,
    TimerFinished,
    Tint,
    Walk,
    WalkFinished,
    World,
)
from ecs_platforms._laws.timing import eased
from ecs_platforms.testing import check_laws
from ecs_platforms.world._world import internals


@dataclass
class Glow:
    level: float = 0
    steps: int = 0
    label: str = "lamp"
    way: pygame.Vector2 = field(default_factory=pygame.Vector2)


@dataclass
class Boom(Event):
    power: list


def signals(world, ticks):
    return [(event.name, event.tick) for event in only(Signal, world.step(ticks))]


@pytest.mark.parametrize("easing", Easing)
def test_a_tween_follows_its_easing_and_ends_on_its_value(easing):
    world, glow = World(), Glow(0.1)
    world.spawn(glow, Script([Action.wait(0.25), Action.tween(Glow, 0.5, easing=easing, level=0.7)]))
    for tick in range(1, 50):
        world.step()
        assert glow.level == pytest.approx(0.1 + 0.6 * eased(easing, (tick - 15) / 30))
        assert easing((tick - 15) / 30) == pytest.approx(eased(easing, (tick - 15) / 30))
    assert (glow.level, world.is_running(1)) == (0.7, False)


def test_a_tween_keeps_each_fields_kind():
    world, glow, sprite = World(), Glow(), Sprite(color=(0, 0, 0))
    entity = world.spawn(glow, sprite, Position(0, 0), AABB(4, 4))
    world.start(entity, Action.tween(Glow, 1, level=1, steps=5, way=pygame.Vector2(8, 4)))
    world.start(entity, Action.tween(Sprite, 1, color=(10, 20, 255), scale=(3, 1), offset=(-8, -8)))
    world.start(entity, Action.tween(AABB, 1, width=9))
    world.step(15)
    assert repr(glow) == "Glow(level=0.25, steps=1, label='lamp', way=Vector2(2, 1))"
    assert (sprite.color, sprite.scale, sprite.offset) == ((2, 5, 64), (1.5, 1), (-2, -2))
    assert world.get(entity, AABB).width == 5


@pytest.mark.parametrize("easing", [Easing.BACK, Easing.BACK_OUT, Easing.ELASTIC_IN_OUT])
def test_an_overshoot_leaves_our_own_fields_fit_to_save(easing):
    world, sprite = World(), Sprite(color=(0, 0, 255))
    world.spawn(
        sprite, Script([Action.tween(Sprite, 0.2, easing=easing, alpha=0, scale=0, color=(255, 0, 0))])
    )
    for _ in range(12):
        world.step()
        assert reloaded(world).digest() == world.digest()


def test_a_tweened_platform_carries_its_rider_in_the_same_tick():
    world = World()
    lift = world.spawn(Position(0, 0), AABB(40, 8), Kinematic())
    rider = world.spawn(*hero(10, -16))
    world.start(lift, [Action.tween(Position, 1, easing=Easing.COSINE, x=90, y=-200)])
    for _ in range(60):
        check_laws(world, 1)
        x, y = place(world, lift)
        assert place(world, rider) == pytest.approx((x + 10, y - 16), abs=0.5)
    assert place(world, rider) == (100, -216)


def test_a_tween_follows_a_component_that_is_replaced_and_outlives_one_that_is_gone():
    world = World()
    entity = world.spawn(Glow(), Script([Action.tween(Glow, 1, level=60), Action.signal("done")]))
    world.step(10)
    world.add(entity, Glow())
    world.step(10)
    assert world.remove(entity, Glow).level == pytest.approx(20)
    assert signals(world, 60) == [("done", 60)]


@given(
    st.lists(st.integers(0, 700), min_size=1, max_size=8), st.integers(0, 3), st.sampled_from([30, 60, 144])
)
def test_times_add_up_exactly_however_they_fall_between_ticks(waits, times, rate):
    world = World(tick_rate=rate)
    lap = [Action.signal(str(index), before=wait / 1000) for index, wait in enumerate(waits)]
    world.spawn(Script([Action.repeat(lap, times), Action.signal("end")]))
    due, expected = 0, []
    for name, wait in [*enumerate(waits)] * times + [("end", 0)]:
        due += wait
        expected.append((str(name), max(1, -(-due * rate // 1000))))
    assert signals(world, expected[-1][1] + 5) == expected


def test_chains_run_side_by_side_and_can_be_cancelled_or_replaced_by_name():
    world = World()
    entity = world.spawn()
    world.start(entity, [Action.repeat([Action.signal("tick", before=0.5)])], name="clock")
    world.start(entity, [Action.signal("early", before=0.2)], name="alarm")
    world.start(entity, [Action.signal("late", before=0.8)], name="alarm")
    world.start(entity, [Action.signal("never", before=9)])
    assert signals(world, 70) == [("tick", 30), ("late", 48), ("tick", 60)]
    assert [world.is_running(entity, name) for name in ("clock", "alarm", None)] == [True, False, True]
    world.cancel(entity, "clock")
    assert (signals(world, 100), world.get(entity, Script).running) == ([], True)
    world.cancel(entity)
    assert (signals(world, 600), world.is_running(entity)) == ([], False)


def test_a_lifetime_a_cooldown_a_blink_and_a_clips_end_are_a_line_each():
    world, lifetime = World(), Script([Action.wait(0.5), Action.despawn()])
    burst = Animation((8, 8), {"burst": Clip(range(4), fps=10, loop=False)})
    sparks = [world.spawn(burst, Script([Action.wait_for(ClipFinished), Action.despawn()])) for _ in range(2)]
    shot, player = world.spawn(lifetime), world.spawn(sprite := Sprite())
    world.start(player, Action.wait(0.1), name="cooldown")
    world.start(player, Action.blink(0.4))
    seen = []
    for _ in range(31):
        world.step()
        seen.append(
            (*map(world.exists, (shot, *sparks)), world.is_running(player, "cooldown"), sprite.visible)
        )
    assert [sum(column) for column in zip(*seen, strict=True)] == [29, 23, 23, 5, 20]
    again = world.spawn(lifetime)  # the same object starts afresh
    assert (world.step(29), world.exists(again), world.step(), world.exists(again)) == ([], True, [], False)


def test_each_event_and_component_that_a_chain_hands_out_is_its_own():
    world = World()
    entity = world.spawn(
        Script([Action.repeat([Action.emit(Boom(0, [1])), Action.add(Glow(2), after=0.1)], 2)])
    )
    world.on(Boom, lambda event: (event.power.append(2), setattr(world.get(entity, Glow), "level", 9)))
    assert world.step(10) == [Boom(entity, [1, 2], tick=1), Boom(entity, [1, 2], tick=6)]
    world.start(entity, [Action.remove(Glow)])
    world.step()
    assert not world.has(entity, Glow)


@pytest.mark.parametrize("source", ["script", "handler", "system", "between ticks"])
def test_a_wait_hears_a_signal_from_anywhere(source):
    world = World()
    world.spawn(Script([Action.wait_for("open"), Action.signal("heard", before=0.1)]))
    other = world.spawn(
        Timer(0.5), Script([Action.signal("open" if source == "script" else "no", before=0.5)])
    )
    world.on(TimerFinished, lambda _: source == "handler" and world.emit(Signal(other, "open")))
    world.add_system(lambda: source == "system" and world.tick == 29 and world.emit(Signal(other, "open")))
    world.step(29)
    if source == "between ticks":
        world.emit(Signal(other, "open"))
    assert signals(world, 30)[-1] == ("heard", 36)


def test_our_events_count_for_the_entity_itself_unless_another_is_named():
    world = World(TileMap(9, 2), top_down=True)
    near, far = world.spawn(Position(8, 8)), world.spawn(Position(8, 24))
    world.start(far, [Action.add(Walk((8, 1), 64)), Action.wait_for(WalkFinished), Action.signal("far")])
    world.spawn(
        Script(
            [
                Action.add(Walk((4, 0), 64), entity=near),
                Action.wait_for(WalkFinished, entity=near),
                Action.signal("near"),
            ]
        )
    )
    assert signals(world, 200) == [("near", 61), ("far", 121)]


@pytest.mark.parametrize("copied", [lambda world: world, reloaded, restored_elsewhere])
@pytest.mark.parametrize("delay", [0, 3 / 60])
@pytest.mark.parametrize("on_path", [False, True])
def test_a_wait_for_an_entity_that_has_gone_ends(copied, delay, on_path):
    world = World()
    other = world.spawn(Position(0, 0))
    chain = [Action.wait(delay), Action.wait_for_press(entity=other), Action.signal("on")]
    nodes = [PathNode(0, 0, on_leave=chain), PathNode(999, 0)]
    world.spawn(PathFollow(nodes, 1) if on_path else Script(chain))
    assert only(Signal, world.step(2)) == []
    world.despawn(other)
    assert [(one.name, one.tick) for one in only(Signal, copied(world).step(9))] == [("on", 4)]


def test_a_press_finishes_a_line_and_then_goes_on_to_the_next():
    world, text = World(), Text("", speed=30)
    controls = Controls(jump=True)
    world.spawn(controls)
    world.step()
    box = world.spawn(
        text, Script([Action.say("Good day."), Action.say("Bye.", press="talk"), Action.despawn()])
    )

    def press(**pressed):
        for one in (Controls(), Controls(**pressed), Controls()):
            world.add(1, one)
            world.step()
        return text.shown

    world.step(9)  # the press that was held from before is none
    assert (text.shown, text.finished) == ("Good", False)
    assert [press(jump=True), press(jump=True), press(jump=True)] == ["Good day.", "", "B"]
    world.step(20)
    press(held=["talk"])
    assert not world.exists(box)


def test_a_paused_script_hears_signals_but_takes_no_presses():
    world = World()
    player = world.spawn(Controls())
    world.spawn(
        Script([Action.wait_for("go"), Action.signal("a")], [Action.wait_for_press(), Action.signal("b")])
    )
    world.step()
    world.paused, world.get(player, Controls).jump = True, True
    world.emit(Signal(player, "go"))
    assert signals(world, 9) == [("go", 2)]
    world.paused = False
    assert signals(world, 9) == [("a", 11)]


@pytest.mark.parametrize("halt", [False, True])
def test_a_nodes_chain_has_every_action(halt):
    world = World()
    chain = [Action.tween(PathFollow, 0.25, speed=120), Action.wait_for("on"), Action.despawn(before=0.1)]
    path = PathFollow([PathNode(0, 0), PathNode(30, 0, on_arrive=chain), PathNode(900, 0)], 60, Repeat.ONCE)
    lift = world.spawn(AABB(8, 8), Kinematic(halt=halt), path)
    check_laws(world, 50)
    assert path.speed == 120
    for one in (world, reloaded(world)):
        one.emit(Signal(lift, "on"))
        assert (one.step(6) and one.exists(lift), one.step(), one.exists(lift)) == (True, [], False)


@pytest.mark.parametrize("copied", [reloaded, restored_elsewhere, unpickled])
def test_a_copy_from_any_tick_keeps_pace(copied):
    def build():
        world = World()
        lamp = world.spawn(Glow(), Sprite(), Position(0, 0))
        pulse = [Action.tween(Glow, 0.11, level=5), Action.set(Glow, level=0.0), Action.emit(Boom(0, [3]))]
        world.start(
            lamp, [Action.repeat([Action.repeat(pulse, 2), Action.blink(0.1)], 2), Action.signal("dim")]
        )
        world.spawn(
            Script(
                [
                    Action.tween(Glow, 0.4, level=-9, entity=lamp),
                    Action.wait_for("dim"),
                    Action.despawn(entity=lamp),
                ]
            )
        )
        return world

    world, again = build(), build()
    for _ in range(45):
        twin, before = copied(world, [Glow, Boom]), again.snapshot()
        again.step(7)
        again.restore(before)
        assert twin.step() == world.step() == again.step()
        assert twin.digest() == world.digest() == again.digest()
        internals(again).simulation.validate()
    assert not world.exists(1)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (Action.tween(Sprite, 1, alpha=0), "entity 1: Action.tween writes to Sprite, which it does not have"),
        (
            Action.tween(Glow, 1, levle=1),
            "names Glow.levle, which is no field; it has level, steps, label, way",
        ),
        (Action.repeat([Action.set(Glow, lit=True)], 2), "Action.set names Glow.lit"),
        (Action.tween(Glow, 1, label=1), "cannot take Glow.label from 'lamp' to 1 in steps"),
        (Action.tween(Glow, 1, way=(1, 2, 3)), "cannot take Glow.way"),
        (Action.set(Text, align="middle"), "gives Text a bad value: Text.align must be one of"),
        (Action.tween(Text, 1, size=-1), "Text.size must be positive"),
        (Action.despawn(entity=7), "names entity 7, which does not exist"),
        (Action.pause(), "would stop its own chain; give it Unpausable"),
        (Action.remove(Sprite), "Action.remove names Sprite"),
        (Action.wait_for(ClipFinished), "waits for a clip, but it has no Animation"),
    ],
)
def test_a_chain_that_could_not_run_is_refused_as_it_starts(action, message):
    world = World()
    for parts in ([Script([action])], [PathFollow([PathNode(0, 0), PathNode(9, 0, on_leave=[action])], 9)]):
        with pytest.raises(ValueError, match=message):
            world.spawn(Glow(), Text(""), *parts)
    entity = world.spawn(Glow(), Text(""))
    with pytest.raises(ValueError, match=message):
        world.start(entity, [Action.signal("never"), action])
    assert (world.has(entity, Script), world.step()) == (False, [])


def test_a_chain_may_write_what_it_adds_and_plain_esper_may_add_a_script():
    with World() as world:
        entity = esper.create_entity(Script([Action.add(Glow(1)), Action.tween(Glow, 0.5, level=4)]))
        world.step(10)
    assert world.get(entity, Glow).level == pytest.approx(2)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Action.repeat([Action.signal("a")]), "for ever must take time"),
        (lambda: Action.repeat([Action.wait(1)], 1.5), "times must be a whole number"),
        (lambda: Action.wait(-1), "wait's seconds must not be negative"),
        (lambda: Action.tween(Glow(), 1, level=1), "takes a component's class"),
        (lambda: Action.tween(Glow, 1), "needs the fields to write"),
        (lambda: Action.tween(Glow, 1, level=math.nan), "level must be finite"),
        (lambda: Action.emit(Boom), "an instance of an Event subclass"),
        (lambda: Action.add(Glow), "takes a component"),
        (lambda: Action.wait_for(Glow), "a signal's name or an Event class"),
        (lambda: Script([print]), "must be a list of Action values"),
    ],
)
def test_a_bad_action_names_its_fault(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_a_chain_that_spins_cannot_hang_a_tick():
    world = World()
    world.spawn(Script([Action.repeat([Action.wait(1e-300)])]))
    assert (world.step(2), world.is_running(1)) == ([], True)


def test_an_action_that_raises_does_so_once():
    world = World(TileMap(2, 2))
    entity = world.spawn(*hero(0, 0), Script([Action.remove(AABB), Action.signal("after", before=0.1)]))
    with pytest.raises(ValueError, match="Body needs AABB"):
        world.step()
    assert only(Signal, world.step(9)) == [Signal(entity, "after", tick=6)]


def test_a_script_that_waits_is_not_looked_at():
    world = World()
    for chain in ([Action.wait(99)], [Action.wait_for("never")], [Action.wait_for_press()]):
        world.spawn(Script(chain))
    world.step()
    assert internals(world).simulation.scripting._awake.ordered() == []


def test_a_file_with_a_broken_chain_is_refused(tmp_path):
    world = World()
    world.spawn(script := Script([Action.wait(1)]))
    script._runs = ((0.0, Action.wait(1), ("no chain", 0, 1.0, None), "", None),)
    with pytest.raises((TypeError, SaveError), match="must be a list of Action"):
        world.save(tmp_path / "a.json")


@pytest.mark.parametrize("on_path", [False, True])
def test_within_a_tick_chains_act_in_the_order_of_their_times(on_path):
    world = World()
    chains = [
        [Action.signal("a", before=0.002), Action.signal("c", before=0.008)],
        [Action.signal("b", before=0.005)],
    ]
    world.spawn(
        PathFollow([PathNode(0, 0, on_leave=chains), PathNode(99, 0)], 1) if on_path else Script(*chains)
    )
    assert signals(world, 2) == [("a", 1), ("b", 1), ("c", 1)]


@pytest.mark.parametrize(("loop", "ticks"), [(True, [30, 60, 90]), (False, [30])])
def test_in_a_repeat_each_end_of_a_clip_counts_once(loop, ticks):
    world = World()
    chain = [Action.wait_for(ClipFinished), Action.signal("end")]
    puff = world.spawn(Animation((8, 8), {"puff": Clip(range(4), loop=loop)}), Script(Action.repeat(chain)))
    assert [tick for _, tick in signals(world, 100)] == ticks
    world.cancel(puff)
    world.start(puff, chain)
    assert signals(world, 40) == [("end", 120 if loop else 101)]


def test_each_action_is_judged_by_what_those_before_it_leave():
    world = World()
    entity = world.spawn(Animation((8, 8), {"a": Clip([0])}), Choice(["x"]), Sprite(color="tomato"))
    world.start(
        entity,
        [
            *(
                Action.add(Animation((8, 8), {"a": Clip([0]), "b": Clip([1])})),
                Action.set(Animation, playing="b"),
            ),
            *(Action.set(Choice, options=["x", "y", "z"]), Action.set(Choice, selected=2)),
            *(Action.add(Sprite(color=(1, 2, 3))), Action.tween(Sprite, 0.1, color=(9, 9, 9))),
        ],
    )
    world.step(6)
    animation, choice, sprite = (world.get(entity, kind) for kind in (Animation, Choice, Sprite))
    assert (animation.current, choice.selected, sprite.color) == ("b", 2, (9, 9, 9))


@pytest.mark.parametrize(
    ("part", "name", "end", "halfway"),
    [
        (Sprite(), "tint", (255, 55, 1), (255, 155, 128)),
        (Text("a"), "color", "#01010101", (128, 128, 128, 128)),
        (Tint("#204060"), "color", "black", (16, 32, 48)),
        (Text(0), "text", 26, 13),
    ],
)
def test_colors_and_scores_are_tweened_as_people_write_them(part, name, end, halfway):
    world = World()
    entity = world.spawn(part, Script(Action.tween(type(part), 1, **{name: end})))
    world.step(10)
    twin = reloaded(world)
    twin.step(20)
    assert repr(getattr(twin.get(entity, type(part)), name)) == repr(halfway)


def test_a_size_overshoots_downward_too_but_never_to_nothing():
    def least(start, end):
        world = World()
        world.spawn(
            sprite := Sprite(scale=start), Script(Action.tween(Sprite, 1, easing=Easing.BACK_OUT, scale=end))
        )
        return min((world.step(), sprite.scale)[1] for _ in range(60))

    assert (least(2, 1), least(50, 1)) == (pytest.approx(0.9, abs=0.01), 0.5)


@pytest.mark.parametrize("ticks", [2, 8])
def test_a_blink_that_is_cut_short_leaves_the_sprite_visible(ticks):
    world = World()
    entity = world.spawn(sprite := Sprite())
    world.start(entity, Action.blink(1), name="safe")
    world.step(ticks)
    assert sprite.visible == (ticks == 8)
    world.cancel(entity, "safe")
    assert (check_laws(world, 9), sprite.visible) == ([], True)


def tap(world, player, **controls):
    events = []
    for one in (Controls(**controls), Controls()):
        world.add(player, one)
        events += world.step(2)
    return [getattr(one, "name", "chosen") for one in events if isinstance(one, Signal | Chosen)]


def test_a_cutscene_speaks_through_a_box_and_its_presses_start_no_other_talk():
    world = World(top_down=True)
    talk = Action.repeat([Action.wait_for_press(), Action.signal("talk")])
    player, box = (
        world.spawn(Position(0, 0), AABB(8, 8), Character(), Script(talk)),
        world.spawn(text := Text("", speed=5)),
    )
    scene = [
        Action.say("Hello there", entity=box),
        Action.add(Choice(["Bye"]), entity=box),
        Action.signal("asked"),
    ]
    world.start(player, [Action.set(Character, locked=True), *scene])
    world.step()
    assert (tap(world, player, jump=True), text.shown) == ([], "Hello there")
    assert [tap(world, player, jump=True) for _ in range(2)] == [["asked"], ["chosen"]]
    world.despawn(box)
    assert tap(world, player, jump=True) == ["talk"]


def test_up_and_down_are_presses_too():
    world = World()
    chains = ([Action.wait_for_press(way), Action.signal(way)] for way in ("up", "down"))
    player = world.spawn(Controls(), Script(*chains))
    assert [tap(world, player, y=y) for y in (0.2, 1, -1)] == [[], ["down"], ["up"]]


def test_attaching_to_an_entity_that_has_gone_is_skipped():
    world = World()
    parent = world.spawn(Position(0, 0))
    entity = world.spawn(Script([Action.add(Attach(parent), before=0.1), Action.signal("on")]))
    world.despawn(parent)
    assert (signals(world, 9), world.has(entity, Attach)) == ([("on", 6)], False)


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: Script(Action.wait(2), Action.despawn()), r"write Script\(\[a, b\]\)"),
        (lambda: Script([Action.wait(2), Action.despawn]), r"Action.despawn without its \(\)"),
        (lambda: Action.wait_for_press("left"), "'left' makes no press"),
        (lambda: Action.tween(Sprite, 1, color="teal"), "#rrggbb"),
        (
            lambda: World().spawn(Sprite(color="teal"), Script(Action.tween(Sprite, 1, color=(0, 0, 0)))),
            "#rrggbb",
        ),
        (lambda: World().spawn(Script(Action.say("Hello"))), "Action.say"),
        (lambda: World().pause(True), "world.paused = True"),
    ],
)
def test_a_newcomers_slip_is_named(slip, message):
    with pytest.raises((TypeError, ValueError), match=message):
        slip()
