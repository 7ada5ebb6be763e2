"""The app's colours. Six roles double as the colours of chart series."""

from textual.theme import Theme

DARK = Theme(
    name="dark",
    primary="#6cb6ff",
    secondary="#c8a2ff",
    accent="#ffb35c",
    success="#6fd69a",
    warning="#f0d86e",
    error="#ff7b7b",
    foreground="#dde3ee",
    background="#11151c",
    surface="#1a202b",
    panel="#242c3a",
    variables={"border-blurred": "#3b4558", "block-cursor-background": "#2a4668", "block-cursor-foreground": "#ffffff"},
)
LIGHT = Theme(
    name="light",
    primary="#0b62c4",
    secondary="#7a3fc7",
    accent="#b85400",
    success="#17763d",
    warning="#856400",
    error="#c4262e",
    foreground="#1d2430",
    background="#fcfbf8",
    surface="#f0efea",
    panel="#e3e3df",
    dark=False,
    variables={"border-blurred": "#b9bdc4", "block-cursor-background": "#cfe1f7", "block-cursor-foreground": "#10151d"},
)
