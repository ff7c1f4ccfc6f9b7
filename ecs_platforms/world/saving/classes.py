"""What a save says about a class, and fitting that to the class as it is now."""

import ast
import dataclasses
import enum
import inspect
import warnings
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from ..._engine.state.contents import Factory
from ..._engine.state.forms import UNSET, Form, Schema, form_of
from ..._engine.state.rows import SavedClass, as_item
from ..._engine.state.thawing import default_of
from .names import Directory, Unfit

Entry = dict[str, Any]
Items = list[Any]


def entry_of(schema: Schema) -> Entry:
    form = schema.form
    entry: Entry = {"class": form.name, "names": schema.names}
    if not form.sealed and (others := [name for name in schema.names if name not in form.fields]):
        entry["attributes"] = others
    if lacks := [name for name in _expected(form) if name not in schema.names]:
        entry["lacks"] = lacks
    return entry


def saved_class(entries: list[Entry], directory: Directory, number: int) -> SavedClass:
    entry = entries[number]
    form = form_of(directory.find(entry))
    if not form.storable:
        raise Unfit(f"it holds a {form.kind.__name__}, and that class is not plain data")
    saved: list[str] = list(entry["names"])
    _check_names(form, saved, entry)
    gained = _gained(form, entry)
    places = {name: place for place, name in enumerate(saved) if name not in form.ignored}
    names = sorted([*places, *gained], key=lambda name: name not in form.slots)
    fit = _elements_fitter(form, lambda number: directory.find(entries[number]))
    if names == saved and fit is None:
        return SavedClass(form.schema(names), None)

    def adapt(items: Items) -> Items:
        attributes = [as_item(gained[name]()) if name in gained else items[places[name]] for name in names]
        elements = items[len(saved) :]
        return attributes + (elements if fit is None else fit(elements))

    return SavedClass(form.schema(names), adapt)


def _check_names(form: Form, saved: list[str], entry: Entry) -> None:
    for name in saved:
        was_field = bool(form.fields) and name not in entry.get("attributes", ())
        known = name in form.fields or name in form.slots or name in form.ignored
        if not known and (was_field or not form.has_dict):
            raise Unfit(f"its {form.kind.__name__} has a field {name:.80}, which the class lacks")
    if len(set(saved)) < len(saved) or (form.sealed and entry.get("lacks")):
        raise ValueError(f"a field of {form.kind.__name__} has no value, or two")


def _gained(form: Form, entry: Entry) -> dict[str, Callable[[], Any]]:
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
                raise Unfit(f"its {kind.__name__} lacks the field {name}, which has no default")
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
                raise Unfit(problem)
    return makers


def _attribute_of(sample: Callable[[], Any], name: str) -> Any:
    return getattr(sample(), name)


def _sample_of(kind: Any) -> Callable[[], Any] | None:
    """A constructor that takes nothing gives every instance the same start, as a field's default does."""
    own = (
        inspect.isfunction(kind.__init__)
        and not dataclasses.is_dataclass(kind)
        and "." not in form_of(kind).name
    )
    return kind if own and len(inspect.signature(kind.__init__).parameters) == 1 else None


def _expected(form: Form) -> list[str]:
    assigned = () if "." in form.name or form.base is enum.Enum else _assigned(form.kind) or ()
    return [
        name for name in dict.fromkeys([*form.fields, *form.slots, *assigned]) if name not in form.ignored
    ]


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
            raise Unfit(f"it holds {kind.__name__}.{name:.80}, which the class lacks")
    return names


def _named_tuple(kind: Any, elements: Items) -> Items:
    missing = kind._fields[len(elements) :]
    if len(elements) > len(kind._fields) or not set(missing) <= kind._field_defaults.keys():
        raise Unfit(f"its {kind.__name__} has {len(elements)} fields, which does not fit the class")
    return elements + [as_item(kind._field_defaults[name]) for name in missing]
