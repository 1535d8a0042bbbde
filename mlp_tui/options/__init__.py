"""What a user may ask of a run. Imports nothing heavy, so that `--help` and the first frame come quickly."""

from mlp_tui.options.asked import Options
from mlp_tui.options.table import OPTIONS, Group, Option

__all__ = ["OPTIONS", "Group", "Option", "Options"]
