"""`python -m cvlint`."""

import sys

from cvlint.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
