"""Numbers and tables, in plain text, Markdown and LaTeX."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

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
