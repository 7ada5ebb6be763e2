"""Text, numbers, bars and charts as lines of cells. Nothing here knows about bandits."""
