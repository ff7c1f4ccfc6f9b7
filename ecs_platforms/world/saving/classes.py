"""What a save calls a class and says about it, and fitting that to the class as it is now.

A file can name only our classes, plain ones of libraries, and those that the caller lists.
"""

import ast
import dataclasses
import enum
import importlib
import inspect
import typing
import warnings
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any

from ..._engine.state.contents import NUMPY, Factory
from ..._engine.state.forms import PYGAME, PYTHON, UNSET, Form, Schema, form_of
from ..._engine.state.rows import SavedClass, as_item
from ..._engine.state.thawing import default_of
from .._schedule import CATALOG

ClassEntry = dict[str, Any]  # what a save says about a class
Items = list[Any]


class ClassMismatch(ValueError):
    """The file is sound, but does not fit the classes that were given."""


def name_of(kind: type) -> str:
    return form_of(kind).name


def full_name(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


# Later ones win, so a path is of a class that can be made.
_KNOWN = {name_of(kind): kind for kind in (*PYTHON, *CATALOG.classes)}


class ClassRegistry:
    """The classes that a caller lists, and those that their annotations name."""

    def __init__(self, classes: Iterable[type]) -> None:
        if isinstance(classes, type):
            raise TypeError(f"components must be a list of classes: write components=[{classes.__name__}]")
        self._classes: dict[str, list[Any]] = {}
        given = list(classes)
        for kind in given:
            if not isinstance(kind, type):
                raise TypeError(f"components must be a list of classes, got {kind!r}")
            self._add(kind)
        for kind in given:  # grows as it goes
            given += [one for one in _mentioned(kind) if self._add(one)]

    def _add(self, kind: type) -> bool:
        known = self._classes.setdefault(name_of(kind), [])
        new = kind not in known
        known += [kind] * new
        return new

    def find(self, entry: ClassEntry, or_base: bool = False) -> Any:
        """Return the class that a file names. "from" tells apart those that share a name."""
        name, origin = entry["class"], entry.get("from")
        if "." in name:
            return _KNOWN.get(name) or _of_library(*name.split(".", 1))
        found = self._classes.get(name, [])
        if or_base and not found:  # what a component is filed under need not be listed
            bases = (base for kinds in self._classes.values() for kind in kinds for base in kind.__mro__)
            found = [base for base in bases if name_of(base) == name]
        if origin is not None:
            moved = [kind for kind in found if kind.__qualname__ == origin.partition(":")[2]]
            found = [kind for kind in found if full_name(kind) == origin] or moved
        if not found:
            raise ClassMismatch(f"it holds a {origin or name!s:.80}: pass that class in components=[...]")
        return found[0]


def _of_library(library: str, name: str) -> Any:
    if name not in (NUMPY if library == "numpy" else PYGAME if library == "pygame" else {}):
        raise ClassMismatch(f"it holds a {f'{library}.{name}':.80}: pass that class in components=[...]")
    module = "numpy.random" if library == "numpy" and name[0].isupper() else library
    try:
        return getattr(importlib.import_module(module), name)
    except ImportError:
        raise ClassMismatch("it holds NumPy values: pip install numpy") from None


def _mentioned(kind: type) -> list[type]:
    """Return the classes of plain data that the annotations of a class and of its constructor name."""
    hints: list[Any] = []
    for annotated in (kind, kind.__init__):  # type: ignore[misc]
        try:
            hints += typing.get_type_hints(annotated).values()
        except (NameError, TypeError):
            continue
    for hint in hints:  # grows as it goes
        hints += typing.get_args(hint)
    forms = [form_of(one) for one in hints if isinstance(one, type)]
    return [form.kind for form in forms if form.storable and "." not in form.name]


def entry_of(schema: Schema) -> ClassEntry:
    form = schema.form
    entry: ClassEntry = {"class": form.name, "names": schema.names}
    if not form.sealed and (others := [name for name in schema.names if name not in form.fields]):
        entry["attributes"] = others
    if lacks := [name for name in _expected(form) if name not in schema.names]:
        entry["lacks"] = lacks
    return entry


def saved_class(entries: list[ClassEntry], registry: ClassRegistry, number: int) -> SavedClass:
    entry = entries[number]
    form = form_of(registry.find(entry))
    if not form.storable:
        raise ClassMismatch(f"it holds a {form.kind.__name__}, and that class is not plain data")
    saved: list[str] = list(entry["names"])
    _check_names(form, saved, entry)
    gained = _gained(form, entry)
    places = {name: place for place, name in enumerate(saved) if name not in form.ignored}
    names = sorted([*places, *gained], key=lambda name: name not in form.slots)
    fit = _elements_fitter(form, lambda number: registry.find(entries[number]))
    if names == saved and fit is None:
        return SavedClass(form.schema(names), None)

    def adapt(items: Items) -> Items:
        attributes = [as_item(gained[name]()) if name in gained else items[places[name]] for name in names]
        elements = items[len(saved) :]
        return attributes + (elements if fit is None else fit(elements))

    return SavedClass(form.schema(names), adapt)


def _check_names(form: Form, saved: list[str], entry: ClassEntry) -> None:
    for name in saved:
        was_field = bool(form.fields) and name not in entry.get("attributes", ())
        known = name in form.fields or name in form.slots or name in form.ignored
        if not known and (was_field or not form.has_dict):
            raise ClassMismatch(f"its {form.kind.__name__} has a field {name:.80}, which the class lacks")
    if len(set(saved)) < len(saved) or (form.sealed and entry.get("lacks")):
        raise ValueError(f"a field of {form.kind.__name__} has no value, or two")


def _gained(form: Form, entry: ClassEntry) -> dict[str, Callable[[], Any]]:
    """Return what makes a value for each attribute that the class has gained since."""
    kind, known = form.kind, {*entry["names"], *entry.get("lacks", ())}
    makers: dict[str, Callable[[], Any]] = {}
    fields = {one.name: one for one in dataclasses.fields(kind)} if form.fields else {}
    sample = _sample_of(kind)
    unread = sample is not None and _assigned(kind) is None  # its source is not to be had
    for name in [*_expected(form), *(getattr(sample(), "__dict__", ()) if sample and unread else ())]:
        if name in known or name in form.ignored:
            continue
        if name in fields:
            if default_of(fields[name], UNSET) is UNSET:
                raise ClassMismatch(f"its {kind.__name__} lacks the field {name}, which has no default")
            makers[name] = partial(default_of, fields[name], None)
        elif name in form.slots or not hasattr(kind, name):
            problem = (
                f"its {kind.__name__} lacks the attribute {name}. Give the class a default: {name} = ..."
            )
            if sample is not None and hasattr(sample(), name):
                makers[name] = partial(_attribute_of, sample, name)
            elif entry.get("migrated"):  # such a file does not say whether the object had it
                warnings.warn(f"a save is opened, but {problem}", RuntimeWarning, stacklevel=2)
            elif sample is None:
                raise ClassMismatch(problem)
    return makers


def _attribute_of(sample: Callable[[], Any], name: str) -> Any:
    return getattr(sample(), name)


def _sample_of(kind: Any) -> Callable[[], Any] | None:
    """A constructor that takes nothing gives every instance the same start, as a field's default does."""
    own = inspect.isfunction(kind.__init__) and not (dataclasses.is_dataclass(kind) or "." in name_of(kind))
    return kind if own and len(inspect.signature(kind.__init__).parameters) == 1 else None


def _expected(form: Form) -> list[str]:
    assigned = () if "." in form.name or form.base is enum.Enum else _assigned(form.kind) or ()
    names = dict.fromkeys([*form.fields, *form.slots, *assigned])
    return [name for name in names if name not in form.ignored]


@lru_cache(maxsize=1024)
def _assigned(kind: type) -> tuple[str, ...] | None:
    """Return the attributes that a class's constructor sets, with the methods that it calls, or None."""
    names: list[str] = []
    methods = ["__post_init__", "__init__"]
    for method in methods:  # grows as it goes
        for base in kind.__mro__:
            function = vars(base).get(method)
            if not inspect.isfunction(function):
                continue
            try:
                tree = ast.parse(f"if True:\n{inspect.getsource(function)}")
            except (OSError, SyntaxError):
                if method == "__init__" and not dataclasses.is_dataclass(base):
                    return None
                continue
            for node in ast.walk(tree):
                if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "self":
                    private = node.attr.startswith("__") and not node.attr.endswith("__")
                    name = f"_{base.__name__.lstrip('_')}{node.attr}" if private else node.attr
                    found = names if isinstance(node.ctx, ast.Store) else methods
                    found += [name] * (name not in found)
    return tuple(names)


def _elements_fitter(form: Form, kind_of: Callable[[int], type]) -> Callable[[Items], Items] | None:
    if form.base is enum.Enum:
        return partial(_members, form.kind)
    if form.base is tuple and hasattr(form.kind, "_fields"):
        return partial(_named_tuple, form.kind)
    if form.kind is Factory:
        return lambda elements: elements if elements[0] == "makes" else ["class", kind_of(elements[1])]
    return None


def _members(kind: Any, names: Items) -> Items:
    for name in names:
        if isinstance(name, str) and name not in kind.__members__:
            raise ClassMismatch(f"it holds {kind.__name__}.{name:.80}, which the class lacks")
    return names


def _named_tuple(kind: Any, elements: Items) -> Items:
    missing = kind._fields[len(elements) :]
    if len(elements) > len(kind._fields) or not set(missing) <= kind._field_defaults.keys():
        raise ClassMismatch(f"its {kind.__name__} has {len(elements)} fields, which does not fit the class")
    return elements + [as_item(kind._field_defaults[name]) for name in missing]
