"""The one error that reading a level raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class LevelError(ValueError):
    """A level cannot be used. The message gives the file, the place in it and the cause."""


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put `place` before the message of any failure inside, so that nested places read as a path."""
    try:
        yield
    except KeyError as error:
        raise LevelError(f"{place}: {error} is missing") from None
    except OSError as error:
        raise LevelError(f"{place}: {error.strerror or error}") from None
    except RecursionError:
        raise LevelError(f"{place}: nested too deeply") from None
    except (ValueError, ArithmeticError) as error:
        raise LevelError(f"{place}: {error}") from None
    except (TypeError, AttributeError, IndexError) as error:
        raise LevelError(f"{place}: a value has the wrong type or shape ({error})") from error
