"""What each mistake was measured to cost. benchmarks/harm.py generates the figures."""

import json
from functools import cache
from pathlib import Path


@cache
def measured_harm() -> dict[str, str]:
    """By rule code, a section for its page."""
    saved = json.loads(Path(__file__).with_name("harm.json").read_bytes())
    return {
        code: f"## Measured harm\n\n{measured['sentence']}\n\n*{saved['method']}*"
        for code, measured in saved["rules"].items()
    }
