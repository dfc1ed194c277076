"""Checks the order of includes, and that the manual's code is compiled and its reference whole."""

import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

# A folder includes only itself and those before it.
FOLDERS = "core math nn store rl teach train meta envs c host lab".split()
APART = {("teach", "rl"), ("host", "c"), ("host", "envs"), ("lab", "c"), ("lab", "envs")}
ON_HOST = {"host", "lab"}
HEAVY = re.compile(r"#include <(iostream|fstream|sstream|vector|string|memory|thread|mutex)>")


def include_faults() -> Iterator[str]:
    roots = Path("include/rung"), Path("src")
    files = [(root, path) for root in roots for path in root.glob("*/**/*") if path.is_file()]
    for root, path in files:
        folder = path.relative_to(root).parts[0]
        text = path.read_text()
        for used in re.findall(r'#include "(?:rung|\.\.)(?:/\.\.)*/(\w+)/', text):
            if used not in FOLDERS and (root / folder / used).is_dir():
                continue
            if FOLDERS.index(used) > FOLDERS.index(folder) or (folder, used) in APART:
                yield f"{path}: {folder} may not include {used}"
        if "#include <Eigen" in text and path != Path("include/rung/core/eigen.hpp"):
            yield f"{path}: only core/eigen.hpp includes Eigen"
        if folder not in ON_HOST and (heavy := HEAVY.search(text)):
            yield f"{path}: only host code may {heavy[0]}"


def name_faults() -> Iterator[str]:
    """Some board toolchains put all objects in one folder."""
    names = [path.name for path in Path("src").glob("*/*.cpp") if path.parent.name != "host"]
    for name in sorted({name for name in names if names.count(name) > 1}):
        yield f"src: two of the library's files are named {name}"


def lines_of(text: str) -> str:
    return "\n".join(line.strip() for line in text.splitlines() if line.strip())


def manual_faults() -> Iterator[str]:
    sources = [*Path("docs/examples").rglob("*"), *Path("tools/firmware/images").glob("*")]
    code = [
        lines_of(path.read_text()) for path in sources if path.is_file() and path.suffix != ".pyc"
    ]
    for page in [Path("README.md"), *Path("docs").glob("*.md")]:
        text = page.read_text()
        for sample in re.findall(r"```(?:cpp|c|python)\n(.*?)```", text, re.DOTALL):
            if not any(lines_of(sample) in source for source in code):
                yield f"{page}: this sample is in no example:\n{textwrap.indent(sample, '    ')}"
        for link in re.findall(r"\]\((?!http|#)([^)#]+)", text):
            if not (page.parent / link).exists():
                yield f"{page}: the link to {link} is broken"


def reference_faults() -> Iterator[str]:
    """Each type and status code is in the reference, or its header is among the inner parts."""
    text = Path("docs/reference.md").read_text()
    names = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`]+`", text))))
    inner = set(re.findall(r"`(\w+)`", text.split("## Inner parts")[1]))
    for path in Path("include/rung").glob("*/*.hpp"):
        code = re.sub(r"(?ms)^namespace [\w:]*detail \{.*?^\}  // namespace", "", path.read_text())
        declared = re.findall(r"(?m)^(?:class|struct|enum class|using) (\w+) ", code)
        for codes in re.findall(r"enum class Code .*?\{(.*?)\}", code, re.DOTALL):
            declared += re.findall(r"(?m)^  (\w+),", codes)
        for name in [] if path.stem in inner else declared:
            if name not in names and not name.endswith(("Core", "Buffers")):
                yield f"{path}: docs/reference.md lacks {name}"


if __name__ == "__main__":
    faults = [*include_faults(), *name_faults(), *manual_faults(), *reference_faults()]
    print("\n".join(faults) or "The includes and the manual are in order.")
    sys.exit(1 if faults else 0)
