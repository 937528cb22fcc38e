"""The settings, and the folder in which the stages hand files to each other."""

from pathlib import Path

import yaml

HERE = Path(__file__).parent
OUTPUT = HERE / "output"
PARAMS = yaml.safe_load((HERE / "fraud_params.yaml").read_text())
