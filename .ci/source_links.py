"""A MkDocs hook: a link to a file outside `docs/` leads, in the built manual, to a plain-text copy of it."""

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

LINK = re.compile(r"\]\(\.\./([^)#]+)\)")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    root = Path(config.docs_dir).parent
    for name in {name for page in files.documentation_pages() for name in LINK.findall(page.content_string)}:
        if (root / name).is_file():  # else MkDocs reports the broken link
            files.append(File.generated(config, f"source/{name}.txt", abs_src_path=str(root / name)))
    return files


def on_page_markdown(markdown: str, **_: object) -> str:
    return LINK.sub(r"](source/\1.txt)", markdown)
