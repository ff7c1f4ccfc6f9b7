"""One thing that a window can show: a world, with its players and its camera."""

from collections.abc import Callable, Sequence, Set
from typing import TypedDict

from ...components.controls import Controls
from ...world import World
from ...world._world import internals
from .._arguments import check_world, checked_player, choose_player
from .._camera import Camera
from .._frame import Frame
from .._pygame import pygame
from ..input.bindings import MAX_PLAYERS
from ..input.devices import Devices
from .pacing import Pacer
from .recent import renderer_of
from .rewind import Past

TICK_RATE_WITHOUT_A_WORLD = 60.0


class SceneOptions(TypedDict, total=False):
    players: Sequence[int] | None
    camera: Camera | None
    debug: bool
    step: Callable[[], object] | None
    on_frame: Callable[[Frame], object] | None
    rewind: bool
    menu: "Scene | None"


class Scene:
    """A world and how it is played. It keeps its painted art, so it is quick to show again.

    The options are those of `run`. Esc or a gamepad's Start pushes `menu`. A scene without a world shows a
    still picture of the one beneath it, on which `on_frame` can draw.
    """

    def __init__(
        self,
        world: World | None = None,
        *,
        player: int | None = None,
        players: Sequence[int] | None = None,
        camera: Camera | None = None,
        debug: bool = False,
        step: Callable[[], object] | None = None,
        on_frame: Callable[[Frame], object] | None = None,
        rewind: bool = False,
        menu: "Scene | None" = None,
    ) -> None:
        if world is not None:
            check_world(world)
        for name, function in (("on_frame", on_frame), ("step", step)):
            if function is not None and not callable(function):
                raise TypeError(f"{name} must be callable, got {function!r}")
        if camera is not None and not isinstance(camera, Camera):
            raise TypeError(f"camera must be a Camera, such as Camera(player), got {camera!r}")
        if menu is not None and not isinstance(menu, Scene):
            raise TypeError(f"menu must be a Menu or a Scene, got {menu!r}")
        self._world = world
        self._wanted = _wanted_players(world, player, players)
        self._players = self._chosen_players()
        self._bound: list[Set[str]] = [frozenset()] * len(self._players)  # the actions that had keys
        self._own_camera = Camera()
        self._camera = camera or self._own_camera
        self._renderer = None if world is None else renderer_of(world)
        self._debug, self._step, self._on_frame, self._menu = debug, step, on_frame, menu
        self._past = Past(world) if rewind and world is not None else None
        self._pacer = Pacer()
        self._moving = False  # the latest tick went forward, so there is a move to show a part of
        self._aim()

    @property
    def world(self) -> World | None:
        return self._world

    @property
    def camera(self) -> Camera:
        return self._camera

    @property
    def _tick_rate(self) -> float:
        return TICK_RATE_WITHOUT_A_WORLD if self._world is None else self._world.tick_rate

    @property
    def _closed(self) -> bool:
        return self._world is not None and internals(self._world).entities.closed

    def _chosen_players(self) -> list[int | None]:
        return [] if self._world is None else [choose_player(self._world, one) for one in self._wanted]

    def _go_back(self) -> bool:
        self._moving = False
        if self._past is None or not self._past.go_back():
            return False
        self._players = self._chosen_players()  # one who was despawned and replaced may be back
        self._aim()
        return True

    def _tick(self, devices: Devices) -> None:
        world = self._world
        if world is None:
            return
        if self._past is not None:
            self._past.remember()
        for index, player in enumerate(self._players):
            if player is None or not world.exists(player):
                player = self._players[index] = choose_player(world, self._wanted[index])
            present = player is not None and world.has(player, Controls)
            # An absent player's presses are used up too, or they would wait for the next.
            controls = world.get(player, Controls) if player and present else Controls()
            self._bound[index] = devices.fill(index, controls, self._bound[index])
        self._aim()
        before = world.tick
        (self._step or world.step)()
        self._moving = world.tick > before

    def _aim(self) -> None:
        players = [one for one in self._players if one is not None]
        self._own_camera.target = players if len(players) > 1 else next(iter(players), None)

    def _draw_world(self, surface: pygame.Surface, *, whole_tick: bool, other_debug: bool) -> None:
        if self._renderer is not None and not self._closed:
            self._renderer.camera = self._camera
            self._renderer.debug = bool(self._debug) != other_debug
            self._renderer.draw(surface, self._pacer.alpha if self._moving and not whole_tick else 1.0)


def _wanted_players(
    world: World | None, player: int | None, players: Sequence[int] | None
) -> list[int | None]:
    """None stands for the first entity that has `Controls`."""
    if player is not None and players is not None:
        raise TypeError("give player or players, not both")
    if players is not None and not isinstance(players, Sequence):
        raise TypeError(f"players must be a list of entities, got {players!r}")
    if world is None:
        if player is not None or players:
            raise ValueError("a scene without a world has no players")
        return []
    wanted = [checked_player(world, one) for one in ([player] if players is None else players)]
    if len(wanted) > MAX_PLAYERS or len(set(wanted)) < len(wanted):
        raise ValueError(f"players must list {MAX_PLAYERS} entities at most, each once, got {players!r}")
    return wanted


def scene_of(world: World | Scene, player: int | None, options: SceneOptions) -> Scene:
    if not isinstance(world, World | Scene):
        raise TypeError(f"a window shows a World, a Scene or a Menu, got a {type(world).__name__}")
    if isinstance(world, World):
        return Scene(world, player=player, **options)
    if options or player is not None:
        raise TypeError(f"give {', '.join(options) or 'player'} to the scene, as it is made")
    return world
