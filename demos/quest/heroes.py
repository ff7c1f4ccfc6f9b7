"""The players' heroes: their looks, their swords and their hearts."""

from functools import partial

from ecs_platforms import (
    AABB,
    Animation,
    Attach,
    Body,
    Character,
    Clip,
    ClipFinished,
    Contacts,
    Crushed,
    Event,
    FellOut,
    HazardTouched,
    Position,
    Pressed,
    Respawn,
    Sensor,
    Sprite,
    World,
)

from .parts import HERO, SOLID, Hero, Sword, announce, heroes_of, quest_of

IMAGES = ("hero.png", "friend.png")
CLIPS = {
    "idle": Clip([0, 0, 1, 1, 0, 0, 1, 1, 0, 2, 1, 1], fps=5),
    "run": Clip([3, 4, 5], fps=12),
    "jump": Clip([6]),
    "fall": Clip([7]),
    "climb": Clip([8, 9], fps=6),
    "swim": Clip([6, 4, 3, 4], fps=6),
}
SWING = {"swing": Clip(range(4), fps=18, loop=False)}
SAFE_TICKS = 80  # after losing a heart
FARTHEST = (380, 200)  # px between two heroes that still fit on the screen


def spawn(world: World, players: int) -> None:
    """Put our heroes in the place of the plain player that the level made."""
    plain = world.single(Character)
    start = world.get(plain, Position)
    world.despawn(plain)
    for number, image in enumerate(IMAGES[:players]):
        x, y = start.x - 16 * number, start.y
        world.spawn(
            Position(x, y),
            AABB(10, 14),
            Body(layer=HERO, mask=SOLID, max_fall_speed=400),
            Character(run_speed=125, jump_height=58, swim_speed=85),
            Respawn(x, y),
            Sprite(image=image, z=1),
            Animation((16, 16), CLIPS),
            Hero(),
        )


def add_rules(world: World) -> None:
    world.add_system(watch_heroes)
    world.add_system(keep_together)
    world.on(Pressed, partial(swing, world), having=Hero)
    world.on(ClipFinished, lambda event: world.despawn(event.entity), having=Sword)
    world.on(HazardTouched, partial(return_to_lantern, world), having=Hero)
    world.on(FellOut, partial(return_to_lantern, world), having=Hero)
    world.on(Crushed, partial(return_to_lantern, world), having=Hero)


def watch_heroes(world: World) -> None:
    """Blink while safe, and announce jumps and dives."""
    for entity, (hero, character, sprite) in world.query(Hero, Character, Sprite):
        hero.safe_ticks = max(0, hero.safe_ticks - 1)
        sprite.alpha = 0.35 if hero.safe_ticks % 10 >= 5 else 1
        if character.state != hero.was and character.state in ("jump", "swim"):
            announce(world, character.state.value, entity)
        hero.was = character.state.value


def keep_together(world: World) -> None:
    """Bring a hero who is left behind to the one in front, once that one stands on firm ground."""
    heroes = sorted(heroes_of(world), key=lambda hero: world.get(hero, Position).x)
    behind, ahead = world.get(heroes[0], Position), world.get(heroes[-1], Position)
    apart = ahead.x - behind.x > FARTHEST[0] or abs(ahead.y - behind.y) > FARTHEST[1]
    if apart and world.get(heroes[-1], Contacts).bottom_tile:
        world.teleport(heroes[0], ahead.x, ahead.y)
        announce(world, "appear", heroes[0])


def swing(world: World, event: Pressed) -> None:
    hero = event.entity
    if event.action == "attack" and all(sword.hero != hero for _, (sword,) in world.query(Sword)):
        looks = Sprite(image="slash.png", z=2), Animation((24, 20), SWING, report=True)
        world.spawn(Attach(hero, 6, -5, mirror=True), AABB(24, 19), Sensor(), Sword(hero), *looks)
        announce(world, "swing", hero)


def hurt(world: World, entity: int) -> bool:
    """Take a heart unless the hero is safe, and return whether one was taken."""
    hero, quest = world.get(entity, Hero), quest_of(world)
    if hero.safe_ticks or quest.lit or not quest.hearts:
        return False
    hero.safe_ticks = SAFE_TICKS
    quest.hearts -= 1
    announce(world, "hurt" if quest.hearts else "lose", entity)
    return True


def return_to_lantern(world: World, event: Event) -> None:
    hurt(world, event.entity)
    send_back(world, event.entity)


def send_back(world: World, hero: int) -> None:
    respawn = world.get(hero, Respawn)
    world.teleport(hero, respawn.x, respawn.y)
    world.get(hero, Character).knock_back(0, 0, time=0.3)  # a moment to see where you are
    announce(world, "appear", hero)


def try_again(world: World) -> None:
    """Go on from the latest lantern, with every heart."""
    quest = quest_of(world)
    quest.hearts = quest.most_hearts
    for hero in heroes_of(world):
        send_back(world, hero)
