"""The first call of trace starts to record which functions run. The second gives their text, and that of their files."""

from __future__ import annotations

import sys
from types import CodeType, FrameType

MOST_CHARACTERS = 1 << 19

ran: dict[CodeType, None] = {}


def record(frame: FrameType, event: str, _: object) -> None:
    if event == "call":
        ran[frame.f_code] = None


def bounded(texts: list[str]) -> list[str]:
    room = MOST_CHARACTERS
    return [text[: room - (room := max(0, room - len(text)))] for text in texts]


def lines_of(path: str) -> list[str]:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.readlines()
    except OSError:
        return []


def trace() -> object:
    if sys.getprofile() is not record:
        sys.setprofile(record)
        return ""
    sys.setprofile(None)
    from dis import findlinestarts

    files = {path: lines_of(path) for path in dict.fromkeys(code.co_filename for code in ran)}
    functions = []
    for code in ran:
        last = max((line or 0 for _, line in findlinestarts(code)), default=0)
        functions.append("".join(files[code.co_filename][code.co_firstlineno - 1 : last]))
    return [bounded(functions), bounded(["".join(lines) for lines in files.values()])]
