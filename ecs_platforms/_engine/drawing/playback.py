"""Keeping animations' clocks, and reporting their frames. A clock is written only as a clip begins."""

import dataclasses
from typing import Any, ClassVar, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components._notices import is_shared, latest_inbox
from ...components.animations import Animation, Clip
from ...components.characters import Character
from ...components.events import ClipFinished, Signal
from ...components.interface import Text
from ...components.paths import Unpausable
from ...components.scenery import CellPictures
from ...components.sprites import Light, Sprite, Tint
from ...components.walking import Facing
from ..collision.space import Space
from ..core.checks import named
from ..core.roster import Record, Roster, Watchlist
from ..core.stage import Components, Feature, Kinds, Stage, require


@final
class Playback(Record):
    """One entity's animation. Of those that share one, the first keeps the component's clock."""

    def __init__(self, entity: i64, animation: Animation, stage: "Animating") -> None:
        self.entity = entity
        self.animation: Final = animation
        self.character: Character | None = None
        self.facing: Facing | None = None
        self.is_mirrored = False  # as `frame` last found it
        self.stage: Final = stage
        self.own_clock: Any = ()  # for when it does not keep the component's
        self.restarts = animation._restarts

    def notice(self) -> None:
        self.stage.awake.wake(self)

    def is_idle(self) -> bool:
        return self.character is None and not self.animation.report

    def is_keeper(self) -> bool:
        clock: tuple[Any, ...] = self.animation._clock
        here = self.animation._inbox is self.stage.space.changes.inbox
        return here and (len(clock) == 0 or not is_shared(self.animation) or clock[0] == int(self.entity))

    def clock(self) -> tuple[Any, ...]:
        own = self.own_clock if self.restarts == self.animation._restarts else ()
        clock: tuple[Any, ...] = self.animation._clock if self.is_keeper() else own
        return clock

    def frame(self) -> object:
        """Return the item of its clip's `frames` that shows between ticks."""
        animation = self.animation
        name, self.is_mirrored = animation._view(self.character, self.facing)
        clip, seconds = animation._clip(name), self._seconds(self.stage.space.clock() - 1)
        frame: object = clip.frames[clip._place(seconds)]
        return frame

    def _seconds(self, tick: int) -> float:
        played = self.animation._played(self.clock(), self.animation._cue(self.character), tick)
        return played / self.stage.space.tick_rate

    def _clip(self) -> Clip:
        return self.animation._clip(self.animation._view(self.character, self.facing)[0])

    def laps_by(self, tick: int) -> int:
        """Return how often its clip has reached its end by the end of a tick."""
        clip = self._clip()
        return clip._passed(max(self._seconds(tick), 0.0)) // len(clip.frames)

    def is_over_by(self, tick: int) -> bool:
        return not self._clip().loop and self.laps_by(tick) > 0

    def go_on_in_pause(self) -> None:
        """The world's clock stands, so its own gains a tick."""
        clock = self.clock()
        if len(clock) > 0:
            self._set_clock((clock[0], clock[1], clock[2], clock[3] + clock[4], clock[4]), self.is_keeper())

    def _set_clock(self, clock: Any, keeper: bool) -> None:
        self.own_clock, self.restarts = clock, self.animation._restarts
        if keeper:
            self.animation._clock = clock
        else:
            self.stage.space.changes.entries[int(self.entity)].link.dirty = True

    def follow(self, tick: int) -> None:
        """Set the clock, if another clip or speed is called for."""
        animation, clock = self.animation, self.clock()
        cue = animation._cue(self.character)
        runs_on = animation._runs_on(clock, cue)
        keeper = self.is_keeper()
        if not (runs_on and clock[1] == cue and float(clock[4]) == animation.speed):
            speed = _checks.amount(named(self.entity, "Animation.speed"), animation.speed)
            played = animation._played(clock, cue, tick)
            clock = (int(self.entity), None if cue is None else str(cue), tick, played, speed)
            self._set_clock(clock, keeper)
        self.own_clock, self.restarts = clock, animation._restarts
        if keeper:
            self.lend_character()
            if not animation.report:
                if animation._reported is not None:
                    animation._reported = None
            elif not runs_on:
                animation._reported = -1.0
            elif animation._reported is None:
                animation._reported = animation._played(clock, cue, tick)

    def lend_character(self) -> None:
        animation = self.animation
        if (
            animation._character is not self.character or animation._facing is not self.facing
        ) and self.is_keeper():
            animation._character, animation._facing = self.character, self.facing

    def report(self, space: Space) -> None:
        """Emit what the frames that began in this tick ask for."""
        animation = self.animation
        reported, cue = animation._reported, animation._cue(self.character)
        if reported is None:
            return
        name = animation._view(self.character, self.facing)[0]
        clip, played = animation._clip(name), animation._played(animation._clock, cue, space.clock())
        count, last = len(clip.frames), clip._passed(played / space.tick_rate)
        known = -1 if reported < 0.0 else clip._passed(reported / space.tick_rate)
        if not clip.loop and known == count:
            return
        animation._reported = played
        for passed in range(max(known + 1, last - count), last + 1):  # one lap at most, however fast it is
            if passed > 0 and passed % count == 0:
                space.emit(ClipFinished, self.entity).name = name if animation.playing is None else str(cue)
            if clip.signals and (clip.loop or passed < count) and passed % count in clip.signals:
                space.emit(Signal, self.entity).name = clip.signals[passed % count]


