"""Public names for environments that read data files."""

from tui_bandits.data.cells import listing
from tui_bandits.data.environment import DataEnvironment
from tui_bandits.data.features import categories_param, features_of
from tui_bandits.data.outcomes import outcomes_of, rescale_param
from tui_bandits.data.shuffle import Shuffle

__all__ = ["DataEnvironment", "Shuffle", "categories_param", "features_of", "listing", "outcomes_of", "rescale_param"]
