"""The facts that tell states apart, and learning from play which of them are rules and which are noise.

A fact is (facet, subject, value), such as ("Door.open", 7, True). A *situation* is a set of facts, held as
the bits of an integer, so that sets are quick to compare and small to keep.
"""

import math
from collections.abc import Hashable
from typing import Any, Final, final

# What a variable is about.
STOCK: Final = 0  # what players carry, or the game as a whole keeps
THING: Final = 1  # something in the level
PICKUP: Final = 2  # whether a thing that is not solid is still there
GATE: Final = 3  # a tile, or whether a solid thing is still there
PLACED: Final = 4  # the cell of a thing that moves only when something is done
STATUS: Final = 5  # what is going on: a dialogue, a script, or things that have been spawned

TILE: Final = "tile"  # the facet whose subjects are the indexes of cells
PLACE_OF: Final = "place of"  # begins the name of a PLACED facet
HASHED: Final = "#"  # begins a value that stands for a larger one
SPAWNED: Final = 0  # stands for any entity that came later: its id depends on the way taken
MAJOR_VALUES: Final = 4  # of one variable. The later ones count as one in sharing out the effort.
MOST_VALUES: Final = 40  # then the facet is a counter or a gauge
MOST_RISES: Final = 7  # of a counter that nothing else goes with
MOST_IDLE_VALUES: Final = 4  # while nobody plays
MOST_FACTS: Final = 1000  # of one facet. Each makes every situation a bit longer.
SHORTEST_TIMING: Final = 3  # ticks. A field may well change by 1 or 2 for other reasons.
TIMED_SHARE: Final = 8  # a timer keeps time in at least one of so many changes
MOST_DRIFTS: Final = 12
ANYWHERE: Final = 4  # blocks of cells in which a change must be seen, to be tied to none
SIGNS: Final = "below 0", "0", "above 0"
CHEAP_WORTH: Final = -0.5
USABLE: Final = 4.0  # times as much, for what a press uses up
STOCK_WORTH: Final = 0.25  # for each doubling


@final
class Facet:
    """One field of one class, say, whichever entity has it."""

    def __init__(self, name: str) -> None:
        self.name: Final = name
        self.size = 0  # its facts
        self.muted = False  # only a number's sign counts
        self.tally = False  # it counts time, deaths or the like, so more of it is no better
        self.falls = self.rises = False
        self.changes = 0
        self.drifts: Final = [0, 0]  # the times that it has fallen, and risen, for no reason
        self.timed: Final[set[int]] = set()  # the lengths of the holds in which it changed by just that
        self.earned = 0  # rises that came with some other change
        self.unearned = 0
        self.rose_in: Final[set[int]] = set()  # the blocks of the latter

    def is_score(self) -> bool:
        return self.earned > 0 and not (self.falls or self.unearned)


@final
class Variable:
    """One facet of one subject."""

    def __init__(self, facet: Facet, subject: int, role: int, worth: float) -> None:
        self.facet: Final = facet
        self.subject: Final = subject
        self.role: Final = role
        self.worth: Final = worth  # of a change in it, as a sign of progress
        self.facts: Final[dict[Any, Fact]] = {}  # by value
        self.values = 0
        self.parts: Final[set[str]] = set()  # the names of all the members that it has had
        self.bits = 0
        self.is_cheap = False  # in all its values, as a count of bullets is
        self.strays = 0  # values that it took while no player was near


@final
class Fact:
    def __init__(self, variable: Variable, value: Any, bit: int) -> None:
        self.variable: Final = variable
        self.value: Final = value
        self.bit: Final = bit
        self.is_number: Final = type(value) in (int, float) and abs(value) < 1e15
        self.worth = variable.worth
        self.gives: Final[set[Facet]] = set()  # for a pickup: what has changed as it was taken
        self.near: list[tuple[Hashable, float]] = []  # for a crate's cell: what is there, and how nearly
        self.pressed = self.unpressed = 0  # the times that it came with a press, and for no reason
        self.pressed_in: Final[set[int]] = set()  # the blocks in which a press brought it about
        self.ended_in: Final[set[int]] = set()  # those in which it ended for no reason
        self.returned_in: Final[set[int]] = set()  # and those in which it came back for none

    def is_supply(self) -> bool:
        """Whether it is an amount of something that gets used up."""
        return self.is_number and self.variable.role == STOCK and self.variable.facet.falls


