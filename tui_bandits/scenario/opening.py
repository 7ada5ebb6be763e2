"""Writing the `open` command that lands on a round."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from tui_bandits.errors import one_line
from tui_bandits.registry import Registry


def open_command(
    source: str,
    registry: Registry,
    settings: Sequence[str] = (),
    learner: str | None = None,
    run: int | None = None,
    round: int | None = None,
) -> str:
    here = Path.cwd()
    files = [file.relative_to(here) if file.is_relative_to(here) else file for file in registry.files]
    options = [("--plugin", str(file)) for file in files] + [("--set", setting) for setting in dict.fromkeys(settings)]
    place = (("--learner", learner), ("--run", run), ("--round", round))
    words = [str(word) for option in (*options, *place) if option[1] is not None for word in option]
    return " ".join(map(_quoted, ["tui-bandits", "open", source, *words]))


def _quoted(word: str) -> str:
    """Control characters are spelt out, as $'\\x1b', so that the command stays one line of plain text."""
    if one_line(word) == word:
        return shlex.quote(word)
    spelt = (chr(byte) if 32 <= byte < 127 and byte not in b"\\'" else f"\\x{byte:02x}" for byte in os.fsencode(word))
    return f"$'{''.join(spelt)}'"
