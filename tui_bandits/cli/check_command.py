from typing import Annotated

import typer

from tui_bandits.cli import options, output
from tui_bandits.cli.progress import progress_bar

Claims = Annotated[
    list[str] | None, typer.Option("--claim", metavar="ID_OR_FORMULA", help="Hold every learner to this claim too.")
]


def command(
    scenario: options.ScenarioArgument,
    json: options.Json = False,
    claims: Claims = None,
    jobs: options.Jobs = None,
    plugins: options.Plugins = None,
    learner: options.Learner = None,
    settings: options.Settings = None,
) -> None:
    """Judge every claim and `expect` range. Exits 1 on a violation."""
    from tui_bandits.analysis.proofs.check import check

    with progress_bar("checking") as progress:
        report = check(
            scenario,
            plugins=options.load_registry(plugins),
            set=settings or (),
            learner=learner,
            claims=claims or (),
            jobs=jobs,
            progress=progress,
        )
    for note in report.notes:
        output.note(note)
    if json:
        output.print_json(report.to_json())
        for failure in report.failures:
            output.note(failure)
    else:
        print(report)
    raise typer.Exit(0 if report.ok else 1)
