"""Handing runs to workers, and finding out which run killed one."""

import itertools
import multiprocessing
import os
import pickle
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import Any

from ._tables import Row

Jobs = dict[int, Callable[[], Row]]
Outcomes = Generator[tuple[int, Row], None, None]

_DIED = "WorkerDied: the process that ran this ended abruptly"
_MOST_IN_FLIGHT = 512


def run_locally(jobs: Jobs, workers: int | None) -> Outcomes:
    """Each worker is a pool of its own, so that a death has one suspect and spoils no other run."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    waiting, retried = deque(jobs), set[int]()
    pools = [new_pool() for _ in range(min(workers or cores, len(jobs)))]
    idle = list(range(len(pools)))
    running: dict[Future[Row], tuple[int, int]] = {}
    try:
        _check_reach(pools, next(iter(jobs.values()), None))
        while waiting or running:
            while waiting and idle:
                lane, index = idle.pop(), waiting.popleft()
                running[_submit(pools[lane], partial(_load_and_run, pickle.dumps(jobs[index])))] = lane, index
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                lane, index = running.pop(future)
                idle.append(lane)
                if not _died(future):
                    yield index, future.result()
                    continue
                pools[lane].shutdown()
                pools[lane] = new_pool()
                if index in retried:
                    yield index, {"error": _DIED}
                else:  # something else may have killed it
                    retried.add(index)
                    waiting.appendleft(index)
    finally:
        for lane, pool in enumerate(pools):
            pool.shutdown(kill_workers=lane not in idle)


def run_on(executor: Executor, jobs: Jobs) -> Outcomes:
    """A death may fail several runs, so each of those runs again alone."""
    waiting, suspects = iter(jobs), []
    running: dict[Future[Row], int] = {}
    try:
        while True:
            for index in itertools.islice(waiting, _MOST_IN_FLIGHT - len(running)):
                running[_submit(executor, jobs[index])] = index
            if not running:
                break
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                index = running.pop(future)
                if _died(future):
                    suspects.append(index)
                else:
                    yield index, future.result()
    finally:
        for future in running:
            future.cancel()
    if suspects and isinstance(executor, ProcessPoolExecutor):
        warnings.warn("a worker died and broke the given pool, so a new one finishes the batch", stacklevel=3)
        yield from run_locally({index: jobs[index] for index in suspects}, None)
        return
    for index in suspects:
        future = _submit(executor, jobs[index])
        yield index, {"error": _DIED} if _died(future) else future.result()


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise ImportError("a scheduler needs Dask: pip install 'ecs-platforms[cluster]'") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConnectionError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            warnings.warn(f"the scheduler at {address} has no workers yet: waiting", stacklevel=3)
        yield client.get_executor(pure=False)


def _submit(executor: Executor, job: Callable[[], Row]) -> Future[Row]:
    try:
        return executor.submit(job)
    except BrokenProcessPool as error:
        failed: Future[Row] = Future()
        failed.set_exception(error)
        return failed


def _died(future: Future[Row]) -> bool:
    wait([future])
    if future.cancelled():
        raise ConnectionError("the executor cancelled a run: it was shut down, or its scheduler is gone")
    error = future.exception()
    return isinstance(error, BrokenProcessPool) or type(error).__name__ == "KilledWorker"


def new_pool() -> Any:
    import loky  # slow to import

    # Python's own way to start a worker: it tells the worker of its parent, and suits a frozen program.
    return loky.ProcessPoolExecutor(
        1, context=multiprocessing.get_context("spawn"), initializer=_start_worker
    )


def _load_and_run(job: bytes) -> Row:
    """Jobs come as plain pickles, since loky would send a copy of a script's globals with each one."""
    row: Row = pickle.loads(job)()
    return row


def _load(job: bytes) -> None:
    pickle.loads(job)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the caller's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _check_reach(pools: list[Executor], job: Callable[[], Row] | None) -> None:
    """Refuse a function that workers cannot import, rather than blame each run for it."""
    try:
        pickled = pickle.dumps(job)
        for future in [pool.submit(_load, pickled) for pool in pools]:
            future.result()
    except Exception as error:  # loading it runs its module, which may raise anything
        raise TypeError(
            "worker processes cannot load the function: define it at the top of a module, and call "
            f"run_batch under `if __name__ == '__main__':`, or pass workers=0 ({error})"
        ) from None
