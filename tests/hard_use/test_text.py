"""A user's text stays text."""

import csv
import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

NAME = "=1+1 [bold]$x_{$ 50% & <b>|\\input 'é\"\n\x1b[2J\x07\u009b"
NAMED = ["--set", f"title={json.dumps(NAME)}", "--set", f"exp3.name={json.dumps(NAME)}"]


def is_plain(text):
    return not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", text)


def test_in_results(cli, folder):
    printed = cli("run", "s.toml", *NAMED, "--out", "out", "--plot", "figure.svg")
    assert (printed.status, is_plain(printed.out), printed.out.count("[bold]$x_{$")) == (0, True, 2)
    assert json.loads(cli("run", "s.toml", *NAMED, "--json").out)["results"][0]["learner"] == NAME
    assert "[bold]$x_{$" in "".join(ElementTree.parse("figure.svg").getroot().itertext())
    assert r"\$x\_\{\$ 50\% \& $<$b$>$$|$\textbackslash{}input" in (folder / "out/summary.tex").read_text("utf-8")
    with open("out/runs.csv", newline="", encoding="utf-8") as file:
        assert {row["learner"] for row in csv.DictReader(file)} == {f"'{NAME}"}
    assert cli("run", "out/resolved.toml").out == printed.out


def test_in_recordings_and_messages(cli):
    commands = [
        ["record", "s.toml", *NAMED, "--out", "r.jsonl"],
        ["replay", "r.jsonl"],
        ["run", "s.toml", *NAMED, "--learner", "nobody"],
        ["falsify", "s.toml", *NAMED, "--claim", "t < 2", "--tries", 5],
    ]
    for command, status in zip(commands, (0, 0, 2, 1), strict=True):
        printed = cli(*command)
        assert (printed.status, "[bold]" in printed.out + printed.err) == (status, True), printed
        assert is_plain(printed.out + printed.err)


@pytest.mark.skipif(not shutil.which("bash"), reason="it needs a shell")
def test_in_a_printed_command(cli):
    printed = cli("check", "s.toml", *NAMED, "--claim", "t < 2").out
    assert is_plain(printed)
    (words,) = re.findall(r"(?m)^  tui-bandits (open .*)$", printed)
    parsed = subprocess.check_output(["bash", "-c", rf"printf '%s\0' {words}"]).decode().split("\0")
    assert parsed[parsed.index("--learner") + 1] == NAME
