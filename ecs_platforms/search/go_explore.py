"""Go-Explore: go back to a state that has had few tries, play on, and keep what is new."""

import random
from collections.abc import Callable, Hashable, Iterator
from typing import Final, final

from ..world._players import Move
from .archive import BY_PLACE, Archive, Cell, Situation, site_names
from .atlas import Spot
from .driver import WIN
from .errands import Errand, Errands, deeds_of
from .facts import Step
from .jumps import JumpPlanner
from .moves import Hold
from .pilot import Pilot
from .run import LONGEST_RUN, RUN_TICKS, Run
from .session import Session
from .tree import Key, TreeNode

SHARES: Final = [0.3, 0.4, 0.3]  # of the ticks, for each of the archive's ways of choosing
LATER_SHARES: Final = [0.25, 0.2, 0.55]  # after a win, when faults and traps are sought all over
PLACES_SPENT: Final = 40_000  # ticks without a new foothold, after which the first gets a third as many
REFUND: Final = 500  # ticks more for the way that has brought news
MOST_CREDIT: Final = 3000.0  # ticks that one way can save up by refunds
ERRANDS: Final = 0.8  # as a share of a situation's runs, and half that after a win
MOST_RETRIES: Final = 4  # of an errand that gets no further
PLANNED_RETRY: Final = 2
STALL: Final = 500  # ticks without a new foothold before the planner is asked for one
LONG_RUN: Final = 900  # ticks
LONG_EVERY: Final = 71  # runs
STRICT_EVERY: Final = 97  # runs. Watching every law makes a tick ten times as dear.
LONGEST_FLOOD: Final = 240  # ticks that a run goes on for where only other situations have been
SHORTEST_HALT: Final = 300  # ticks that it waits for a cutscene to go on, or as long as any has taken
LONGEST_HALT: Final = 3600  # for one that has not been seen
SOONER: Final = 20  # ticks by which a way to a known state must be quicker, to replace the old
BETTER: Final = 0.05  # the merit by which it must be better supplied
AGE_TICKS: Final = 150.0  # that cost one point of merit, in a situation that will not last
SPARE_EVERY: Final = 2  # tries of a cell before its spare state is replaced
KEEP_TICKS: Final = 20  # between two snapshots. A state in between is replayed if it is wanted.
WALL_TICKS: Final = 7  # of pushing in vain. In fewer, a player may only have been turning round.
BLOCK: Final = 4  # cells. A jump that gets a little higher than the others is no news.
TICKS_A_CELL: Final = 4  # between two revisions of the archive, which cost about as much


