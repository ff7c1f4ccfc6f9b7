"""What PyInstaller cannot find by reading import statements."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from ecs_platforms import COMPILED

# Compiled modules import each other from C; saves and `demos.load` import by name.
hiddenimports = [
    module
    for package in ("_engine", "components", "demos")
    for module in collect_submodules(f"ecs_platforms.{package}")
]
hiddenimports.append("librt.vecs")
if COMPILED:
    hiddenimports.append("ecs_platforms._native__mypyc")  # the library that holds all the compiled code

datas = collect_data_files("ecs_platforms.demos")
