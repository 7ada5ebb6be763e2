"""Where each panel goes, at any size of terminal."""

from dataclasses import dataclass

from textual.geometry import Region

_ROW = 10  # the least height of a row of panels, where there are two
_ABOUT_WIDTH = 60


@dataclass(frozen=True)
class Wants:
    arms_rows: int
    about_length: int
    has_proof: bool
    step_open: bool
    page: int  # which of the panels that must take turns are shown


def arms_width(width: int, has_about: bool) -> int:
    return width - _ABOUT_WIDTH if has_about and width >= 180 else width


def arrange(area: Region, wants: Wants) -> dict[str, Region]:
    """The panels that are shown, by name."""
    if area.height < 14 or area.width < 60:
        turns = ["arms", "regret", *["proof"] * wants.has_proof, "heat", "log"]
        if wants.step_open:
            return dict(zip(("step", "proof"), area.split_horizontal(area.height * 2 // 3), strict=True))
        return {turns[wants.page % len(turns)]: area}

    two_rows = area.height - min(wants.arms_rows, 14) >= 2 * _ROW
    height = min(
        wants.arms_rows, max(14, area.height * 2 // 5) if two_rows else min(area.height - 8, max(14, area.height // 2))
    )
    if wants.step_open and not two_rows:
        step, rest = area.split_horizontal(max(height, min(13, area.height - 5)))
        return {"step": step, **_pair(rest, "regret", "proof")}

    placed = {}
    if (beside := arms_width(area.width, bool(wants.about_length))) < area.width:
        top, rest = area.split_horizontal(max(height, min(10, _about_rows(wants, _ABOUT_WIDTH))))
        placed["arms"], placed["about"] = top.split_vertical(beside)
    else:
        placed["arms"], rest = area.split_horizontal(height)
        about = _about_rows(wants, area.width)
        if wants.about_length and not wants.step_open and rest.height - about >= (2 * _ROW if two_rows else _ROW):
            placed["about"], rest = rest.split_horizontal(-about)[::-1]
    if not two_rows:
        pages = [("regret", "proof" if wants.has_proof else "heat"), ("heat", "log")]
        return placed | _pair(rest, *pages[wants.page % 2])
    if wants.step_open and rest.height < 3 * _ROW + 4:
        upper, step = rest.split_horizontal(rest.height // 2)
        return placed | _pair(upper, "regret", "proof") | {"step": step}
    upper, lower = rest.split_horizontal(rest.height * 3 // 5 if not wants.step_open else rest.height - 2 * _ROW - 2)
    if wants.step_open:
        placed["step"], lower = lower.split_horizontal(_ROW + 2)
    placed |= _pair(upper, "regret", "proof") if wants.has_proof else {"regret": upper}
    return placed | _pair(lower, "heat", "log")


def _pair(area: Region, left: str, right: str) -> dict[str, Region]:
    return dict(zip((left, right), area.split_vertical(area.width * 43 // 100), strict=True))


def _about_rows(wants: Wants, width: int) -> int:
    return 2 + -(-wants.about_length // (width - 8))
