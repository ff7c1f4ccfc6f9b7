"""Importing the libraries that only some users need."""

import importlib
from typing import Any

_EXTRAS = {"numpy": "arrays", "pandas": "data", "pyarrow": "data"}


def need(module: str, purpose: str) -> Any:
    """Return a module, or raise an `ImportError` that gives the command to install it."""
    library = module.partition(".")[0]
    try:
        return importlib.import_module(module)
    except ImportError as error:
        command = f"pip install 'ecs-platforms[{_EXTRAS[library]}]'"
        raise ImportError(f"{purpose} needs {library}: {command}", name=library) from error
