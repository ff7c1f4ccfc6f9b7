"""Running independent jobs on worker processes, and finding out which job killed one."""

import itertools
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")
Jobs = Mapping[int, Callable[[], T]]
Outcomes = Generator[tuple[int, T | None], None, None]

_MOST_IN_FLIGHT = 512


def run_jobs(jobs: Jobs[T], executor: Executor | None, workers: int | None) -> Outcomes[T]:
    """Yield each job's key and result as it finishes. The result is None if the job kills its worker.

    Jobs go to `executor`, or else to `workers` local processes: by default one a core, and with 0 this
    process. What a job raises is raised here. Closing the generator stops the rest.
    """
    if executor is not None:
        return _run_on(executor, jobs)
    if workers == 0:
        return ((index, job()) for index, job in jobs.items())
    return _run_locally(jobs, workers)


def _run_locally(jobs: Jobs[T], workers: int | None) -> Outcomes[T]:
    """Each worker is a pool of its own, so that a death has one suspect and spoils no other run."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    waiting, retried = deque(jobs), set[int]()
    threads = set(threading.enumerate())
    pools = [_new_pool() for _ in range(min(workers or cores, len(jobs)))]
    idle = list(range(len(pools)))
    running: dict[Future[T], tuple[int, int]] = {}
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
                pools[lane] = _new_pool()
                if index in retried:
                    yield index, None
                else:  # something else may have killed it
                    retried.add(index)
                    waiting.appendleft(index)
    finally:
        for lane, pool in enumerate(pools):
            pool.shutdown(kill_workers=lane not in idle)
        # loky does not wait for these. One that the program's end cuts off warns of a leaked semaphore.
        for thread in set(threading.enumerate()) - threads:
            if thread.name == "QueueFeederThread" and thread.is_alive():
                thread.join(1)


def _run_on(executor: Executor, jobs: Jobs[T]) -> Outcomes[T]:
    """A death may fail several runs, so each of those runs again alone."""
    waiting, suspects = iter(jobs), []
    running: dict[Future[T], int] = {}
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
        yield from _run_locally({index: jobs[index] for index in suspects}, None)
        return
    for index in suspects:
        future = _submit(executor, jobs[index])
        yield index, None if _died(future) else future.result()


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


def _submit(executor: Executor, job: Callable[[], T]) -> Future[T]:
    try:
        return executor.submit(job)
    except BrokenProcessPool as error:
        failed: Future[T] = Future()
        failed.set_exception(error)
        return failed


def _died(future: Future[T]) -> bool:
    wait([future])
    if future.cancelled():
        raise ConnectionError("the executor cancelled a run: it was shut down, or its scheduler is gone")
    dask = sys.modules.get("distributed")  # it is slow to import, and whoever uses it has done so
    return isinstance(future.exception(), (BrokenProcessPool, dask.KilledWorker if dask else ()))


def _new_pool() -> Any:
    import loky  # slow to import

    # Python's own way to start a worker: it tells the worker of its parent, and suits a frozen program.
    return loky.ProcessPoolExecutor(
        1, context=multiprocessing.get_context("spawn"), initializer=_start_worker
    )


def _load_and_run(job: bytes) -> Any:
    """Jobs come as plain pickles, since loky would send a copy of a script's globals with each one."""
    return pickle.loads(job)()


def _load(job: bytes) -> None:
    pickle.loads(job)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the caller's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _check_reach(pools: list[Executor], job: Callable[[], T] | None) -> None:
    """Refuse a function that workers cannot import, rather than blame each run for it."""
    try:
        pickled = pickle.dumps(job)
        for future in [pool.submit(_load, pickled) for pool in pools]:
            future.result()
    except Exception as error:  # loading it runs its module, which may raise anything
        raise TypeError(
            "worker processes cannot load the function: define it at the top of a module, and start "
            f"them under `if __name__ == '__main__':`, or pass workers=0 ({error})"
        ) from None