@final
class Step:
    """What is known of why the facts changed in one hold."""

    def __init__(self, ticks: int, block: int, pressed: bool, touched: bool, restarted: bool) -> None:
        self.ticks: Final = ticks
        self.block: Final = block  # of cells, in which the player is
        self.pressed: Final = pressed  # an action was down, or was let go
        self.touched: Final = touched  # the player entered a sensor
        self.restarted: Final = restarted
        self.is_free: Final = not (pressed or touched or restarted)


@final
class Facts:
    def __init__(self, tick_rate: float) -> None:
        self.listed: Final[list[Fact]] = []
        self.facets: Final[dict[tuple[str, int], Facet]] = {}
        self.idle = True  # nobody has played yet
        # Sets of facts.
        self.noise = 0  # they come and go wherever the player is, and whatever it does
        self.cheap = 0  # a press brings them about anywhere, as in wasting a bullet
        self.fleeting = 0  # they end by themselves
        self.pending = 0  # they say that something will happen in time
        self.minor = 0  # the later values of a variable
        self.pickups = self.gates = self.placed = self.statuses = 0  # by role
        self.learnt = False  # something that `revise` is yet to apply
        self._tick_rate: Final = tick_rate
        self._variables: Final[dict[tuple[str, int], Variable]] = {}
        self._noisy: Final[list[Facet]] = []
        self._coming_noise = 0
        self._retired = 0  # the exact values of muted facets

    def variable(self, name: str, subject: int, role: int, worth: float = 0.0) -> Variable:
        variable = self._variables.get((name, subject))
        if variable is None:
            facet = self.facets.setdefault((name, role), Facet(name))
            variable = self._variables[name, subject] = Variable(facet, subject, role, worth)
        return variable

    def bit(self, variable: Variable, value: Any) -> int:
        """Whether a timer is running, or any fuel is left, may matter though the value does not."""
        if variable.facet.muted:
            if type(value) not in (int, float) or (variable.facet.tally and variable.role == STOCK):
                return 0
            value = _sign(value)
        fact = variable.facts.get(value)
        return self._add(variable, value) if fact is None else fact.bit

    def take_as_read(self, variable: Variable, value: Any) -> None:
        """Give no bit to the value that a thing starts with, or each coin would leave a mark on the gist."""
        for one in [value, _sign(value)] if type(value) in (int, float) else [value]:
            variable.facts[one] = Fact(variable, one, 0)

    def _add(self, variable: Variable, value: Hashable) -> int:
        facet, role, rank = variable.facet, variable.role, variable.values
        variable.values += 1
        if facet.size >= MOST_FACTS:
            return 0
        if rank == 0 and role == THING and self.idle:
            self.take_as_read(variable, value)
            return 0
        fact = variable.facts[value] = Fact(variable, value, 1 << len(self.listed))
        self.listed.append(fact)
        facet.size += 1
        variable.bits |= fact.bit
        self.cheap |= fact.bit if variable.is_cheap else 0
        if role == PICKUP:
            self.pickups |= fact.bit
        elif role == GATE:
            self.gates |= fact.bit
        elif role == STATUS:
            self.statuses |= fact.bit
        elif role == PLACED:
            self.placed |= fact.bit
        if facet.muted:
            fact.worth = STOCK_WORTH if role == STOCK and value == SIGNS[2] else 0.0
        elif role == STOCK and fact.is_number:
            fact.worth = STOCK_WORTH * math.log2(1.0 + max(float(fact.value), 0.0))
        elif role <= THING:  # a value that takes longer to find lies further into the game
            fact.worth *= math.log2(1.0 + rank)
        if role == STATUS or (facet.timed and value == SIGNS[2]):
            self.pending |= fact.bit
        if role != PLACED and not facet.muted:
            if rank >= MAJOR_VALUES and value != 0:
                self.minor |= fact.bit
            if rank >= (MOST_IDLE_VALUES if self.idle else MOST_VALUES):
                self.mute(facet, self.idle and not (role == STOCK and facet.falls))
        return fact.bit

    def of(self, situation: int) -> list[Fact]:
        found = []
        while situation:
            fact = self.listed[situation.bit_length() - 1]
            found.append(fact)
            situation ^= fact.bit
        return found

    def progress(self, situation: int, first: int) -> float:
        """Guess how much nearer to a win one situation is than another."""
        total = self._covered(situation) - self._covered(first)
        for fact in self.of(situation ^ first):
            total += self._worth(fact) if fact.bit & situation else -self._worth(fact)
        return total

    def _worth(self, fact: Fact) -> float:
        if fact.is_supply():
            return fact.worth * (USABLE if fact.variable.bits & self.cheap else 1.0)
        if (
            fact.is_number
            and fact.variable.role == THING
            and fact.variable.facet.falls
            and fact.variable.facet.rises
        ):
            return 0.0  # neither way is forward
        return CHEAP_WORTH if fact.bit & self.cheap else fact.worth

    def _covered(self, situation: int) -> float:
        """Return how near the things that can be moved are to those that they may belong on."""
        best: dict[Hashable, float] = {}
        for fact in self.of(situation & self.placed):
            for plate, nearness in fact.near:
                best[plate] = max(best.get(plate, 0.0), nearness)
        return sum(best.values())

    def means(self, situation: int) -> float:
        """Guess how much a player has left to work with, in hand and still to be picked up."""
        total = self.supplies(situation)
        for fact in self.of(situation & (self.pickups | self.gates)):
            total += fact.worth if fact.variable.role == GATE else -fact.worth
        return total

    def supplies(self, situation: int) -> float:
        """Return how much a player has in hand."""
        carried = [fact for fact in self.of(situation) if fact.variable.role == STOCK]
        return sum([self._worth(fact) for fact in carried if fact.is_supply() or fact.bit & self.cheap])

    def is_waste(self, before: int, after: int) -> bool:
        """Whether a press has used something up, which will not come back by itself."""
        spent = after & ~before & self.cheap & ~self.fleeting & ~self.statuses
        return spent != 0 and self.progress(after, before) < 0.0

    def trifles(self) -> int:
        """Return the facts about what is only collected: a score that is never spent, and what adds to it."""
        bits = 0
        for fact in self.listed:
            if fact.variable.role == PICKUP:
                bits |= fact.bit if fact.gives and all(facet.is_score() for facet in fact.gives) else 0
            elif fact.variable.facet.is_score():
                bits |= fact.bit
        return bits

    def aftermath(self) -> int:
        """Return the facts that follow a press and soon pass, such as a bullet in flight."""
        return self.cheap & self.fleeting

    def gist(self, situation: int) -> int:
        """Return a situation without what there are many of, such as which coins are left."""
        return situation & ~(self.pickups | self.minor | self.aftermath())

    # Learning

    def note(self, before: int, after: int, past: int, step: Step) -> None:
        """Learn from one change. `past` has all the facts that there have been on the way to it."""
        came, went = self.of(after & ~before & ~self.noise), self.of(before & ~after)
        is_free = step.is_free
        for fact in self.of(before & ~after & ~self.fleeting) if is_free else []:
            fact.ended_in.add(step.block)
            if len(fact.ended_in) >= ANYWHERE - 1 and fact.variable.role != PLACED:
                self.fleeting |= fact.bit
        for fact in came:
            variable = fact.variable
            if is_free and fact.bit & past and variable.role != PLACED and not variable.bits & self.cheap:
                fact.returned_in.add(step.block)
                if self.idle or len(fact.returned_in) >= ANYWHERE:
                    self._coming_noise |= fact.bit
                    self.learnt = True
            elif step.pressed and not step.touched and variable.role in (STOCK, STATUS):
                self._note_press(fact, went, step.block)
            if variable.role == PICKUP:
                fact.gives.update(
                    [one.variable.facet for one in came if one.variable.role not in (PICKUP, STATUS)]
                )
            fact.unpressed += 1 if is_free else 0
            if fact.is_number:
                for old in went:
                    if old.variable is variable and old.is_number:
                        self._note_number(fact, float(fact.value - old.value), step, _earns(came, went))

    def _note_press(self, fact: Fact, went: list[Fact], block: int) -> None:
        """To shoot is cheap, but to be rid of something that was spawned is not."""
        if fact.variable.role == STATUS and _has_fallen(fact, went):
            return
        fact.pressed_in.add(block)
        fact.pressed += 1
        is_cheap = len(fact.pressed_in) >= ANYWHERE and fact.pressed > 3 * fact.unpressed
        if is_cheap and not fact.bit & self.cheap:
            fact.variable.is_cheap = fact.variable.role == STATUS and fact.is_number
            self.cheap |= fact.variable.bits if fact.variable.is_cheap else fact.bit
            self.learnt = True

    def _note_number(self, fact: Fact, change: float, step: Step, is_earned: bool) -> None:
        variable, facet = fact.variable, fact.variable.facet
        if variable.role > THING:
            return
        facet.falls, facet.rises = facet.falls or change < 0.0, facet.rises or change > 0.0
        passed = step.ticks / self._tick_rate if type(fact.value) is float else float(step.ticks)
        facet.changes += 1
        facet.drifts[1 if change > 0.0 else 0] += 1 if step.is_free else 0
        if step.ticks >= SHORTEST_TIMING and math.isclose(abs(change), passed):
            facet.timed.add(step.ticks)
            if len(facet.timed) > 1 and TIMED_SHARE * len(facet.timed) >= min(facet.changes, MOST_VALUES):
                self.mute(facet, change > 0.0 or variable.role != STOCK)
        elif variable.role == STOCK and min(facet.drifts) >= MOST_DRIFTS and variable.values > MAJOR_VALUES:
            self.mute(facet, False)  # such as the player's own column
        elif not facet.falls and is_earned and variable.role == STOCK and not step.restarted:
            facet.earned += 1
        elif not facet.falls:
            facet.unearned += 1
            facet.rose_in.add(step.block)
            is_tally = step.restarted or (variable.role == STOCK and len(facet.rose_in) >= ANYWHERE)
            most = MAJOR_VALUES if is_tally else MOST_RISES
            if 4 * facet.unearned > facet.earned and variable.values > most:
                self.mute(facet, is_tally)

    def mute(self, facet: Facet, is_tally: bool) -> None:
        if not facet.muted and facet not in self._noisy:
            facet.tally, self.learnt = is_tally, True
            self._noisy.append(facet)

    def revise(self) -> None:
        """Apply what has been learnt. Situations from before must then go through `current`."""
        for variable in self._variables.values():
            if variable.facet in self._noisy:
                self._retired |= variable.bits
                variable.facet.muted, variable.facet.size = True, 0
        self._noisy.clear()
        self.noise, self.learnt = self._coming_noise, False

    def current(self, situation: int) -> int:
        """Return a situation, whenever it was read, as far as it still counts."""
        for fact in self.of(situation & self._retired):
            situation = situation & ~fact.bit | self.bit(fact.variable, fact.value)
        return situation & ~self.noise

    def describe(self, before: int, after: int) -> list[str]:
        """Say in a few words what has changed. Of the pickups there may be many, so they come last."""
        came = self.of(after & ~before & ~self.statuses & ~self.noise)
        came.sort(key=lambda fact: (fact.variable.role == PICKUP, fact.variable.role, fact.bit))
        return list(dict.fromkeys([_words(fact) for fact in came]))[:MAJOR_VALUES]

    def ignored(self) -> list[str]:
        return sorted(
            {
                facet.name.removesuffix("#")
                for facet in self.facets.values()
                if facet.muted and not facet.name.startswith(PLACE_OF)
            }
        )


