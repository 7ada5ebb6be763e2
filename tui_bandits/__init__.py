"""A debugger for bandit algorithms. Everything that plugins and scripts use is imported from here."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tui_bandits.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        # Loaded on first use, so that `--help` and unrelated pytest runs do not wait for NumPy.
        import importlib.util

        if (name.startswith("_") and name != "__all__") or importlib.util.find_spec(f"{__name__}.{name}"):
            raise AttributeError(name)
        public = importlib.import_module(f"{__name__}.public")
        globals().update({export: getattr(public, export) for export in [*public.__all__, "__all__"]})
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]
