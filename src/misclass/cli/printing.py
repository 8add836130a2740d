"""What both commands print besides their summary."""

import json
import sys
from typing import Any


def print_json(summary: dict[str, Any]) -> None:
    """Print strict JSON, which has no NaN or infinity."""
    print(json.dumps(summary, indent=2, allow_nan=False))


def print_notes(notes: list[str]) -> None:
    """Tell the user what was assumed, skipped or changed."""
    for note in notes:
        print(f"misclass: note: {note}", file=sys.stderr)
