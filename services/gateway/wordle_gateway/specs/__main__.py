"""`python -m wordle_gateway.specs FOLDER` writes both specs there."""

import sys
from pathlib import Path

from wordle_gateway.specs.files import spec_files

if len(sys.argv) != 2:
    sys.exit("usage: python -m wordle_gateway.specs FOLDER")
folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for name, content in spec_files().items():
    (folder / name).write_bytes(content)
