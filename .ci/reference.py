"""A MkDocs hook: it makes a page of signatures, fields and defaults for each module in docs/reference.md.

They are read from the source. Compiled classes do not tell their own, and a field's meaning is the comment
beside it.
"""

import ast
import copy
import functools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

sys.path.append(str(Path(__file__).parent.parent / "tests" / "support"))
import surface

INDEX = "reference.md"
ROW = re.compile(r"^\| \[`(\w+)`\]\((.+?)\) \| (.*) \|$", re.MULTILINE)
WIDTH = 88  # of a signature, beyond which each argument gets a line


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for module, section in sections(files.get_file_from_path(INDEX).content_string):
        rows = {name: (guide, summary) for name, guide, summary in ROW.findall(section)}
        if module not in surface.MODULES or not rows:
            raise ValueError(f"{INDEX} has a section on {module}, but lists no public name of it")
        entries = [entry(module, name, *row) for name, row in rows.items()]
        handed_out = [name for name, home in surface.HANDED_OUT.items() if home not in surface.MODULES]
        if module == "ecs_platforms":
            entries += [entry(surface.HANDED_OUT[name], name, "", "") for name in handed_out]
        files.append(File.generated(config, page_of(module), content="\n".join([f"# {module}\n", *entries])))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """In the index, make each name lead to its signature."""
    if page.file.src_uri != INDEX:
        return markdown
    for module, section in sections(markdown):
        linked = ROW.sub(rf"| [`\1`]({page_of(module)}#\1) | \3 [Guide](\2) |", section)
        markdown = markdown.replace(section, linked)
    return markdown


def sections(index: str) -> list[tuple[str, str]]:
    return re.findall(r"^## `([\w.]+)`\n(.*?)(?=^## |\Z)", index, re.MULTILINE | re.DOTALL)


def page_of(module: str) -> str:
    return f"api-{module.removeprefix('ecs_platforms.').replace('.', '-')}.md"


def entry(module: str, name: str, guide: str, summary: str) -> str:
    home, node = surface.definition(module, name)
    if isinstance(node, ast.FunctionDef):
        parts = [signature(home, name, node), prose(node) or summary]
    elif isinstance(node, ast.ClassDef) and module != "ecs_platforms.systems":
        parts = list(class_parts(home, node))
    else:
        parts = [prose(node) if isinstance(node, ast.ClassDef) else summary]
    if guide:
        parts.insert(2, f"See [the guide]({guide}).")
    return "\n\n".join([f"## {name} {{#{name}}}", *filter(None, parts)]) + "\n"


def class_parts(module: str, cls: ast.ClassDef) -> Iterator[str]:
    fields, methods = {}, {}
    for home, owner in lineage(module, cls):
        by_name = any("kw_only=True" in mark for mark in surface.marks(owner))
        for node in owner.body:
            if isinstance(node, ast.FunctionDef) and not any("setter" in m for m in surface.marks(node)):
                methods[node.name] = home, node
            for name in map(ast.unparse, surface.targets(node)):
                by_name = by_name or name == "_"
                if not name.startswith("_"):
                    fields[name] = Field(home, name, node, by_name)
    is_dataclass = any("dataclass" in mark for mark in surface.marks(cls))
    if cls.name in surface.HANDED_OUT:
        yield ""
    elif "__init__" in methods:
        home, constructor = methods["__init__"]
        yield signature(home, cls.name, constructor)
    else:
        yield dataclass_signature(cls.name, list(fields.values())) if is_dataclass else ""
    yield prose(cls)
    bases = [base for base in map(ast.unparse, cls.bases) if surface.is_promised(module, base)]
    if bases:
        yield f"It derives from {' and '.join(f'`{base}`' for base in bases)}."
    rows = dict(attributes(*methods["__init__"])) if "__init__" in methods else {}
    rows |= {name: field.row() for name, field in fields.items()}
    calls = []
    for name, (home, node) in methods.items():
        if name.startswith("_"):
            continue
        if any(mark.endswith("property") for mark in surface.marks(node)):
            rows[name] = row(name, ast.unparse(node.returns), "", " ".join(prose(node).split()))
        else:
            calls += [f"### {cls.name}.{name}", signature(home, name, node), prose(node)]
    if rows:
        yield "\n".join(["| Name | Type | Default | Meaning |", "|---|---|---|---|", *rows.values()])
    yield from calls


def lineage(module: str, cls: ast.ClassDef) -> Iterator[tuple[str, ast.ClassDef]]:
    """Yield the classes of ours that this one derives from, and then itself."""
    for base in cls.bases:
        home, parent = surface.definition(module, ast.unparse(base))
        if isinstance(parent, ast.ClassDef):
            yield from lineage(home, parent)
    yield module, cls


