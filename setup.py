"""The build: one top-level package, with the engine and the components compiled by mypyc."""

import ast
import json
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

# These hold types, or what is immutable or subclassed by users and never read in a per-entity loop.
INTERPRETED = {"_types", "actions", "choices", "events", "nodes", "rules", "scenery", "tile", "tilemap"}
EVERYDAY = Path("ecs_platforms", "world", "_everyday.py")
# A search runs these between any two holds, each of which is only some microseconds of ticks.
SEARCH = "archive atlas driver errands facts go_explore movables moves pilot places reading run session tree"
GCC_AND_CLANG_FLAGS = [
    "-ffp-contract=off",  # a fused multiply-add rounds differently from the interpreter
    "-fvisibility=hidden",  # lets calls between the engine's functions be inlined
    "-Wno-misleading-indentation",  # GCC's check for it takes minutes on a file this long
]
GCC_FLAGS = [
    "-flto=auto",  # uses every core on the engine, which is one C file so that calls across it are inlined
    "--param=max-inline-insns-auto=120",  # mypyc's error paths make even the shortest function look long
    "--param=inline-unit-growth=100",
]


def patch(pattern: str, replacement: str, code: str) -> str:
    code, count = re.subn(pattern, replacement, code, flags=re.MULTILINE)
    if count == 0:
        raise SystemExit(f"error: this mypyc's C has no match for {pattern!r}, which setup.py must patch")
    return code


def spare_acyclic_classes(code: str) -> str:
    """Keep objects that the garbage collector does not track out of CPython's trashcan.

    Deep inside nested frees, the trashcan queues an object by its collector's header. mypyc uses it for
    `acyclic` classes too, which have none, and so overwrites the memory in front of them.
    """
    only_if_tracked = r"CPy_TRASHCAN_BEGIN(self, (PyType_IS_GC(Py_TYPE(self)) ? (destructor)\1 : NULL))"
    return patch(r"CPy_TRASHCAN_BEGIN\(self, (\w+)\)", only_if_tracked, code)


def leave_imports_unoptimized(code: str) -> str:
    """A quarter of the C runs once, as the modules are imported, and is not worth GCC's time."""
    plain = '#if defined(__GNUC__) && !defined(__clang__)\n__attribute__((optimize("O0")))\n#endif\n'
    return patch(r"^(?=char CPyDef_\w+__top_level__\(void\) \{)", plain, code)


def keep_docstrings(code: str) -> str:
    """mypyc gives a method only its signature, but `help(World)` must show more."""
    [methods] = [node for node in ast.parse(EVERYDAY.read_bytes()).body if isinstance(node, ast.ClassDef)]
    for method in methods.body:
        if isinstance(method, ast.FunctionDef) and (text := ast.get_docstring(method)):
            entry = rf'(CPyPy_\w+{methods.name}___{method.name},\n.*PyDoc_STR\(".*")'
            code = patch(entry, r"\1 " + json.dumps(text).replace("\\", "\\\\"), code)
    return code


def lost_annotations() -> str:
    """Return a module with the components' docstrings and annotations that mypyc does not keep."""
    found: dict[str, dict[str, str]] = {}
    docs: dict[str, str | None] = {}
    for path in sorted(Path("ecs_platforms", "components").glob("*.py")):
        for kind in ast.parse(path.read_bytes()).body:
            if not isinstance(kind, ast.ClassDef):
                continue
            docs[kind.name] = ast.get_docstring(kind)
            for field in kind.body:
                if isinstance(field, ast.AnnAssign) and not isinstance(field.annotation, ast.Name):
                    found.setdefault(kind.name, {})[field.target.id] = ast.unparse(field.annotation)
    return f"LOST = {found!r}, {docs!r}\n"


def extensions() -> list[Extension]:
    # An editable install compiles nothing, so that no stale binary hides an edit.
    if "editable_wheel" in sys.argv or os.environ.get("ECS_PLATFORMS_INTERPRETED"):
        return []
    from mypyc.build import mypycify

    sources = [
        path.as_posix()
        for package in ("components", "_engine")
        for path in sorted(Path("ecs_platforms", package).rglob("*.py"))
        if path.name != "__init__.py" and path.parent.name != "solver"  # which is pymunk's side of items
        if not (package == "components" and path.stem in INTERPRETED)
    ]
    sources += [
        "ecs_platforms/world/_players.py",
        *(f"ecs_platforms/search/{name}.py" for name in SEARCH.split()),
    ]
    modules = mypycify(
        ["--config-file=mypyc.ini", *sources, EVERYDAY.as_posix()],
        group_name="ecs_platforms._native",
        opt_level="2",
        debug_level="0",
    )
    # The engine is one C file, and the other modules are stubs. This runs before `AllOrNothing` does, so
    # a patch that fails ends the build.
    [source] = map(Path, modules[0].sources)
    code = leave_imports_unoptimized(spare_acyclic_classes(source.read_text(encoding="utf-8")))
    source.write_text(keep_docstrings(code), encoding="utf-8")
    if sys.platform != "win32":
        for module in modules:
            module.extra_compile_args = [*module.extra_compile_args, *GCC_AND_CLANG_FLAGS]
    return modules


class AllOrNothing(build_ext):
    """Without a working C compiler the same source runs interpreted.

    Each module has a small compiled stub that hides its source and loads the one main library, so a
    package with only some of them could not be imported.
    """

    def run(self) -> None:
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            self.warn(f"the engine could not be compiled, and will run interpreted: {error}")
            for extension in self.extensions:
                Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
            self.extensions = []

    def build_extensions(self) -> None:
        main, *stubs = self.extensions
        module = Path(self.get_ext_fullpath("ecs_platforms.components._annotations")).with_name(
            "_annotations.py"
        )
        module.parent.mkdir(parents=True, exist_ok=True)
        module.write_text(lost_annotations(), encoding="utf-8")
        if self._accepts(GCC_FLAGS):
            main.extra_compile_args = [*main.extra_compile_args, *GCC_FLAGS]
            main.extra_link_args = [*main.extra_compile_args]
        self.build_extension(main)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(self.build_extension, stubs))

    def _accepts(self, flags: list[str]) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "probe.c")
            source.write_text(
                "#if !defined(__GNUC__) || defined(__clang__)\n#error not GCC\n#endif\nint probe;\n"
            )
            try:
                objects = self.compiler.compile([str(source)], folder, extra_postargs=flags)
                self.compiler.link_shared_object(objects, "probe.so", folder, extra_postargs=flags)
            except CCompilerError:
                return False
        return True


setup(
    cmdclass={"build_ext": AllOrNothing},
    packages=[
        *find_packages(include=["ecs_platforms*"]),
        "ecs_platforms.systems",
        "ecs_platforms.demos",
        "ecs_platforms.demos.quest",
        "ecs_platforms.demos.village",
    ],
    package_dir={"ecs_platforms.systems": "systems", "ecs_platforms.demos": "demos"},
    package_data={
        "ecs_platforms": ["py.typed"],
        "ecs_platforms.cli": ["template/*.*"],
        "ecs_platforms.demos": ["assets/*.*", "assets/sounds/*.wav"],
    },
    exclude_package_data={"ecs_platforms": ["systems.pyi", "demos.pyi"]},
    ext_modules=extensions(),
)
