"""What the classes of Python and of NumPy keep in C: how it is read as a list of elements, and put back."""

import ast
import builtins
import copy
import ctypes
import dataclasses
import enum
import gc
import importlib
import json
import math
import random
import struct
import types
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import partial
from pathlib import PurePath
from typing import Any, Final, final

from mypy_extensions import mypyc_attr

Elements = list[Any]


class Unstorable(Exception):
    """A value that is not plain data. `field` is the innermost one that holds it, once that is known."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.problem = problem
        self.field = ""


@final
class Contents:
    """Without `fill` the elements never change, and `make` is given them. With it, `make` gives a blank."""

    def __init__(
        self,
        read: Callable[[Any], Elements],
        make: Callable[[Any, Elements], Any],
        fill: Callable[[Any, Elements], object] | None = None,
        *,
        fits: Callable[[Any, Elements], bool] | None = None,
        closed: bool = False,
    ) -> None:
        self.read: Final = read
        self.make: Final = make
        self.fill: Final = fill
        self.fits: Final = fits  # whether an object can take these elements, if not every one can
        self.closed: Final = closed  # its attributes are no state


def _sequence(base: Any, extend: Any) -> Contents:
    def fill(value: Any, elements: Elements) -> None:
        base.clear(value)
        extend(value, elements)

    return Contents(lambda value: list(base.__iter__(value)), lambda kind, _: base.__new__(kind), fill)


def _frozen_sequence(base: Any) -> Contents:
    return Contents(lambda value: list(base.__iter__(value)), base.__new__)


def _wrapper(base: Any) -> Contents:
    """For a subclass of a number, a string or bytes."""

    def read(value: Any) -> Elements:
        return list(base.__getnewargs__(value))

    return Contents(read, lambda kind, elements: base.__new__(kind, *elements))


def _leaf(read: Callable[[Any], Elements]) -> Contents:
    return Contents(read, lambda kind, elements: kind(*elements), closed=True)


def _pairs(base: Any, value: Any) -> Elements:
    elements = []
    for key, item in base.items(value):
        elements.append(key)
        elements.append(item)
    return elements


def _fill_pairs(base: Any, value: Any, elements: Elements) -> None:
    base.clear(value)
    for index in range(0, len(elements), 2):
        base.__setitem__(value, elements[index], elements[index + 1])


def _mapping(base: Any) -> Contents:
    return Contents(partial(_pairs, base), lambda kind, _: base.__new__(kind), partial(_fill_pairs, base))


def _fill_deque(value: Any, elements: Elements) -> None:
    deque.__init__(value, elements[1:], elements[0])


# A defaultdict's factory

_BEING_JUDGED: Final[list[type]] = []


@final
class Factory:
    """Stands for it among the elements."""

    def __init__(self, call: Any) -> None:
        self.call: Final = call


@final
class Fresh:
    """The factory of a copied defaultdict whose own was a small function: it makes what that made."""

    def __init__(self, sample: Any) -> None:
        self.sample: Final = sample

    def __call__(self) -> Any:
        return copy.deepcopy(self.sample)

    def __reduce__(self) -> tuple[Any, ...]:
        return Fresh, (self.sample,)


def _read_factory(factory: Any) -> Elements:
    call = factory.call
    if isinstance(call, type):
        return ["class", call.__name__]
    if isinstance(call, Fresh) or (isinstance(call, partial) and _is_data_class(call.func)):
        return ["makes", call()]
    try:
        return ["makes", _made_alone(call)]
    except Exception:
        return ["code"]


def _made_alone(function: Any) -> Any:
    """Return what a function such as `lambda: [0, 0]` makes. Raise if it needs or changes any state.

    A copy of it is called, which can reach only constants and the constructors of plain data.
    """
    values = [_constant(cell.cell_contents) for cell in function.__closure__ or ()]
    defaults = tuple([_constant(value) for value in function.__defaults__ or ()])
    cells, scope = tuple([types.CellType(value) for value in values]), Constants(function.__globals__)
    made = types.FunctionType(function.__code__, scope, None, defaults, cells)()
    if len(scope) > 1 or [cell.cell_contents for cell in cells] != values:
        raise Unstorable("counts its calls")
    return made


@mypyc_attr(native_class=False)
class Constants(dict[str, Any]):
    """Stands in for a module's names."""

    def __init__(self, names: Any) -> None:
        super().__init__(__builtins__={})
        vars(self)["_scope_"] = names

    def __missing__(self, name: str) -> Any:
        try:
            return _constant(self._scope_[name])
        except KeyError:
            return _constant(getattr(builtins, name))

    def __getattr__(self, name: str) -> Any:
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        raise Unstorable("writes to a module")


