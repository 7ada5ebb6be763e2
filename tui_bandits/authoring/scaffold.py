"""Starting a plugin from a template."""

import importlib.resources
import importlib.util
import keyword
import os
import re
import string
from pathlib import Path

from tui_bandits.errors import InputError, brief, unknown
from tui_bandits.files import write_text
from tui_bandits.registry import Registry

KINDS = {"algorithm": "algorithms", "environment": "environments", "oracle": "oracles"}
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*")
_LONGEST_NAME = 60


def scaffold(target: Path, kind: str, registry: Registry, *, package: bool = False) -> dict[str, Path]:
    """Write a plugin named after the last part of `target`, and return its files by template. Overwrites nothing."""
    name = target.name.removesuffix(".py")
    if kind not in KINDS:
        raise unknown("kind of plugin", kind, KINDS)
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        raise InputError(
            f"{brief(name)} cannot name a plugin; use up to {_LONGEST_NAME} letters, digits and hyphens, "
            "starting with a letter, such as my-exp3"
        )
    if name in registry.all(KINDS[kind]):
        raise InputError(f"the {kind} name {name!r} is taken, by {registry.origin(KINDS[kind], name)}; try my-{name}")
    module = name.lower().replace("-", "_")
    if keyword.iskeyword(module) or _is_library(module, target.parent):
        raise InputError(f"a file named {module}.py would hide a part of Python or a library; try my-{name}")

    folder = target.parent / name if package else target.parent
    files = {f"{kind}.py": folder / f"{module}.py", f"{kind}.toml": folder / f"{module}.toml"}
    if package:
        files |= {"pyproject.toml": folder / "pyproject.toml", "README.md": folder / "README.md"}
        files["test.py"] = folder / "tests" / f"test_{module}.py"
    for path in files.values():
        if os.path.lexists(path):
            raise InputError(f"{path} exists already, so nothing was written; choose another name")

    camel = "".join(part[0].upper() + part[1:] for part in re.split("[-_]", name))
    templates = importlib.resources.files(__package__) / "templates"
    texts = {template: (templates / f"{template}.template").read_text(encoding="utf-8") for template in files}
    if re.search(rf"^from .*\b{camel}\b", texts[f"{kind}.py"], re.MULTILINE) or keyword.iskeyword(camel):
        camel += "Plugin"  # or the class would hide a name that the template imports
    for template, path in files.items():
        write_text(path, string.Template(texts[template]).substitute(name=name, module=module, camel=camel, kind=kind))
    return files


def _is_library(module: str, folder: Path) -> bool:
    spec = importlib.util.find_spec(module)
    return bool(spec and spec.origin and Path(spec.origin).parent != folder.resolve())
