import dataclasses
from typing import Annotated

import typer

from tui_bandits.cli import options, output


def command(
    target: Annotated[str, typer.Argument(metavar="FILE", help="A plugin's file, or an installed plugin's name.")],
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Test it with this parameter: eta=0.5.")
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Small cases only, with nothing compiled.")] = False,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Run the conformance suite on a plugin."""
    from tui_bandits.registry import GROUPS
    from tui_bandits.scenario.edits import parse_settings
    from tui_bandits.testing.conformance import conformance

    findings = []
    for finding in conformance(target, params=parse_settings(settings or (), {}), plugins=plugins or (), quick=quick):
        findings.append(finding)
        if not as_json:
            if finding.check == "starts":
                print(f"{finding.plugin} ({GROUPS[finding.group]})")
            print(finding, flush=True)
    failed = sum(finding.status == "fail" for finding in findings)
    if as_json:
        output.print_json({"passed": not failed, "checks": [dataclasses.asdict(finding) for finding in findings]})
    else:
        print(f"{failed} of {len(findings)} checks failed" if failed else "It conforms.")
    raise typer.Exit(1 if failed else 0)
