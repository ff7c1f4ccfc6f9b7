"""The pool now stands in `ecs_platforms._workers`."""

from .._workers import dask_executor, new_pool

__all__ = ["dask_executor", "new_pool"]
