"""Prints a hash of all that the build reads. A test compares it with the one stored by the build.

Building again and comparing would not do: the output depends on the folder that it is made in.
"""

import hashlib
from pathlib import Path

HERE = Path(__file__).parent
INPUTS = ("package*.json", "tsconfig.json", "schema/*.json", "src/**/*.ts", "style/*.css")

digest = hashlib.sha256()
for path in sorted(path for pattern in INPUTS for path in HERE.glob(pattern)):
    name = path.relative_to(HERE).as_posix()
    digest.update(f"{name}\0{path.read_text(encoding='utf-8')}\0".encode())
print(digest.hexdigest())
