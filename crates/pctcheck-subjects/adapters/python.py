"""The adapter behind --python. Its arguments are STRINGS, SETUP and EXPRESSION."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from struct import pack, unpack
from types import ModuleType

LIST, MAP, TEXT, BYTES, NULL, OTHER, ERROR = b"lmtbnoe"


def put(value: object, heads: list[int], data: list[bytes], depth: int) -> None:
    if isinstance(value, str):
        tag, payload = TEXT, value.encode("utf-8", "surrogatepass")
    elif isinstance(value, (bytes, bytearray, memoryview)):
        tag, payload = BYTES, bytes(value)
    elif value is None:
        tag, payload = NULL, b""
    elif isinstance(value, Iterable) and depth < 7:
        items = list(value.items() if isinstance(value, Mapping) else value)
        # The web frameworks' multi-valued dicts show only one value of a name in items().
        if isinstance(value, Mapping) and hasattr(value, "getlist"):
            items = [(name, value.getlist(name)) for name in dict.fromkeys(value)]
        heads.append(len(items) << 8 | (MAP if isinstance(value, Mapping) else LIST))
        for item in items:
            put(item, heads, data, depth + 1)
        return
    else:
        tag, payload = OTHER, type(value).__name__.encode()
    heads.append(len(payload) << 8 | tag)
    data.append(payload)


def values(heads: tuple[int, ...], data: bytes, as_bytes: bool) -> Iterable[object]:
    """The inputs of a request: all strings, or all lists of pairs."""
    at = 0
    pieces = [data[at : (at := at + (head >> 8))] for head in heads if head & 255 != LIST]
    texts: Iterator[object] = iter(pieces)
    if not as_bytes:
        texts = iter([piece.decode("utf-8", "surrogatepass") for piece in pieces])
    if heads[0] & 255 != LIST:
        return texts
    lists, at = [], 0
    while at < len(heads):
        lists.append([(next(texts), next(texts)) for _ in range(heads[at] >> 8)])
        at += 1 + 3 * len(lists[-1])
    return lists


def answer(call: Callable[[object], object], inputs: Iterable[object]) -> bytes:
    heads: list[int] = []
    data: list[bytes] = []
    for x in inputs:
        try:
            result = call(x)
            if type(result) is str and result.isascii():
                heads.append(len(result) << 8 | TEXT)
                data.append(result.encode())
                continue
            if hasattr(result, "__await__"):
                result = __import__("asyncio").run(result)
            # An iterator may raise halfway, so its parts are gathered apart.
            own_heads: list[int] = []
            own_data: list[bytes] = []
            put(result, own_heads, own_data, 0)
            heads += own_heads
            data += own_data
        except Exception as error:
            text = f"{type(error).__name__}: {error}"[:300].encode("utf-8", "replace")
            heads.append(len(text) << 8 | ERROR)
            data.append(text)
    body = b"".join(data)
    if len(body) >> 24:
        # A head could not hold such a size, and pctcheck reads no further.
        return pack("<II", len(heads), min(len(body), 0xFFFFFFFF))
    return pack(f"<{2 + len(heads)}I", len(heads), len(body), *heads) + body


def main(strings: str, setup: str, expression: str) -> None:
    del sys.argv[1:]
    # Bytecode is told from its source by a time in seconds, so it can outlive a quick edit.
    sys.dont_write_bytecode = True
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        # The function cannot read or print into the protocol.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        # Dataclasses, enums and pickle look a class's module up by its name.
        module = sys.modules["pctcheck_subject"] = ModuleType("pctcheck_subject")
        exec(compile(setup, "<setup>", "exec", dont_inherit=True), vars(module))
        source = f"lambda x: (\n{expression}\n)"
        call = eval(compile(source, "<expression>", "eval", dont_inherit=True), vars(module))
        replies.write(f"pctcheck 1 {strings} python {sys.version.split()[0]}\n".encode())
        replies.flush()
        while header := requests.read(8):
            count, size = unpack("<II", header)
            heads = unpack(f"<{count}I", requests.read(4 * count))
            replies.write(answer(call, values(heads, requests.read(size), strings == "bytes")))
            replies.flush()


main(*sys.argv[1:])
