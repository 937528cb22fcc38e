"""Recent parses by their code, so that a keystroke costs one statement."""

import gc
from collections import OrderedDict
from collections.abc import Sequence

from cvlint.source.parsing import Parse


class ParseCache:
    """Holds `capacity` characters of code, or the latest document if that is more."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._parses: OrderedDict[str, Parse] = OrderedDict()
        self.size = 0

    def parse_all(self, codes: Sequence[str]) -> list[Parse]:
        # Trees have no cycles, and collecting while they grow adds half to the time.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            parses = [self._parse(code) for code in codes]
        finally:
            if was_collecting:
                gc.enable()
        in_use = len(set(codes))
        while self.size > self.capacity and len(self._parses) > in_use:
            self.size -= len(self._parses.popitem(last=False)[0])
        return parses

    def _parse(self, code: str) -> Parse:
        if code in self._parses:
            self._parses.move_to_end(code)
        else:
            self._parses[code] = Parse(code)
            self.size += len(code)
        return self._parses[code]
