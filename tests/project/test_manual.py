"""Every command and Python example in the manual runs as written, and every link leads somewhere."""

import os
import re
import shutil
import socket

import pytest
from project.manual import COMMAND, LITTER, PAGES, ROOT, Shell, borrowed_environment, snippets

# Where a page's reader stands, if not in an empty folder.
FOLDERS = dict.fromkeys(["README.md", "docs/architecture.md", "docs/benchmarks.md"], ROOT) | {
    "plugins/example-package/README.md": ROOT / "plugins/example-package"
}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_no_command_escapes_being_run_in(page):
    for info, text in snippets(page):
        assert info.split(" ")[0] in ("sh", "python", "toml", "csv", "text"), text
        assert info == "sh" or not re.search(f"^{COMMAND}", text, re.M), text


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if {"sh", "python"} & dict(snippets(page)).keys()], ids=name_of
)
def test_the_commands_of(page, tmp_path):
    folder, source = tmp_path / "reader", FOLDERS.get(name_of(page))
    shutil.copytree(source, folder, ignore=LITTER) if source else folder.mkdir()
    for port in re.findall(r"127\.0\.0\.1:(\d+)", page.read_text("utf-8")):
        socket.create_server(("127.0.0.1", int(port))).close()  # or the commands would reach someone else's server
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")} | {
        "PATH": f"{borrowed_environment(tmp_path / 'env')}{os.pathsep}{os.environ['PATH']}",
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
        "TERM": "xterm-256color",
        "BENCHMARK_SHRINK": "100",
    }
    if source == ROOT:  # the whole suite cannot run inside one of its own tests
        environment["PYTEST_ADDOPTS"] = "tests/project/test_manual.py -k 'links or screen.md'"

    with Shell(folder, environment) as shell:
        for info, text in snippets(page):
            for line in lines_to_type(info, text, folder):
                status, output = shell.type(line)
                assert status == int([0, *re.findall(r"# exits (\d)", line)][-1]), f"{line}\n{output[-4000:]}"
    shutil.rmtree(folder)  # it may hold an environment


def lines_to_type(info, text, folder):
    """Saves a block that names a file, and any other Python as a script or a test to run."""
    if named := re.match(r"# file: (\S+)\n", text) or re.search(r'title="(.+?)"', info):
        (file := folder / named[1]).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text.removeprefix(named[0]), "utf-8")
    elif info == "python":
        (folder / "test_snippet.py").write_text(text, "utf-8")
        return ["pytest test_snippet.py --bandits-refresh" if "def test_" in text else "python test_snippet.py"]
    return text.splitlines() if info == "sh" else []


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_of(page):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
