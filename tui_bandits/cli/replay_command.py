import dataclasses
from pathlib import Path
from typing import Annotated

import typer

from tui_bandits.cli import options, output


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .jsonl recording, or a .csv log.")],
    scenario: Annotated[
        str | None, typer.Option("--scenario", metavar="SCENARIO", help="Take the learner from here. A CSV needs it.")
    ] = None,
    learner: options.Learner = None,
    run: options.RunNumber = None,
    decimals: Annotated[
        int | None, typer.Option("--decimals", metavar="N", min=1, max=12, help="The log is right to N decimals only.")
    ] = None,
    plugins: options.Plugins = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Re-derive a recording, and name the first round that differs."""
    from tui_bandits.analysis.recordings.replay import replay

    registry = options.load_registry(plugins)
    verdict = replay(file, scenario, learner=learner, run=run, plugins=registry, set=settings or (), decimals=decimals)
    if as_json:
        output.print_json({"passed": verdict.passed, **dataclasses.asdict(verdict), "path": str(file)})
    else:
        print(verdict)
    raise typer.Exit(0 if verdict else 1)
