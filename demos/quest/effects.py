"""Sounds and particles for what happens, and the hearts, coins and words that lie over a level."""

from functools import partial

from ecs_platforms import Action, Anchor, Attach, Bar, Icon, Landed, Position, Script, Sprite, Text, World
from ecs_platforms.display import Audio, Camera, Emitter

from .levels import TITLES
from .parts import ASSETS, Happened, Health, Hero, Hud, King, quest_of

CREAM, GOLD, INK = "#fff4d6", "#ffd453", "#1d1530"
FULL, EMPTY = (0, 0, 12, 12), (24, 0, 12, 12)  # parts of heart.png and coin.png
KEYS = {
    1: "Arrows: move   Space: jump   X: attack   Esc: pause",
    2: "Red: WASD, Space, X   Blue: arrows, Return, right Shift",
}
TITLE_SECONDS, KEYS_SECONDS = 3, 20


def specks(*colors: str, size: int = 2) -> list[Sprite]:
    return [Sprite(color=color, size=(size, size), z=3) for color in colors]


SPARKS = Emitter(*specks("#ffd453", "#fff4d6"), speed=(30, 70), life=(0.2, 0.5))
DUST = Emitter(*specks("#e3d3d3"), speed=(10, 35), spread=170, life=(0.15, 0.35))
GOO = Emitter(*specks("#b4e070", "#fff4d6", size=3), speed=(50, 130), spread=200, gravity=400)
SPLINTERS = Emitter(*specks("#bd7548", "#eab070", size=3), speed=(50, 140), spread=200, gravity=500)
DROPS = Emitter(*specks("#bfe3ef", "#6fb7e0"), speed=(50, 120), spread=80, gravity=450)
PETALS = Emitter(*specks("#ff6b5c", "#fff4d6"), speed=(40, 90))
FIREWORKS = Emitter(*specks("#ffd453", "#ff6b5c", "#bfe3ef"), speed=(20, 150), life=(1, 2.2), gravity=50)

# Each happening has a sound of its own name, and may have particles and a shake in pixels.
EFFECTS = {
    "jump": (None, 0, 0),
    "swing": (None, 0, 0),
    "swim": (DROPS, 12, 0),
    "spring": (DUST, 8, 0),
    "coin": (SPARKS, 8, 0),
    "heart": (PETALS, 14, 0),
    "appear": (SPARKS, 14, 0),
    "lantern": (SPARKS, 30, 0),
    "hit": (GOO, 12, 2),
    "defeat": (GOO, 18, 2),
    "smash": (SPLINTERS, 16, 2),
    "thud": (DUST, 16, 3),
    "hurt": (PETALS, 16, 4),
    "lose": (PETALS, 30, 0),
    "win": (FIREWORKS, 220, 0),
}


def add_sounds(audio: Audio) -> None:
    audio.folder = ASSETS / "sounds"
    audio.music_volume = 0.5
    for what in EFFECTS:
        audio.on(Happened, f"{what}.wav", when=partial(is_about, what))


def is_about(what: str, event: Happened) -> bool:
    return event.what == what


def add_particles(world: World, camera: Camera) -> None:
    def show(event: Happened) -> None:
        emitter, count, shake = EFFECTS[event.what]
        if emitter:
            emitter.burst(world, event.x, event.y, count)
        if shake:
            camera.shake(shake, 0.2)

    def raise_dust(event: Landed) -> None:
        x, y = world.center(event.entity)
        DUST.burst(world, x, y + 6, 5)

    world.on(Happened, show)
    world.on(Landed, raise_dust, having=Hero)


def add_hud(world: World) -> None:
    """A saved game has its own already."""
    quest = quest_of(world)
    if not world.query(Hud):
        hearts = Icon("heart.png", area=FULL, empty=EMPTY, most=quest.most_hearts)
        world.spawn(Anchor(), Position(6, 6), hearts, Hud("hearts"))
        world.spawn(Anchor(), Position(6, 20), Icon("coin.png", area=FULL), words(""), Hud("coins"))
        title = Script([Action.set(Text, text="", before=TITLE_SECONDS)])
        name = f"{quest.level + 1}. {TITLES[quest.level]}"
        world.spawn(Anchor("top"), Position(0, 36), words(name, 16, GOLD), title, Hud("title"))
        if quest.level == 0:
            keys = Script([Action.despawn(before=KEYS_SECONDS)])
            world.spawn(Anchor("bottom left"), Position(6, -3), words(KEYS[quest.players]), keys)
        for king, (_, health) in world.query(King, Health):
            world.spawn(
                Attach(king, 0, -21), Anchor("top"), Bar(0, health.points, color=GOLD, z=3), Hud("king")
            )
    world.add_system(update_hud)
    update_hud(world)


def update_hud(world: World) -> None:
    quest = quest_of(world)
    for entity, (hud,) in world.query(Hud):
        if hud.shows == "hearts":
            world.get(entity, Icon).count = quest.hearts
        elif hud.shows == "coins":
            world.get(entity, Text).text = quest.coins
        elif hud.shows == "king":
            world.get(entity, Bar).value = world.get(world.get(entity, Attach).parent, Health).points
        elif quest.lit:
            world.get(entity, Text).text = "The light is lit!"


def words(text: str, size: int = 8, color: str = CREAM) -> Text:
    return Text(text, size=size, color=color, shadow=INK)
