"""The public surface as text. `PYTHONPATH=. python tests/support/surface.py` records it in public_api.txt.

Signatures are read from the source, which both builds ship, because compiled code does not tell its own.
"""

import ast
import copy
import functools
import importlib
import importlib.util
from pathlib import Path

import click

import ecs_platforms
from ecs_platforms.cli import main

RECORD = Path(__file__).parents[1] / "public_api.txt"
PARTS = (
    "steering",
    "systems",
    "levels",
    "display",
    "headless",
    "headless.gym",
    "headless.pettingzoo",
    "testing",
)
MODULES = ["ecs_platforms", *(f"ecs_platforms.{part}" for part in (*PARTS, "testing.strategies", "demos"))]
# Users are handed these, and never make them, so only their members are promised.
HANDED_OUT = {
    "Frame": "ecs_platforms.display",
    "Level": "ecs_platforms.levels",
    "Plan": "ecs_platforms.testing.strategies",
    "Route": "ecs_platforms",
    "Scenery": "ecs_platforms.components.scenery",
}


def public_names():
    return [(module, name) for module in MODULES for name in sorted(importlib.import_module(module).__all__)]


def listing():
    lines = [line for module, name in public_names() for line in describe(module, name)]
    for name, module in HANDED_OUT.items():
        if (module, name) not in public_names():
            lines += describe(module, name)
    return [*lines, *describe_command("ecs-platforms", main)]


def source_file(module):
    """Return a module's file, or None if it is not one of ours."""
    top, *parts = module.split(".")
    for root in ecs_platforms.__path__ if top == "ecs_platforms" else ():
        stem = Path(root, *parts)
        for path in stem / "__init__.py", Path(f"{stem}.py"):
            if path.is_file():
                return path
    return None


@functools.cache
def source(module):
    """Return a module's package and its statements, or None if it is not one of ours."""
    if (path := source_file(module)) is None:
        return None
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    return package, ast.parse(path.read_bytes()).body


def definition(module, name):
    """Follow imports to the module and the statement that define a name."""
    package, body = source(module) or (None, [])
    for node in (inner for outer in body for inner in (outer.body if isinstance(outer, ast.If) else [outer])):
        if isinstance(node, ast.ImportFrom):
            origin = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                if (alias.asname or alias.name) == name and origin != module:
                    return definition(origin, alias.name)
        elif getattr(node, "name", None) == name or name in map(ast.unparse, targets(node)):
            return module, node
    return module, None


def targets(node):
    if isinstance(node, ast.Assign):
        return [part for target in node.targets for part in getattr(target, "elts", [target])]
    return [node.target] if isinstance(node, ast.AnnAssign) else []


def describe(module, name):
    home, node = definition(module, name)
    if isinstance(node, ast.FunctionDef):
        return [f"{module}.{name}{signature(home, node)}"]
    # A built-in system is only ever named, to place another.
    if not isinstance(node, ast.ClassDef) or module == "ecs_platforms.systems":
        return [f"{module}.{name}"]
    bases = [base for base in map(ast.unparse, node.bases) if is_promised(home, base)]
    head = " ".join([f"{module}.{name}({', '.join(bases)})", *marks(node)])
    lines = members(home, node)
    if name in HANDED_OUT:
        lines.pop("__init__", None)
    for constant in sorted(vars(getattr(importlib.import_module(home), name))):
        if constant.isupper() and is_public(constant):  # such as Tile.SOLID, which is set from outside
            lines.setdefault(constant, f"constant {constant}")
    return [f"class {head}", *(f"    {line}" for line in lines.values())]


def is_promised(module, base):
    return definition(module, base)[1] is None or base in {name for _, name in public_names()}


def members(module, cls):
    """Return a line for each public member, inherited or not. Fields keep their order: calls rely on it."""
    fields, others = {}, {}
    for base in cls.bases:
        home, parent = definition(module, ast.unparse(base))
        if isinstance(parent, ast.ClassDef):
            for name, line in members(home, parent).items():
                (fields if line.startswith("field ") else others)[name] = line
    for node in cls.body:
        for name in map(ast.unparse, targets(node)):
            default = f" = {ast.unparse(node.value)}" if node.value else ""
            fields[name] = "field *" if name == "_" else f"field {name}{default}"
        if isinstance(node, ast.FunctionDef):
            others[node.name] = " ".join([f"def {node.name}{signature(module, node)}", *marks(node)])
            if any(mark.endswith(("property", ".setter")) for mark in marks(node)):
                others[node.name] = f"attribute {node.name}" + " (read-only)" * ("@property" in marks(node))
            for target in (target for statement in ast.walk(node) for target in targets(statement)):
                if isinstance(target, ast.Attribute) and ast.unparse(target.value) == "self":
                    others.setdefault(target.attr, f"attribute {target.attr}")
    others = {name: others[name] for name in sorted(others) if name not in fields}
    return {name: line for name, line in (fields | others).items() if is_public(name)}


def is_public(name):
    if name in (
        "__slots__",
        "__post_init__",
        "__del__",
        "__repr__",
        "__reduce__",
        "__setattr__",
        "__copy__",
        "__deepcopy__",
    ):
        return False
    return name == "_" or not name.startswith("_") or name.endswith("__")


def marks(node):
    return [
        f"@{mark}"
        for mark in map(ast.unparse, node.decorator_list)
        if not mark.startswith(("final", "mypyc"))
    ]


def signature(module, function):
    for argument in ast.walk(function.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None  # types may widen
    arguments = copy.copy(function.args)
    arguments.defaults = [value_of(module, default) for default in arguments.defaults]
    arguments.kw_defaults = [value_of(module, default) for default in arguments.kw_defaults]
    if "st.composite" in map(ast.unparse, function.decorator_list):
        arguments.args = arguments.args[1:]  # Hypothesis passes `draw`
    return f"({ast.unparse(arguments)})"


def value_of(module, default):
    constant = definition(module, default.id)[1] if isinstance(default, ast.Name) else None
    return getattr(constant, "value", default)


def describe_command(name, command):
    yield f"command {name}"
    for parameter in command.params:
        kind = parameter.type
        words = [
            *parameter.opts,
            *parameter.secondary_opts,
            "|".join(kind.choices) if isinstance(kind, click.Choice) else kind.name,
            *(["required"] if parameter.required else []),
            *(["repeated"] if parameter.multiple or parameter.nargs == -1 else []),
        ]
        if type(parameter.default) in (int, float, str):
            words.append(f"= {parameter.default}")
        yield f"    {' '.join(words)}"
    for word, inner in sorted(getattr(command, "commands", {}).items()):
        yield from describe_command(f"{name} {word}", inner)


if __name__ == "__main__":
    RECORD.write_text("\n".join(listing()) + "\n", encoding="utf-8")