def _constant(value: Any) -> Any:
    if isinstance(value, types.ModuleType):  # as in `math.inf`
        return Constants(vars(value))
    if value is None or isinstance(value, (int, float, str, bytes, enum.Enum, enum.EnumType, Constants)):
        return value
    if not _is_data_class(value.func if isinstance(value, partial) else value):
        raise Unstorable("is no constant")
    return partial(value)  # only its constructor is within reach


def _is_data_class(kind: Any) -> bool:
    if not isinstance(kind, type) or issubclass(kind, random.Random):
        return False
    if not dataclasses.is_dataclass(kind):
        return issubclass(kind, (*BASES, *LEAVES))
    if kind in _BEING_JUDGED:  # one of its own fields' factories names it
        return True
    _BEING_JUDGED.append(kind)
    try:  # such a factory may count, or draw random numbers
        factories = [one.default_factory for one in dataclasses.fields(kind)]
        return all(one is dataclasses.MISSING or _read_factory(Factory(one)) != ["code"] for one in factories)
    finally:
        _BEING_JUDGED.remove(kind)


def _make_factory(kind: Any, elements: Elements) -> Factory:
    return Factory(Fresh(elements[1]) if elements[0] == "makes" else elements[1])


def _read_defaultdict(value: Any) -> Elements:
    return [None if value.default_factory is None else Factory(value.default_factory), *_pairs(dict, value)]


def _fill_defaultdict(value: Any, elements: Elements) -> None:
    value.default_factory = None if elements[0] is None else elements[0].call
    _fill_pairs(dict, value, elements[1:])


# Enumerations go by name, so that members may be added and reordered.


def _read_member(member: Any) -> Elements:
    if not isinstance(member, enum.Flag):
        return [member.name]
    flags: Any = member
    stray = flags.value & ~sum([one.value for one in flags])
    return [*sorted([one.name for one in flags]), *([stray] if stray else [])]


def _make_member(kind: Any, elements: Elements) -> Any:
    if not issubclass(kind, enum.Flag):
        return kind[elements[0]]
    bits = 0
    for element in elements:
        bits |= kind[element].value if isinstance(element, str) else element
    return kind(bits)


# Python's generator

TWISTER: Final[Any] = struct.Struct("<625I")  # its place, and then its words
BASE_RANDOM: Final[Any] = random.Random.__mro__[1]
VIEW_AT: Final[Any] = (ctypes.c_char * TWISTER.size).from_address
HEADER: Final[int] = object.__basicsize__


def _ask_words(generator: Any) -> Elements:
    words = BASE_RANDOM.getstate(generator)
    return [TWISTER.pack(words[-1], *words[:-1])]


def _peek_words(generator: Any) -> Elements:
    """The same bytes, straight from memory. Asking for them would be a third of a small world's snapshot."""
    return [VIEW_AT(id(generator) + HEADER).raw]


def _fill_words(generator: Any, elements: Elements) -> None:
    words = TWISTER.unpack(elements[0])
    BASE_RANDOM.setstate(generator, words[1:] + words[:1])


def _twister() -> Contents:
    probe = random.Random(1)
    read = _peek_words if _peek_words(probe) == _ask_words(probe) else _ask_words
    return Contents(read, lambda kind, _: BASE_RANDOM.__new__(kind), _fill_words)


# NumPy, which is imported only where there is a value of its own to make

_DTYPES: Final[dict[Any, str]] = {}


def _numpy() -> Any:
    return importlib.import_module("numpy")


def _array_layout(array: Any) -> Elements:
    dtype = array.dtype
    if dtype not in _DTYPES:
        if dtype.hasobject and dtype.kind != "O":  # it would come back as plain objects
            raise Unstorable(f"holds an array of {dtype}")
        _DTYPES[dtype] = repr(_numpy().lib.format.dtype_to_descr(dtype))
    return [_DTYPES[dtype], repr(array.shape)]


def _read_array(array: Any) -> Elements:
    return _array_layout(array) + (list(array.flat) if array.dtype.hasobject else [array.tobytes()])


