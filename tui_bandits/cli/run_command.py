from typing import Annotated

import typer

from tui_bandits.cli import options
from tui_bandits.cli.progress import progress_bar

Jobs = Annotated[int | None, typer.Option("--jobs", metavar="N", min=1, help="Use at most N cores. [default: all]")]
Cluster = Annotated[str | None, typer.Option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler.")]


def command(
    scenario: options.ScenarioArgument,
    json: options.Json = False,
    jobs: Jobs = None,
    cluster: Cluster = None,
    plugins: options.Plugins = None,
    learner: options.Learner = None,
    settings: options.Settings = None,
) -> None:
    """Play every learner, run and sweep point, and summarise them."""
    from tui_bandits.analysis.runs.experiment import run

    loaded = options.load(scenario, plugins, settings, learner)
    with progress_bar("running") as progress:
        results = run(loaded, jobs=jobs, cluster=cluster, curves=False, progress=progress)
    if json:
        options.print_json(results.to_json())
    else:
        print(results)
