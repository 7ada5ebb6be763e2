"""The summary as tables, in plain text, Markdown and LaTeX."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from tui_bandits.analysis.runs.rates import Rate, swept_axes
from tui_bandits.analysis.runs.result import Result
from tui_bandits.errors import one_line


@dataclass(frozen=True)
class Table:
    caption: str
    header: list[str]
    rows: list[list[str]]
    left: set[int]
    """The columns that hold words; the others hold numbers."""
    notes: list[str]


def number(value: float) -> str:
    if not math.isfinite(value):
        return "n/a" if math.isnan(value) else "∞" if value > 0 else "-∞"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value + 0:.4g}"


def with_error(mean: float, se: float) -> str:
    """Both, to two figures of the error."""
    if not (math.isfinite(mean) and se > abs(mean) * 1e-9):
        return number(mean)
    if not 1e-7 < se < 1e9:
        return f"{mean:.4g} ± {se:.2g}"
    places = max(0, 1 - math.floor(math.log10(float(f"{se:.2g}"))))
    return f"{mean:z,.{places}f} ± {se:,.{places}f}"


def exact(value: float) -> str:
    """A value of the sweep."""
    return f"{value:,}" if isinstance(value, int) else f"{value:.6g}"


def tables(title: str, results: Sequence[Result], metric: str, rates: Sequence[Rate]) -> list[Table]:
    label = results[0].entry.columns[metric].label
    return [_summary(title, results, metric), *([_rates(label, rates)] if rates else [])]


def _summary(title: str, results: Sequence[Result], metric: str) -> Table:
    axes, first = swept_axes(results), results[0]
    labels = {metric: ""} | {name: column.label for r in results for name, column in r.entry.columns.items()}
    spread, rivals = first.runs > 1, first.runs > 1 and any(metric in result.versus_first for result in results)
    header = [*axes, "learner", labels[metric], *["5% to 95%"] * spread, *["minus first"] * rivals]
    others = [name for name in labels if name != metric]
    rows = []
    for result in results:
        cells = {name: with_error(summary.mean, summary.se) for name, summary in result.summary.items()}
        row = [*(exact(result.point[axis]) for axis in axes), result.learner, cells.get(metric, "")]
        if spread:
            lead = result.summary.get(metric)
            row.append(f"{number(lead.q05)} to {number(lead.q95)}" if lead and not math.isnan(lead.q05) else "")
        if rivals:
            difference = result.versus_first.get(metric)
            row.append(with_error(difference.mean, difference.se) if difference else "")
        rows.append([*row, *(cells.get(name, "") for name in others)])
    early = "up to " * any(result.pulls.sum() < result.horizon * (1 - 1e-12) for result in results)
    rounds = (
        f" of {early}{first.horizon:,} rounds" if all(result.horizon == first.horizon for result in results) else ""
    )
    pinned = "".join(f", {name} = {exact(v)}" for name, v in first.point.items() if name not in (*axes, "horizon"))
    notes = [
        f"Mean ± standard error over {first.runs:,} runs{rounds}{pinned}." if spread else f"One run{rounds}{pinned}."
    ]
    if rivals:
        notes.append(f"Minus first: {labels[metric]} minus that of {first.learner} in the same run.")
    reasons = (f"{labels[name]} is unavailable: {why}." for r in results for name, why in r.unavailable.items())
    notes += [f"n/a: {reason}" for reason in dict.fromkeys(reasons)]
    return Table(title, [*header, *(labels[name] for name in others)], rows, {len(axes)}, notes)


def _rates(label: str, rates: Sequence[Rate]) -> Table:
    axes = {rate.axis for rate in rates}
    theory = any(rate.theory for rate in rates)
    rows = []
    for rate in rates:
        rest = "".join(f", {name} = {exact(value)}" for name, value in rate.point.items() if name in axes)
        fits = with_error(rate.slope, rate.se), with_error(rate.per_doubling, rate.per_doubling_se)
        expected = [f"{rate.theory_slope:z.3f}" if math.isfinite(rate.theory_slope) else "", rate.theory]
        rows.append([rate.learner + rest, rate.axis, *fits, *expected * theory])
    header = ["learner", "along", "slope", "per doubling", *["theory's slope", "theory"] * theory]
    notes = ["Slope: the fitted power, on log-log axes. Per doubling: the fitted step, for logarithmic growth."]
    return Table(f"Growth of {label}", header, rows, {0, 1, 5}, notes)


def as_text(tables: Sequence[Table]) -> str:
    from rich.cells import cell_len

    blocks = []
    for table in tables:
        grid = [[one_line(cell) for cell in row] for row in [table.header, *table.rows]]
        widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]
        grid.insert(1, ["-" * width for width in widths])
        lines = []
        for row in grid:
            gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
            cells = (row[i] + gap if i in table.left else gap + row[i] for i, gap in enumerate(gaps))
            lines.append("  ".join(cells).rstrip())
        blocks.append("\n".join([one_line(table.caption), "", *lines, "", *map(one_line, table.notes)]))
    return "\n\n".join(blocks)


def as_markdown(tables: Sequence[Table], notes: Sequence[str]) -> str:
    def text(cell: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|$#&~])", r"\\\1", one_line(cell))

    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cells) + " |"

    blocks = []
    for table in tables:
        rule = line([":--" if i in table.left else "--:" for i in range(len(table.header))])
        header, *rows = (line([*map(text, row)]) for row in [table.header, *table.rows])
        blocks += [f"### {text(table.caption)}", "\n".join([header, rule, *rows]), *map(text, table.notes)]
    return "\n\n".join([*blocks, *map(text, notes)]) + "\n"


_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi"
_MATHS = (
    dict(zip("αβγδεζηθικλμνξ", _GREEK.split(), strict=True))
    | {"π": "pi", "ρ": "rho", "σ": "sigma", "τ": "tau", "φ": "varphi", "χ": "chi", "ψ": "psi", "ω": "omega"}
    | {"Δ": "Delta", "Σ": "Sigma", "ℓ": "ell", "±": "pm", "∞": "infty", "√": "surd", "≤": "le", "≥": "ge"}
)
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"${sign}$" for sign in "<>|"}
    | {sign: f"$\\{name}$" for sign, name in _MATHS.items()}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "−": "$-$"}
    | {"[": "{[}", "*": "{*}"}  # or they would be read as part of the \\ before them
)


def as_latex(tables: Sequence[Table]) -> str:
    def text(cell: str) -> str:
        return re.sub(r"(?<![\w-])-(?=\d)", "$-$", one_line(cell).translate(_LATEX))

    blocks = ["% Needs \\usepackage{booktabs,graphicx}"]
    for table in tables:
        header, *rows = (" & ".join(map(text, row)) + r" \\" for row in [table.header, *table.rows])
        layout = "".join("l" if i in table.left else "r" for i in range(len(table.header)))
        caption = text(" ".join([table.caption.rstrip(".") + ".", *table.notes]))
        body = [rf"\begin{{tabular}}{{{layout}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        lines = [r"\begin{table}[ht]", r"\centering", _SHRINK_TO_FIT, *body, r"\end{tabular}}"]
        blocks.append("\n".join([*lines, rf"\caption{{{caption}}}", r"\end{table}"]))
    return "\n\n".join(blocks) + "\n"