def _words(fact: Fact) -> str:
    variable, name, value = fact.variable, fact.variable.facet.name, fact.value
    if name == TILE:
        return "a tile has changed"
    if variable.role == PLACED:
        return f"entity {variable.subject} has moved"
    if variable.role in (PICKUP, GATE):
        return f"entity {variable.subject} " + (f"has a {name}" if value else "is gone")
    whose = f" of entity {variable.subject}" if variable.role == THING else ""
    is_plain = not isinstance(value, str) or not value.startswith(HASHED)
    return f"{name}{whose} " + (f"is {value}" if is_plain else "has changed")


def _sign(number: Any) -> str:
    return SIGNS[2 if number > 0 else 0 if number < 0 else 1]


def _earns(came: list[Fact], went: list[Fact]) -> bool:
    """Whether the level has changed too, or something that was spawned is gone."""
    for fact in came:
        if THING <= fact.variable.role <= GATE:
            return True
    for old in went:
        is_count = old.variable.role == STATUS and old.is_number
        if is_count and not any(new.variable is old.variable and new.value > old.value for new in came):
            return True
    return False


def _has_fallen(fact: Fact, went: list[Fact]) -> bool:
    return fact.is_number and any(
        old.variable is fact.variable and old.is_number and old.value > fact.value for old in went
    )
