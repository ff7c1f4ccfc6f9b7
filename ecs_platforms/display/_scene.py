"""One thing that a window can show: a world with its players and its camera, and a frame of it."""

from collections import deque
from collections.abc import Callable, Sequence, Set
from typing import TypedDict

from .._engine.core.focus import choices_by_player
from .._engine.drawing.widgets import Widget, Widgets
from ..components.characters import Character, Controls
from ..components.interface import Choice
from ..components.motion import Position
from ..world import Snapshot, World
from ..world._players import default_player
from ..world._world import internals
from ._arguments import check_world, checked_player
from ._bindings import MAX_PLAYERS
from ._camera import Camera, check_camera
from ._devices import Devices
from ._frame import Frame
from ._pygame import pygame
from ._renderer import RenderSystem

TICK_RATE_WITHOUT_A_WORLD = 60.0
TOLERANCE = 1e-9  # ticks
REWIND_TICKS = 1800
REWIND_ENTITY_COPIES = 200_000  # so a crowded world goes back less far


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
        check_camera(camera)
        if menu is not None and not isinstance(menu, Scene):
            raise TypeError(f"menu must be a Menu or a Scene, got {menu!r}")
        self._world = world
        self._players = _checked_players(world, player, players)
        self._by_default = [index for index, one in enumerate(self._players) if one is None]
        self._bound: list[Set[str]] = [frozenset()] * len(self._players)  # the actions that had keys
        self._own_camera = Camera()
        self._camera = camera or self._own_camera
        self._renderer = None if world is None else _renderer_of(world)
        self._debug, self._step, self._on_frame, self._menu = bool(debug), step, on_frame, menu
        self._rewinds = rewind and world is not None
        self._history: deque[Snapshot] = deque()
        self._alpha = 0.0  # the part of a tick that the latest frame left over
        self._moving = False  # the latest tick went forward, so there is a move to show a part of
        if world is not None:
            self._find_players(world)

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

    def _find_players(self, world: World, *, afresh: bool = False) -> None:
        """Replace a default player who is gone, and aim the camera."""
        for index in self._by_default:
            player = self._players[index]
            if afresh or player is None or not world.exists(player):
                self._players[index] = default_player(world)
        players = [one for one in self._players if one is not None]
        self._own_camera.target = players if len(players) > 1 else next(iter(players), None)

    def _ticks_due(self, seconds: float) -> int:
        """Turn frames of any length into ticks of one length."""
        owed = self._alpha + seconds * self._tick_rate
        ticks = int(owed + TOLERANCE)
        self._alpha = max(0.0, owed - ticks)
        return ticks

    def _tick(self, devices: Devices) -> None:
        world = self._world
        if world is None:
            return
        if self._rewinds:
            self._history.append(world.snapshot())
            most = REWIND_ENTITY_COPIES // (len(internals(world).context.entities) + 1) + 1
            while len(self._history) > min(most, REWIND_TICKS):
                self._history.popleft()
        self._find_players(world)
        for index, player in enumerate(self._players):
            # An absent player's presses are used up too, or they would wait for the next.
            controls = world.get(player, Controls) if player and world.has(player, Controls) else Controls()
            self._bound[index] = devices.fill(index, controls, self._bound[index])
            controls.aim = self._aim_of(world, index, devices) or controls.aim
        before = world.tick
        (self._step or world.step)()
        self._moving = world.tick > before

    def _aim_of(self, world: World, index: int, devices: Devices) -> tuple[float, float] | None:
        player, stick = self._players[index], devices.stick_of(index)
        if stick is not None:
            x, y = world.center(player) if player and world.has(player, Position) else (0.0, 0.0)
            x, y = x + stick[0], y + stick[1]
        elif index == 0 and devices.mouse is not None and self._camera._view is not None:
            x, y = self._camera.to_world(*devices.mouse)
        else:
            return None
        return round(x, 2), round(y, 2)  # which keeps a recording short

    def _point_at_choice(self, event: pygame.Event, devices: Devices) -> bool:
        """Tell the first player's controls of the row that the mouse works. Return whether it clicked one."""
        widget = self._open_choice()
        click = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
        if widget is None or widget.rows is None:
            return click and self._confirm(devices)
        row, choice = None, widget.parts[Choice]
        if event.type == pygame.MOUSEWHEEL:
            row = choice._next(-1 if event.y > 0 else 1) if event.y else None
        elif click or event.type == pygame.MOUSEMOTION:
            row = widget.rows.at(event.pos[0] - widget.left, event.pos[1] - widget.top)
        if row is not None:
            devices.point_at(row, click)
        return click and row is not None

    def _open_choice(self) -> Widget | None:
        if self._world is None or self._closed or not self._players:
            return None
        internals(self._world).entities.sync_quietly()
        space = internals(self._world).space
        widgets: Widgets = space.part(Widgets)
        return widgets.roster.get(
            choices_by_player(space.changes, space.entities).get(self._players[0] or 0, 0)
        )

    def _confirm(self, devices: Devices) -> bool:
        """Press the first player's jump, if a choice waits for that, or a line that holds the game up."""
        world, player = self._world, self._players[0] if self._players else None
        if world is None or self._closed or not player:
            return False
        is_held_up = world.paused or (world.has(player, Character) and world.get(player, Character).locked)
        waits = self._open_choice() or (
            is_held_up and internals(world).simulation.scripting.listeners.has_line()
        )
        if waits:
            devices.point_at(None, True)
        return bool(waits)

    def _undo_tick(self) -> bool:
        """Return whether there was a tick to undo."""
        self._moving = False
        if self._world is None or not self._history:
            return False
        self._world.restore(self._history.pop())
        self._find_players(self._world, afresh=True)  # one who was despawned and replaced may be back
        return True

    @property
    def _own_seconds(self) -> float:
        return 0.0 if self._renderer is None else self._renderer._own_seconds

    def _draw_world(self, surface: pygame.Surface, *, whole_tick: bool, flip_debug: bool = False) -> None:
        if self._renderer is not None and not self._closed:
            self._renderer.camera, self._renderer.debug = self._camera, self._debug != flip_debug
            self._renderer.draw(surface, self._alpha if self._moving and not whole_tick else 1.0)

    def _draw_over(self, frame: Frame) -> None:
        if self._on_frame is not None and not self._closed:
            self._on_frame(frame)


def scene_of(world: World | Scene, player: int | None, options: SceneOptions) -> Scene:
    if not isinstance(world, World | Scene):
        raise TypeError(f"a window shows a World, a Scene or a Menu, got a {type(world).__name__}")
    if isinstance(world, World):
        return Scene(world, player=player, **options)
    if options or player is not None:
        raise TypeError(f"give {', '.join(options) or 'player'} to the scene, as it is made")
    return world


def _renderer_of(world: World) -> RenderSystem:
    kept = internals(world).painted
    return kept if isinstance(kept, RenderSystem) else RenderSystem(world)


def _checked_players(
    world: World | None, player: int | None, players: Sequence[int] | None
) -> list[int | None]:
    """None stands for the default player."""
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
