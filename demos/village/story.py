"""What the villagers say and sell, and the two cutscenes."""

from collections.abc import Callable
from functools import partial

from ecs_platforms import (
    Action,
    Anchor,
    Character,
    Choice,
    Chosen,
    Easing,
    Entered,
    Facing,
    Icon,
    Light,
    Panel,
    Position,
    Script,
    Signal,
    Text,
    Tint,
    Unpausable,
    Walk,
    WalkFinished,
    World,
)

from .parts import CREAM, GOLD, INK, MOST_HEARTS, Gate, Hero, Pickup, Shows, Villager

PRICES = {"Sword": 6, "Lantern": 2, "Sling": 2}
CLOSE = [Action.unpause(), Action.despawn()]
EARSHOT = 24  # px


def add_rules(world: World) -> None:
    world.on(Signal, partial(talk, world), having=Hero)
    world.on(Chosen, partial(answer, world))
    world.on(Entered, partial(pick_up, world), having=Pickup)
    world.add_system(update_hud, pausable=False)


def is_named(name: str) -> Callable[[Signal], bool]:
    return lambda signal: signal.name == name


def update_hud(world: World) -> None:
    hero = world.get(world.single(Hero), Hero)
    for entity, (shows, icon) in world.query(Shows, Icon):
        if shows.what == "hearts":
            icon.count = hero.hearts
        else:
            world.get(entity, Text).text = hero.coins


def pick_up(world: World, event: Entered) -> None:
    if world.has(event.other, Hero):
        hero, name = world.get(event.other, Hero), world.get(event.entity, Pickup).name
        world.despawn(event.entity)
        world.emit(Signal(event.other, "coin"))
        if name == "coin":
            hero.coins += 1
        else:
            hero.bag.append(name)
            open_box(world, Action.say("You found the last ember! Bring it home."), *CLOSE)


def open_box(world: World, *chain: Action) -> None:
    """Pause the game under a box that runs a chain."""
    box = Anchor("bottom"), Position(0, -4), Panel(240, image="frame.png", padding=8)
    world.spawn(*box, Text("", color=CREAM, speed=45), Unpausable(), Script([Action.pause(), *chain]))


def ask(question: str, choice: Choice) -> list[Action]:
    return [Action.set(Text, text=question), Action.add(choice)]


def talk(world: World, event: Signal) -> None:
    player, hero = event.entity, world.get(event.entity, Hero)
    other = world.nearest(*world.center(player), within=EARSHOT, having=Villager)
    if event.name != "talk" or other is None or world.get(player, Character).locked:
        return
    x, y = world.direction(other, player)
    world.add(other, Facing(round(x), 0) if abs(x) > abs(y) else Facing(0, round(y)))
    if world.get(other, Villager).name == "smith":
        open_box(world, *ask("What will it be?", wares(hero)))
    elif hero.errand == "none":
        greeting = Action.say("Our fire is out, and night is near. One ember still burns among the graves.")
        open_box(world, greeting, *ask("Will you fetch it?", Choice(["I will.", "Not yet."], color=CREAM)))
    elif hero.errand == "taken" and "ember" in hero.bag:
        hero.errand = "done"
        open_box(world, Action.say("The ember! You have saved us all."), *CLOSE)
        dawn(world, player)
    elif hero.errand == "taken":
        hero.hearts = MOST_HEARTS
        open_box(world, Action.say("Rest a moment. Brambles guard the ember, so buy a sword."), *CLOSE)
    else:
        open_box(world, Action.say("What a fine morning."), *CLOSE)


def wares(hero: Hero) -> Choice:
    """Until she has a sword, a child must keep its price."""
    spare = hero.coins - (0 if "Sword" in hero.bag else PRICES["Sword"])
    sold = [
        name not in hero.bag and price <= (hero.coins if name == "Sword" else spare)
        for name, price in PRICES.items()
    ]
    rows = [f"{name}, {price} coins" for name, price in PRICES.items()]
    return Choice(
        [*rows, "Goodbye."], disabled=[row for row, sells in enumerate(sold) if not sells], color=CREAM
    )


def answer(world: World, event: Chosen) -> None:
    player, box = world.single(Hero), event.entity
    hero, said = world.get(player, Hero), str(world.get(box, Choice).options[event.index])
    if (name := said.partition(",")[0]) in PRICES:
        hero.coins -= PRICES[name]
        hero.bag.append(name)
        world.get(player, Light).radius = 72 if "Lantern" in hero.bag else 28
        world.add(box, wares(hero))
        world.emit(Signal(player, "coin"))
        return
    world.remove(box, Choice)
    if said == "I will.":
        hero.errand, hero.coins = "taken", hero.coins + PRICES["Sword"]
        world.start(box, [Action.say("Take these coins to the smith. I will open the gate."), *CLOSE])
        nightfall(world, player)
    else:
        world.start(box, CLOSE)


def nightfall(world: World, player: int) -> None:
    """It begins as the box closes, since the hero's scripts wait in a pause."""
    gate, night = world.single(Gate), world.single(Tint)
    elder = next(entity for entity, (one,) in world.query(Villager) if one.name == "elder")
    column, row = world.tiles.cell_at(*world.center(gate))
    world.start(
        player,
        [
            Action.set(Character, locked=True),
            Action.add(Walk((column + 1, row + 1), 40), entity=elder),
            Action.wait_for(WalkFinished, entity=elder),
            Action.tween(Position, 0.8, easing=Easing.COSINE, entity=gate, x=16 * column - 15),
            Action.add(Facing(0, 1), entity=elder),
            Action.tween(Tint, 1.5, entity=night, strength=1),
            Action.signal("night"),
            Action.set(Character, locked=False),
        ],
    )


def dawn(world: World, player: int) -> None:
    title = Text("The fire burns again!", size=16, color=GOLD, shadow=INK, speed=20)
    world.start(
        player,
        [
            Action.signal("dawn"),
            Action.tween(Tint, 2, entity=world.single(Tint), strength=0),
            Action.add(title, entity=world.spawn(Anchor("center"), Position(0, -40))),
            Action.signal("win"),
        ],
    )