class Field:
    def __init__(self, module: str, name: str, node: ast.Assign | ast.AnnAssign, by_name: bool) -> None:
        value, options = node.value, {}
        if isinstance(value, ast.Call) and ast.unparse(value.func) == "field":
            options = {keyword.arg: keyword.value for keyword in value.keywords}
            value, factory = options.get("default"), options.get("default_factory")
            if factory is not None:
                value = factory.body if isinstance(factory, ast.Lambda) else ast.Call(factory, [], [])
        self.name = name
        self.default = ast.unparse(surface.value_of(module, value)) if value else ""
        self.kind = ast.unparse(node.annotation) if isinstance(node, ast.AnnAssign) else ""
        if self.kind == "Any":  # a compiled flag or bit set, which takes more than its own type
            self.kind = {"True": "bool", "False": "bool", "1": "int", "-1": "int"}.get(self.default, "")
        self.by_name = by_name or "kw_only" in options
        self.is_argument = "init" not in options and not self.kind.startswith("ClassVar")
        self.meaning = comment_on(module, node)

    def argument(self) -> str:
        return f"{self.name}={self.default}" if self.default else self.name

    def row(self) -> str:
        return row(self.name, self.kind, self.default, self.meaning)


def attributes(module: str, constructor: ast.FunctionDef) -> Iterator[tuple[str, str]]:
    """Yield the name and the row of each public attribute that a constructor sets."""
    for node in ast.walk(constructor):
        for target in map(ast.unparse, surface.targets(node)):
            if name := re.fullmatch(r"self\.([a-z]\w*)", target):
                kind = ast.unparse(node.annotation) if isinstance(node, ast.AnnAssign) else ""
                yield name[1], row(name[1], kind, "", comment_on(module, node))


def comment_on(module: str, node: ast.stmt) -> str:
    comment = lines_of(module)[node.end_lineno - 1].partition("  # ")[2]
    return "" if comment.startswith(("type:", "noqa")) else comment


@functools.cache
def lines_of(module: str) -> list[str]:
    return surface.source_file(module).read_text(encoding="utf-8").splitlines()


def row(name: str, kind: str, default: str, meaning: str) -> str:
    return f"| {' | '.join(f'`{cell}`' if cell else '' for cell in (name, kind, default))} | {meaning} |"


def dataclass_signature(name: str, fields: list[Field]) -> str:
    by_place = [field.argument() for field in fields if field.is_argument and not field.by_name]
    by_name = [field.argument() for field in fields if field.is_argument and field.by_name]
    return call(name, [*by_place, *(["*", *by_name] if by_name else [])])


def signature(module: str, name: str, function: ast.FunctionDef) -> str:
    given = function.args

    def argument(node: ast.arg, default: ast.expr | None = None, stars: str = "") -> str:
        plain = copy.copy(node)
        if node.annotation is not None and ast.unparse(node.annotation) == "Any":
            plain.annotation = None
        text = stars + ast.unparse(plain)
        return f"{text} = {ast.unparse(surface.value_of(module, default))}" if default else text

    places = [*given.posonlyargs, *given.args]
    defaults = [None] * (len(places) - len(given.defaults)) + given.defaults
    arguments = [
        argument(node, default)
        for node, default in zip(places, defaults, strict=True)
        if node.arg not in ("self", "cls", "draw")  # Hypothesis passes `draw`
    ]
    if given.vararg or given.kwonlyargs:
        arguments.append(argument(given.vararg, stars="*") if given.vararg else "*")
    arguments += map(argument, given.kwonlyargs, given.kw_defaults)
    if given.kwarg:
        arguments.append(argument(given.kwarg, stars="**"))
    returns = ast.unparse(function.returns) if function.returns else "None"
    return call(name, arguments, "" if returns == "None" else f" -> {returns}")


def call(name: str, arguments: list[str], result: str = "") -> str:
    text = f"{name}({', '.join(arguments)}){result}"
    if len(text) > WIDTH:
        text = "\n".join([f"{name}(", *(f"    {argument}," for argument in arguments), f"){result}"])
    return f"```python\n{text}\n```"


def prose(node: ast.ClassDef | ast.FunctionDef) -> str:
    text = (ast.get_docstring(node) or "").replace("\nWrites:", "\n\nWrites:")
    return re.sub(r"^>>> .*(\n.+)*", r"```pycon\n\g<0>\n```", text, flags=re.MULTILINE)
