"""Turning errors and warnings into one line each."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import click


class Refusal(click.ClickException):
    exit_code = 2


@contextmanager
def reporting(*kinds: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kinds as error:
        raise Refusal(str(error)) from None


@contextmanager
def drawing() -> Iterator[None]:
    """Load the display, and report what it refuses."""
    with reporting(ImportError, RuntimeError):  # over plain pygame, the import raises `DisplayError` itself
        from ..display import DisplayError

    with reporting(DisplayError, OSError, ValueError):
        yield


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Leave out the line of our source that Python would quote."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: click.echo(f"Warning: {message}", err=True)
        yield
