"""`python -m cvlint`."""

import sys

if __name__ == "__main__":
    # The working folder comes first on the path, where a user's `json.py` would be run.
    if not sys.flags.safe_path:
        del sys.path[0]

    from cvlint.cli.main import main

    sys.exit(main())
