import shutil
from typing import Annotated

import typer

from tui_bandits.cli import options, output
from tui_bandits.errors import unknown


def command(
    group: Annotated[
        str | None, typer.Argument(metavar="[GROUP]", help="Only this one, such as algorithms or scenarios.")
    ] = None,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """List what is installed: algorithms, environments, claims, scenarios and the rest."""
    from tui_bandits.authoring.catalog import NOUNS, listing
    from tui_bandits.authoring.pages import HEADINGS, columns

    if group is not None and group not in NOUNS:
        raise unknown("group", group, NOUNS)
    groups = {name: items for name, items in listing(options.load_registry(plugins)).items() if group in (None, name)}
    if as_json:
        output.print_json(groups)
        return
    width = shutil.get_terminal_size((120, 24)).columns
    for name, entries in groups.items():
        print(HEADINGS[name], columns(((entry["name"], entry["summary"]) for entry in entries), width), "", sep="\n")
    print("`tui-bandits describe NAME` says more about one.")
