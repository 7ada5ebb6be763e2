"""`list`, `describe` and the reference page."""

import json
from pathlib import Path

from tui_bandits.authoring.catalog import NOUNS, descriptions, listing
from tui_bandits.authoring.pages import described, reference_page

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "plugins/example-package/floored_exp3.py"


def test_list_names_every_group_with_a_strangers_plugins(cli):
    groups = json.loads(cli("list", "--json", "--plugin", EXAMPLE).out)
    names = {group: {entry["name"] for entry in entries} for group, entries in groups.items()}
    assert names.keys() == NOUNS.keys()
    assert all(names.values())
    assert {"exp3", "floored-exp3"} <= names["algorithms"]
    assert {"base.exp3.path", "floored-exp3.regret"} <= names["claims"]
    assert "floored-exp3" in cli("list", "--plugin", EXAMPLE).out
    assert "exp3" not in cli("list", "environments").out
    assert "did you mean 'claims'" in cli("list", "claim").err


def test_describe_gives_the_rule_parameters_quantities_and_source(cli):
    text = " ".join(cli("describe", "floored-exp3", "--plugin", EXAMPLE).out.split())
    for part in [
        "it plays p = (1 − α)p̂ + α/K",
        "alpha α: share of uniform exploration number > 0, < 1; default: min(eta * K, 0.5)",
        "estimate_sum[arm]",
        "class FlooredExp3(Algorithm):",
        "floored-exp3.estimate round ℓ̂(a) ≤ K/α",
    ]:
        assert part in text


def test_describe_as_json_and_a_name_that_two_groups_share(cli):
    entry = json.loads(cli("describe", "table", "--json").out)
    assert {entry["group"], *(other["group"] for other in entry["others_of_this_name"])} == {"oracles", "environments"}
    (eta,) = json.loads(cli("describe", "exp3", "--json").out)["parameters"]
    assert (eta["name"], eta["range"], eta["required"]) == ("eta", "> 0", False)


def test_an_unknown_name_gets_a_suggestion(cli):
    assert cli("describe", "clipped-exp") == (
        2,
        "",
        "error: unknown name 'clipped-exp'; did you mean 'clipped-exp3'?\n",
    )
    assert cli("describe", "zzzzzz").err.endswith("see `tui-bandits list`\n")


def test_everything_listed_has_a_summary_and_can_be_described(registry):
    for entry in (entry for entries in listing(registry).values() for entry in entries):
        assert entry["summary"], entry["name"]
        assert all(described(found, 80).startswith(entry["name"]) for found in descriptions(registry, entry["name"]))


def test_the_reference_page_is_current():
    page = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert page == reference_page(), "run: python -m tui_bandits.authoring.pages docs/reference.md"
