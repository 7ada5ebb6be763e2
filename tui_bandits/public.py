"""The public API, as `from tui_bandits import ...` offers it."""

from tui_bandits.api.algorithm import Algorithm, Oracle
from tui_bandits.api.choice import Choice, Chooser, Vector
from tui_bandits.api.component import Component, Flags, Floats, Ints, frozen, rarely
from tui_bandits.api.environment import Environment
from tui_bandits.api.feedback import Feedback
from tui_bandits.api.hooks import API_VERSION, hookimpl
from tui_bandits.api.metric import Metric
from tui_bandits.api.params import param
from tui_bandits.api.quantities import show, shows
from tui_bandits.api.random import Luck, Random
from tui_bandits.api.record import Record
from tui_bandits.api.round import Now, Seen
from tui_bandits.api.setting import Setting
from tui_bandits.engine.run import Run
from tui_bandits.errors import InputError, located
from tui_bandits.exports import authoring, claims, data, runs
from tui_bandits.exports.authoring import *  # noqa: F403
from tui_bandits.exports.claims import *  # noqa: F403
from tui_bandits.exports.data import *  # noqa: F403
from tui_bandits.exports.runs import *  # noqa: F403
from tui_bandits.helpers.averages import Averages
from tui_bandits.helpers.barrier import BarrierWeights, TsallisWeights
from tui_bandits.helpers.clipped import Clipped
from tui_bandits.helpers.greedy import Greedy, best_awake, ties_param
from tui_bandits.helpers.index_policy import IndexPolicy
from tui_bandits.helpers.means import Means, per_arm, per_row
from tui_bandits.helpers.mixed import Mixed
from tui_bandits.helpers.numeric import bernoulli_kl, dot, largest, least
from tui_bandits.helpers.player import Player
from tui_bandits.helpers.ridge import RidgeModels
from tui_bandits.helpers.team import Team
from tui_bandits.helpers.trees import SumTree, Tournament
from tui_bandits.helpers.weights import ExpWeights, GainWeights, Softmax
from tui_bandits.scenario.files import load_scenario

__all__ = [
    "API_VERSION",
    "Algorithm",
    "Averages",
    "BarrierWeights",
    "Choice",
    "Chooser",
    "Clipped",
    "Component",
    "Environment",
    "ExpWeights",
    "Feedback",
    "Flags",
    "Floats",
    "GainWeights",
    "Greedy",
    "IndexPolicy",
    "InputError",
    "Ints",
    "Luck",
    "Means",
    "Metric",
    "Mixed",
    "Now",
    "Oracle",
    "Player",
    "Random",
    "Record",
    "RidgeModels",
    "Run",
    "Seen",
    "Setting",
    "Softmax",
    "SumTree",
    "Team",
    "Tournament",
    "TsallisWeights",
    "Vector",
    "bernoulli_kl",
    "best_awake",
    "dot",
    "frozen",
    "hookimpl",
    "largest",
    "least",
    "load_scenario",
    "located",
    "param",
    "per_arm",
    "per_row",
    "rarely",
    "show",
    "shows",
    "ties_param",
]
__all__ += authoring.__all__
__all__ += claims.__all__
__all__ += data.__all__
__all__ += runs.__all__