@final
class GoExplore:
    """A search from one state. A state is *news* if it has a place or a fact that is new altogether."""

    def __init__(self, session: Session, start: TreeNode, seed: str, seeks_safety: bool = False) -> None:
        """With `seeks_safety`, it ends at the first state that is known to have a way out."""
        self.session: Final = session
        self.start: Final = start
        self.escaped = False
        self.spent = 0
        self.longest_stall = 0  # ticks without news, on the way to a win
        self._seeks_safety: Final = seeks_safety
        self._driver: Final = session.driver
        self._chance: Final = random.Random(seed)
        self._pilot: Final = Pilot(session, self._chance)
        self._errands: Final = Errands(session, self._chance)
        self._jumps: Final = JumpPlanner(session.driver, self._chance)
        self._runs = 0
        self._done: Callable[[], object] = lambda: False
        self._patience = SHORTEST_HALT
        self._shares: Final = [0.0, 0.0, 0.0]
        self._unfinished: tuple[Errand, int] | None = None  # and the situation that it got to
        self.last_new = self.last_news = self._last_foothold = self._revised_at = self._driver.ticks
        self._revision = session.revision
        self._blocks: Final[set[int]] = set()
        session.cache.visit(start)
        facts, spot = session.look()
        self._archive = Archive(session.facts, facts & ~session.facts.noise)
        self._archive.add(self._archive.first, spot, start, session.reader.reserve)

    @property
    def archive(self) -> Archive:
        if self._revision != self.session.revision:
            self._archive, self._revision = self._archive.revised(), self.session.revision
            self._unfinished = None
        return self._archive

    def run(self, done: Callable[[], object]) -> None:
        self._done = done
        session, driver = self.session, self._driver
        while not (self.escaped or done()):
            self._runs += 1
            self._pilot.is_wasteful = session.is_won() and not self._seeks_safety
            before, way = driver.ticks, self._shares.index(min(self._shares))
            situation = self._try(way)
            driver.end_run(situation.family.gist)
            driver.ticks = max(driver.ticks, before + 1)  # even a game that cannot be played uses its budget
            self._charge(situation, way, driver.ticks - before, self.last_news > before)
            is_due = driver.ticks - self._revised_at > TICKS_A_CELL * len(self._archive.cells)
            if session.facts.learnt and is_due:
                session.revise()
                self._revised_at = driver.ticks
            session.report(driver.ticks)

    def play(self, holds: Iterator[Hold], ticks: int) -> None:
        """Play given controls from the start for at least so long, and keep what they come to."""
        before = self._driver.ticks
        if not self.escaped:
            self._play(self._begin(self.archive.cells[0], self.start, ticks), holds)
        self.spent += self._driver.ticks - before

    def wait(self, ticks: int) -> None:
        """Do nothing for a long time, and then play for as long. Some doors are only slow."""
        self.play(self._pilot.player.idle(), ticks)
        self.play(self._pilot.player.run(), ticks)
        self.last_news = self._driver.ticks

    # Choosing what to try

    def _charge(self, situation: Situation, way: int, ticks: int, has_news: bool) -> None:
        """Count a run against the situation that it began in, and against the way that chose that."""
        self.spent += ticks
        situation.charge(0 if has_news else ticks, way, len(self._archive.sites))
        is_spent = way == BY_PLACE and self._driver.ticks - self._last_foothold > PLACES_SPENT
        cost = (3 if is_spent else 1) * (ticks - (REFUND if has_news else 0))
        self._shares[way] += cost / (LATER_SHARES if self._pilot.is_wasteful else SHARES)[way]
        self._shares[way] = max(self._shares[way], max(self._shares) - MOST_CREDIT)

    def _try(self, way: int) -> Situation:
        """Play one run, and return the situation that it began in."""
        archive, unfinished = self.archive, self._unfinished
        if way == BY_PLACE:
            return self._wander(archive.choose_by_place())
        self._unfinished = None
        if unfinished is not None and unfinished[0].retries < MOST_RETRIES:
            errand = self._errands.again(unfinished[0], archive.situations[unfinished[1]])
            if errand is not None:
                return self._pursue(errand)
        situation = archive.choose_situation(way)
        family, names = situation.family, self._driver.game.actions.names
        is_curious = self._pilot.is_wasteful or self._driver.game.goal is None
        if is_curious and family.squandered < len(names):
            run, family.squandered = self._set_out(situation.entrance()), family.squandered + 1
            self._play(run, self._pilot.squander(run, names[family.squandered - 1]))
            return situation
        pending = situation.facts & ~archive.first & self.session.facts.pending
        if ticks := situation.patience(pending != 0):
            run = self._set_out(situation.turns.first())
            self._play(run, self._pilot.wait(run, ticks, pending))
            return situation
        has_errand = not situation.is_halted and self._chance.random() < ERRANDS / (
            1 + self._pilot.is_wasteful
        )
        errand = self._errands.choose(situation) if has_errand else None
        return self._wander(situation.turns.first()) if errand is None else self._pursue(errand)

    def _wander(self, cell: Cell) -> Situation:
        run = self._set_out(cell)
        run.extend(LONG_RUN if self._runs % LONG_EVERY == 0 else 0)
        is_stalled = self._driver.ticks - self._last_foothold > STALL and self._jumps.is_able(
            cell.spot, False
        )
        planned = self._jumps.to_somewhere_new(cell.spot, self._archive.reached) if is_stalled else []
        self._play(run, self._pilot.wander(run, planned))
        return cell.situation

    def _pursue(self, errand: Errand) -> Situation:
        run, situation = self._set_out(errand.start), errand.start.situation
        ahead = (
            errand.ahead()
            if errand.retries == PLANNED_RETRY and self._jumps.is_able(run.spot, True)
            else None
        )
        self._play(run, self._pilot.pursue(run, errand, [] if ahead is None else self._jumps.to_spot(ahead)))
        if not errand.arrived:
            now = run.cell.situation
            self._unfinished = errand, now.facts if now.progress > situation.progress else situation.facts
        return situation

    def _set_out(self, cell: Cell) -> Run:
        cell.tries += 1
        roll = self._chance.random()
        run = self._begin(
            cell, cell.best if roll < 0.5 else cell.soonest if roll < 0.65 else cell.spare, RUN_TICKS
        )
        self._driver.be_strict(self._runs % STRICT_EVERY == 3)
        return run

    def _begin(self, cell: Cell, node: TreeNode, ticks: int) -> Run:
        session = self.session
        session.cache.visit(node)
        self._driver.moved = True  # whether or not the state had to be played again
        found = session.try_look()
        run = Run(cell, node, cell.situation.facts if found is None else found[0], ticks)
        if node is self.start or not cell.spot.airborne:
            run.footing = cell.situation.facts, cell.spot
        elif node.footing is not None:
            run.footing = session.current(node.footing)
        if not (cell.spot.airborne or self._driver.is_halted()):
            run.stand(self._driver.center())
        return run

    # Playing, and keeping what comes of it

    def _play(self, run: Run, holds: Iterator[Hold]) -> None:
        session, driver, was_press = self.session, self._driver, self._is_press(run.move)
        while run.depth < run.end and not self.escaped:
            hold = self._pilot.answer(run) or next(holds, None)
            if hold is None:
                return
            ticks, is_press = driver.hold(hold[0], hold[1]), self._is_press(hold[0])
            run.advance((hold[0], ticks))
            found = session.try_look()
            for verdict in driver.verdicts:
                session.note(verdict, TreeNode(run.node, tuple(run.since), run.depth))
                if verdict.kind == WIN:
                    self._note_deed(run, WIN)
            if found is None or driver.reborn:
                self._leave(run)
            if found is None:
                return
            raw, spot = found
            if is_press and raw & ~run.raw & ~session.facts.noise:
                run.note_press()
            if raw != run.raw:
                step = Step(ticks, _block_of(spot), is_press or was_press, driver.touched, driver.restarted)
                self._learn(run, raw, step)
            self._arrive(run, spot)
            if run.patience:
                self._sit_out(run)
            if not spot.airborne:
                self._land(run)
            if driver.restarted:
                run.end = run.depth + (RUN_TICKS // 3 if spot.airborne else 0)
            was_press = is_press

    def _is_press(self, move: Move) -> bool:
        """From above, and in a `Choice`, jump is an action like any other."""
        for index in range(len(move)):
            _, _, jump, held, _, row = move[index]
            if held or (jump and (row is not None or not self.session.side_on[index])):
                return True
        return False

    def _learn(self, run: Run, raw: int, step: Step) -> None:
        facts = self.session.facts
        facts.note(run.raw, raw, run.past, step)
        came, fleeting = raw & ~run.raw & ~facts.noise & ~facts.cheap, facts.fleeting & ~facts.noise
        if came & fleeting or (came and not run.raw & fleeting):
            run.entered = run.depth
        for deed in deeds_of(facts, run.raw, raw) if came and not step.restarted else []:
            self._note_deed(run, deed)
        run.raw, run.past = raw, raw if step.restarted else run.past | raw

    def _note_deed(self, run: Run, name: Hashable) -> None:
        atlas = self.session.atlas
        is_delayed = run.has_just_pressed() and not (self._driver.touched or name == WIN)
        if run.pressed_from is not None and is_delayed:
            atlas.note(run.pressed_from, atlas.deed(name), run.since_press)
        elif run.foothold is not None:
            atlas.note(run.foothold, atlas.deed(name), run.leg)
        else:
            return
        run.done.append(atlas.deed(name))

    def _arrive(self, run: Run, spot: Spot) -> None:
        """Take in the state that the run has come to, and let it go on if that is worth anything."""
        facts, was = self.session.facts, run.cell
        bits, merit = run.raw & ~facts.noise, self.session.reader.reserve
        if bits & facts.fleeting & ~facts.cheap & ~self._archive.first:
            merit -= (run.depth - run.entered) / AGE_TICKS
        cell, run.spot = self._archive.cell(bits, spot), spot
        if cell is not None:
            is_new, is_news = _improve(cell, run, merit), False
        elif len(self._archive.cells) < self.session.most_cells:
            is_new, is_news = True, self._is_news(bits, spot)
            cell = self._admit(run, bits, merit, is_news)
        else:
            run.pushing = run.gained = False
            return
        if not run.since and run.depth - run.kept_at >= KEEP_TICKS:
            self.session.cache.keep(run.node)
            run.kept_at = run.depth
        gain = cell.situation.progress - run.progress
        run.progress, run.cell = max(run.progress, cell.situation.progress), cell
        run.gained = gain > 0.0 or (is_new and cell is was)
        if cell is not was:
            run.pushing, run.news = is_news or (is_new and gain >= 0.0), is_news
        run.pushing = run.pushing and self._driver.moved
        floods = run.floods and run.age() < LONGEST_FLOOD and not spot.airborne
        if is_news and run.pushing and run.depth + RUN_TICKS > run.limit and not self._done():
            run.limit += LONGEST_RUN
        if is_news or (is_new and gain >= 0.0 and floods):
            run.extend(RUN_TICKS)
        elif bits & facts.aftermath() and run.has_just_pressed() and run.age() < LONG_RUN:
            run.extend(1)  # to see what comes of a shot or a fuse

    def _admit(self, run: Run, bits: int, merit: float, is_news: bool) -> Cell:
        cell = self._archive.add(bits, run.spot, run.branch(run.spot, bits), merit)
        self.last_new = self._driver.ticks
        if len(cell.situation.cells) == 1 and self._driver.is_halted():
            cell.situation.is_halted = True
            run.halted_at, run.patience = run.depth, LONGEST_HALT if is_news else self._patience
        return cell

    def _sit_out(self, run: Run) -> None:
        waited = run.depth - run.halted_at
        if not self._driver.is_halted():
            self._patience, run.patience = max(self._patience, waited + RUN_TICKS), 0
        elif waited < run.patience:
            run.limit = run.depth - run.age() + LONGEST_RUN + LONGEST_HALT
            run.extend(RUN_TICKS // 3)

    def _is_news(self, bits: int, spot: Spot) -> bool:
        archive, now = self._archive, self._driver.ticks
        is_news = bits & ~archive.seen & ~self.session.facts.cheap != 0
        if not all(name in archive.sites for name in site_names(spot)):
            self._last_foothold = self._last_foothold if spot.airborne else now
            is_news = is_news or not spot.airborne or _block_of(spot) not in self._blocks
            self._blocks.add(_block_of(spot))
        if is_news:
            if not self.session.is_won():
                self.longest_stall = max(self.longest_stall, now - self.last_news)
            self.last_news = now
        return is_news

    def _land(self, run: Run) -> None:
        """Links join only states with a footing. One cell of air holds both a leap and a fall to doom."""
        session, spot, heading = self.session, run.spot, run.move[0].x
        key: Key = run.raw & ~session.facts.noise, spot
        if run.footing is not None and key != run.footing:
            self.escaped = (session.link(run.footing, key) and self._seeks_safety) or self.escaped
        run.footing, run.first.is_left = key, True
        if self._driver.is_halted():  # a whole dialogue is one leg
            return
        if run.foothold is not None and spot is not run.foothold.spot:
            session.atlas.note(run.foothold, spot, run.leg)
        if heading and not (self._driver.moved or run.move[0].jump) and run.leg[-1][1] >= WALL_TICKS:
            session.atlas.note_wall(spot, heading)
        run.stand(self._driver.center())

    def _leave(self, run: Run) -> None:
        """A win, a crash, the end of the game and a new player are all ways out of a state."""
        run.first.is_left, self.escaped = True, self._seeks_safety
        if run.footing is not None:
            self.session.make_safe(run.footing)


def _improve(cell: Cell, run: Run, merit: float) -> bool:
    """Keep the run's state if a known cell has a use for it, and return whether it is the best supplied."""
    spot, bits = cell.spot, cell.situation.facts
    if merit > cell.merit + BETTER:
        cell.best, cell.merit = run.branch(spot, bits), merit
        if cell.tries > 0:
            cell.tries = 0
            cell.situation.turns.add(cell)
        return True
    if run.depth <= cell.soonest.depth - SOONER:
        cell.soonest = run.branch(spot, bits)
        cell.best = cell.soonest if merit >= cell.merit else cell.best
    elif cell.tries >= cell.spare_at + SPARE_EVERY:
        cell.spare, cell.spare_at = run.branch(spot, bits), cell.tries
    return False


def _block_of(spot: Spot) -> int:
    return spot.column // BLOCK * 100_003 + spot.row // BLOCK