@final
class Animating(Stage):
    feature: ClassVar[Feature | None] = Feature(
        components=(Sprite, Animation, Text, Tint, Light, CellPictures),
        events=(ClipFinished,),
        values=(Clip,),
    )
    binds: ClassVar[Kinds] = (Animation,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.playbacks: Final[Roster[Playback]] = Roster()
        self.awake: Final[Watchlist[Playback]] = Watchlist()  # written, reporting, or led by a character
        self._uses: Final[dict[int, int]] = {}  # of each animation, by its identity
        self._tell_time(space.now - 1)

    def admit(self, entity: int, components: Components) -> None:
        if Animation not in components:
            return
        animation: Animation = components[Animation]
        if Character in components and Facing not in components and self._goes_every_way(animation):
            components[Facing] = Facing()
        playback = self.playbacks.get(entity)
        if playback is not None and playback.animation is animation:
            return
        user = latest_inbox(animation)
        if animation.report and user is not None and not user.closed:
            components[Animation] = dataclasses.replace(animation)
        elif id(animation) not in self._uses:
            animation._clock, animation._reported = (), None  # it may have played for another entity

    def _goes_every_way(self, animation: Animation) -> bool:
        from_above = self.space.top_down and self.space.old_rules is None
        return from_above and any(views.has_up_or_down for views in animation._motions().values())

    def bind(self, entity: int, components: Components) -> None:
        animation: Animation | None = components.get(Animation)
        playback = self.playbacks.get(entity)
        if playback is not None and playback.animation is not animation:
            self._drop(entity)
            playback = None
        if animation is None:
            return
        first = id(animation) not in self._uses
        if playback is None:
            playback = Playback(entity, animation, self)
            self.playbacks.put(playback)
            self._uses[id(animation)] = self._uses.get(id(animation), 0) + 1
        playback.character, playback.facing = components.get(Character), components.get(Facing)
        if first:
            animation._inbox = self.space.changes.inbox
        if self._uses[id(animation)] == 1:
            playback.lend_character()
        self.space.changes.subscribe(entity, playback)

    def _drop(self, entity: int) -> None:
        playback = self.playbacks.drop(entity)
        if playback is not None:
            self.awake.drop(playback)
            key = id(playback.animation)
            self._uses[key] -= 1
            if self._uses[key] == 0:
                del self._uses[key]
            else:
                self._hand_over(playback.animation, entity)

    def _hand_over(self, animation: Animation, leaver: int) -> None:
        """If the entity that kept a shared animation's clock has gone, the next one takes over."""
        clock = animation._clock
        if animation._inbox is self.space.changes.inbox and len(clock) > 0 and clock[0] == leaver:
            for heir in self.playbacks.items:
                if heir.animation is animation and heir.restarts == animation._restarts and heir.own_clock:
                    animation._clock = heir.own_clock
                    return
            animation._clock = ()

    def own_clock_of(self, entity: int) -> Any:
        """Return the clock of an entity that does not keep its animation's, and else None."""
        playback = self.playbacks.get(entity)
        return None if playback is None or playback.is_keeper() else playback.clock()

    def set_own_clock(self, entity: int, clock: Any) -> None:
        playback = self.playbacks.get(entity)
        if playback is not None:
            playback.own_clock, playback.restarts = clock, playback.animation._restarts
            if playback.is_keeper():
                playback.animation._clock = clock

    def before_tick(self) -> None:
        self._tell_time(self.space.now - 1)
        awake = self.awake.ordered()
        for playback in awake:
            playback.follow(self.space.clock() - 1)
        if len(awake) > 0:
            self.awake.rest()

    def check(self) -> None:
        for playback in self.awake.ordered():
            if playback.animation.report:
                self._check_reporter(playback)

    def run(self) -> None:
        self._tell_time(self.space.now)
        for entity in self.space.changes.select((Animation, Unpausable), ()).ids if self.space.paused else []:
            marked = self.playbacks.get(entity)
            if marked is not None:
                marked.go_on_in_pause()
        for playback in self.awake.ordered():
            if playback.animation.report and not self.space.waits(playback.entity):
                playback.follow(self.space.clock())
                if playback.is_keeper():
                    playback.report(self.space)

    def restored(self) -> None:
        self._tell_time(self.space.now - 1)

    def validate(self) -> None:
        for playback in self.playbacks.items:
            animation = playback.animation
            current = animation._runs_on(playback.clock(), animation._cue(playback.character))
            require(playback.awake or current, playback.entity, "its clip changed in its sleep")

    def _tell_time(self, tick: int) -> None:
        inbox = self.space.changes.inbox
        inbox.tick, inbox.paused_ticks, inbox.tick_rate = tick, self.space.paused_ticks, self.space.tick_rate

    def _check_reporter(self, playback: Playback) -> None:
        animation = playback.animation
        try:
            if self._uses[id(animation)] > 1:
                raise ValueError("an Animation with report=True cannot be shared; give each entity its own")
            playback._clip()._passed(0.0)
        except (ValueError, TypeError) as error:
            raise type(error)(named(playback.entity, str(error))) from None
