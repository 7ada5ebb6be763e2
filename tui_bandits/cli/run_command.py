from pathlib import Path
from typing import Annotated

import typer

from tui_bandits.cli import options, output
from tui_bandits.cli.progress import progress_bar

Cluster = Annotated[str | None, typer.Option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler.")]
Out = Annotated[Path | None, typer.Option("--out", metavar="DIR", help="Save results here as they come, or resume.")]
Format = Annotated[str, typer.Option("--format", metavar="csv|parquet", help="The tables that --out writes.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace results in DIR that came from other inputs.")]
Plot = Annotated[Path | None, typer.Option("--plot", metavar="FILE", help="Draw a figure: .png, .svg or .pdf.")]


def command(
    scenario: options.ScenarioArgument,
    json: options.Json = False,
    out: Out = None,
    format: Format = "csv",
    overwrite: Overwrite = False,
    plot: Plot = None,
    jobs: options.Jobs = None,
    cluster: Cluster = None,
    plugins: options.Plugins = None,
    learner: options.Learner = None,
    settings: options.Settings = None,
) -> None:
    """Play every learner, run and sweep point, and summarise them."""
    from tui_bandits.analysis.runs.experiment import run

    loaded = options.load(scenario, plugins, settings, learner)
    if plot:
        from tui_bandits.analysis.runs.figure import refuse_undrawable

        refuse_undrawable(plot, loaded.sweep)
    try:
        with progress_bar("running") as progress:
            results = run(
                loaded,
                jobs=jobs,
                cluster=cluster,
                out=out,
                format=format,
                overwrite=overwrite,
                curves=plot is not None and len(loaded.points) == 1,
                keep_runs=False,
                progress=progress,
                note=output.note,
            )
    except KeyboardInterrupt:
        output.note(f"stopped; the same command resumes from {out}" if out else "stopped")
        raise typer.Exit(130) from None
    try:
        if json:
            output.print_json(results.to_json())
        else:
            print(results)
    finally:  # a reader that closes the pipe early still gets its figure
        if plot:
            results.plot(plot)
