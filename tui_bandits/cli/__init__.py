"""The command line. Each module here holds one `command`, and imports what it needs only when run."""

import importlib
import importlib.util
import io
import os
import sys

import typer

from tui_bandits.errors import InputError

_COMMANDS = ("open", "run", "check", "falsify", "record", "replay", "list", "describe", "new", "test-plugin")


def build_app() -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in _COMMANDS:
        if importlib.util.find_spec(f"{__name__}.{name.replace('-', '_')}_command"):
            app.command(name)(importlib.import_module(f"{__name__}.{name.replace('-', '_')}_command").command)

    @app.callback(invoke_without_command=True)
    def lessons(context: typer.Context) -> None:
        """A debugger for bandit algorithms. With no command, it opens the list of lessons."""
        if context.invoked_subcommand is None:
            importlib.import_module(f"{__name__}.open_command").open_lessons()

    return app


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0 if all is well, 1 if something checked has failed, and 2 for bad input."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console has η
    try:
        try:
            build_app()(arguments, prog_name="tui-bandits")
        finally:
            sys.stdout.flush()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would flush again at exit
        if isinstance(error, BrokenPipeError):
            sys.exit(141)
        print(f"error: {error.filename or 'output'}: {error.strerror or error}", file=sys.stderr)
        sys.exit(2)