def _blank_array(kind: Any, elements: Elements) -> Any:
    numpy = _numpy()
    dtype = numpy.lib.format.descr_to_dtype(ast.literal_eval(elements[0]))
    shape = ast.literal_eval(elements[1])
    if dtype.hasobject and math.prod(shape) != len(elements) - 2:
        raise ValueError(f"an array of shape {shape} has {len(elements) - 2} objects")
    return numpy.zeros(shape, dtype)


def _fill_array(array: Any, elements: Elements) -> None:
    if array.dtype.hasobject:
        for place, element in zip(_numpy().ndindex(array.shape), elements[2:], strict=True):
            array[place] = element
    elif len(elements[2]) > 0:
        array[...] = _numpy().frombuffer(elements[2], array.dtype).reshape(array.shape)


def _array_fits(array: Any, elements: Elements) -> bool:
    return bool(array.flags.writeable) and _array_layout(array) == elements[:2]


def _make_scalar(kind: Any, elements: Elements) -> Any:
    array = _blank_array(kind, elements)
    _fill_array(array, elements)
    return array[()]


def _as_json(state: Any) -> str:
    return json.dumps(state, default=lambda array: array.tolist())


def _seeds_of(bits: Any) -> str:
    """These decide what its `spawn` gives."""
    return _as_json(None if bits.seed_seq is None else bits.seed_seq.state)


def _blank_bits(kind: Any, elements: Elements) -> Any:
    seeds = json.loads(elements[0])
    return kind(0 if seeds is None else _numpy().random.SeedSequence(**seeds))


def _fill_bits(bits: Any, elements: Elements) -> None:
    bits.state = json.loads(elements[1])


def _blank_random_state(kind: Any, elements: Elements) -> Any:
    name = json.loads(elements[0])["bit_generator"]
    return kind(getattr(_numpy().random, BIT_GENERATORS[BIT_GENERATORS.index(name)])(0))


BIT_GENERATORS: Final[list[str]] = ["MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64"]
BITS: Final = Contents(
    lambda bits: [_seeds_of(bits), _as_json(bits.state)],
    _blank_bits,
    _fill_bits,
    fits=lambda bits, elements: _seeds_of(bits) == elements[0],
)
NUMPY: Final[dict[str, Contents]] = {
    "ndarray": Contents(_read_array, _blank_array, _fill_array, fits=_array_fits),
    "generic": Contents(_read_array, _make_scalar, closed=True),
    "Generator": _leaf(lambda generator: [generator.bit_generator]),
    "RandomState": Contents(
        lambda generator: [_as_json(generator.get_state(legacy=False))],
        _blank_random_state,
        lambda generator, elements: generator.set_state(json.loads(elements[0])),
    ),
    **dict.fromkeys(BIT_GENERATORS, BITS),
}

# These hold for subclasses too.
BASES: Final[dict[Any, Contents]] = {
    list: _sequence(list, list.extend),
    set: _sequence(set, set.update),
    tuple: _frozen_sequence(tuple),
    frozenset: _frozen_sequence(frozenset),
    deque: Contents(
        lambda value: [value.maxlen, *deque.__iter__(value)], lambda kind, _: deque.__new__(kind), _fill_deque
    ),
    dict: _mapping(dict),
    OrderedDict: _mapping(OrderedDict),
    defaultdict: Contents(_read_defaultdict, lambda kind, _: defaultdict.__new__(kind), _fill_defaultdict),
    bytearray: Contents(
        lambda value: [bytes(value)],
        lambda kind, _: bytearray.__new__(kind),
        lambda value, elements: bytearray.__init__(value, elements[0]),
    ),
    random.Random: _twister(),
    **{base: _wrapper(base) for base in (bytes, str, int, float)},
}
LEAVES: Final[dict[Any, Contents]] = {
    complex: _leaf(lambda value: [value.real, value.imag]),
    Fraction: _leaf(lambda value: [value.numerator, value.denominator]),
    Decimal: _leaf(lambda value: [str(value)]),
    range: _leaf(lambda value: [value.start, value.stop, value.step]),
    PurePath: _leaf(lambda value: [value.as_posix()]),
    types.MappingProxyType: _leaf(gc.get_referents),  # the mapping that it is a view of
    enum.Enum: Contents(_read_member, _make_member, closed=True),
    Factory: Contents(_read_factory, _make_factory, closed=True),
}
