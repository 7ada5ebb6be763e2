"""Every command and Python example in the manual runs as written, and every link leads somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from ui.driver import show_headless

from tui_bandits.cli import open_command

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(.*?)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(info == "sh" for info, _ in blocks(page))], ids=lambda page: page.name
)
def test_the_commands_of(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(open_command, "show", show_headless)
    ran = 0
    for info, text in blocks(page):
        if named := re.match(r"# file: (\S+)\n", text) or re.search(r'title="(.+?)"', info):
            (file := tmp_path / named[1]).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text.removeprefix(named[0]), "utf-8")
        elif info == "python":
            (tmp_path / "test_snippet.py").write_text(text, "utf-8")
            through = ["-m", "pytest", "-q", "--bandits-refresh"] if "def test_" in text else []
            done = subprocess.run([sys.executable, *through, "test_snippet.py"], capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
        for line in re.findall(r"^tui-bandits\b.*", text, re.M) if info == "sh" else ():
            result = cli(*shlex.split(line, comments=True)[1:])
            assert result.status == int([0, *re.findall(r"# exits (\d)", line)][-1]), (line, result)
            ran += 1
    assert ran


@pytest.mark.slow
def test_the_benchmark_prints_its_tables():
    printed = subprocess.check_output([sys.executable, ROOT / "benchmarks", "data"], text=True)
    assert printed.startswith("### Data files\n\n| What | Measured | Target |")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of(page):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
