import shutil
from typing import Annotated

import typer

from tui_bandits.cli import options, output


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A name from `tui-bandits list`, or a proof's.")],
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Show one item's rule, parameters, defaults and source."""
    from tui_bandits.authoring.catalog import descriptions
    from tui_bandits.authoring.pages import described

    first, *others = descriptions(options.load_registry(plugins), name)
    if as_json:
        output.print_json(first | {"others_of_this_name": others})
    else:
        width = min(110, shutil.get_terminal_size((110, 24)).columns)
        print("\n\n\n".join(described(entry, width) for entry in [first, *others]))
