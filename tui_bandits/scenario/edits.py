"""Changing a scenario's data: `--set`, `--learner` and the screen's editor."""

import copy
import tomllib
from collections.abc import Iterable, Mapping
from typing import Any

from tui_bandits.errors import InputError, brief, unknown
from tui_bandits.scenario.schema import TOP_KEYS, learner_names


def parse_value(text: str) -> Any:
    """A TOML value, or else the text itself: a formula or a name. Empty means the default."""
    try:
        return tomllib.loads(f"value = {text}")["value"] if text.strip() else None
    except (ValueError, RecursionError):
        return text.strip()


def written_value(value: Any) -> str:
    """What `parse_value` reads as this value."""
    import tomlkit

    if value is None or (isinstance(value, str) and parse_value(value) == value):
        return value or ""
    holder = tomlkit.array()  # which keeps a table on one line
    holder.append(value)
    return holder.as_string()[1:-1]


def setting_words(settings: Mapping[str, Any] | Iterable[str]) -> list[str]:
    """Changes to a scenario, as `--set` takes them."""
    if not isinstance(settings, Mapping):
        return list(settings)
    return [f"{key}={written_value(value)}" for key, value in settings.items()]


def parse_settings(settings: Iterable[str], data: Mapping[str, Any]) -> dict[str, Any]:
    changes = {}
    for setting in settings:
        # A default name can hold "=", as in "exp3 eta=0.1".
        skip = max((len(name) for name in _learners(data) if setting.startswith(f"{name}.")), default=0)
        key, equals, value = setting[skip:].partition("=")
        if not equals:
            raise InputError(f"--set {brief(setting)}: write KEY=VALUE, such as horizon=500")
        changes[(setting[:skip] + key).strip()] = parse_value(value)
    return changes


def edited(data: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A copy with each key set: `horizon`, `NAME.eta`, `environment.sigma` or a sweep's name. None unsets."""
    result = copy.deepcopy(dict(data))
    learners = _learners(result)
    for key, value in changes.items():
        sweep = result.get("sweep")
        if isinstance(sweep, dict) and key in sweep:
            sweep[key] = value if isinstance(value, list) else [value]
            continue
        owner = max((name for name in learners if key.startswith(f"{name}.")), key=len, default=None)
        if owner is not None:
            table, path = learners[owner], key[len(owner) + 1 :].split(".")
            if table.get("kind") != owner:
                table["name"] = owner  # or the edit could change its default name
        else:
            table, path = result, key.split(".")
            if path[0] not in TOP_KEYS or path[0] == "learner":
                if key == "T":
                    raise InputError("set T as `horizon`")
                own = [f"{name}.{path[-1]}" for name in learners]
                raise unknown("key to set", key, [*TOP_KEYS, *(sweep if isinstance(sweep, dict) else ()), *own])
        _set(table, path, value)
    return result


def only_learner(data: Mapping[str, Any], name: str) -> dict[str, Any]:
    learners = _learners(data)
    if name not in learners:
        raise unknown("learner", name, learners)
    return {**data, "learner": [{**learners[name], "name": name}]}


def _learners(data: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    tables = data.get("learner")
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        return {}
    return dict(zip(learner_names(tables), tables, strict=True))


def _set(table: dict[str, Any], path: list[str], value: Any) -> None:
    for step in path[:-1]:
        inner = table.get(step, {})
        table[step] = table = {"kind": inner} if isinstance(inner, str) else inner
        if not isinstance(table, dict):
            raise InputError(f"cannot set {'.'.join(path)}: `{step}` is not a table")
    if value is None:
        table.pop(path[-1], None)
    else:
        table[path[-1]] = value
