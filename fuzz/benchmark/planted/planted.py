"""Percent encoders and decoders with planted faults, as a benchmark for fuzzers."""

import re
from collections.abc import Iterator
from urllib.parse import quote_from_bytes, unquote_to_bytes

_ESCAPE = re.compile(rb"%[0-9A-Fa-f]{2}")
_TOKEN = re.compile(rb"%([0-9A-Fa-f]{2})|.", re.DOTALL)


def encode(data: bytes) -> bytes:
    """The sound encoder."""
    return quote_from_bytes(data, safe="").encode()


def decode(data: bytes) -> bytes:
    """The sound decoder."""
    return unquote_to_bytes(data)


def _text(data: bytes) -> str | None:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None


def _chunks(data: bytes, size: int) -> Iterator[bytes]:
    return (data[at : at + size] for at in range(0, len(data), size))


def _tokens(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each decoded byte, with the one or three bytes of input that it came from."""
    return ((int(m[1], 16) if m[1] else m[0][0], m[0]) for m in _TOKEN.finditer(data))


def letter_range_too_wide(data: bytes) -> bytes:
    """The fast path for blocks of 32 letters tests the range A-z, which also holds punctuation."""
    return b"".join(b if re.fullmatch(rb"[A-z]{32}", b) else encode(b) for b in _chunks(data, 32))


def character_split_by_chunk(data: bytes) -> bytes:
    """Text is converted in chunks of 256 bytes, so a character across a boundary is replaced."""
    if _text(data) is None:
        return encode(data)
    return b"".join(encode(chunk.decode(errors="replace").encode()) for chunk in _chunks(data, 256))


def wide_text_assumes_three_bytes(data: bytes) -> bytes:
    """The bulk path for 16 or more wide characters takes each to be three bytes long."""
    text = _text(data)
    if text and len(text) >= 16 and ord(min(text)) >= 0x800:
        return encode(data[: len(text) * 3])
    return encode(data)


def output_cut_at_path_max(data: bytes) -> bytes:
    """The output is cut at the size of a path buffer."""
    return encode(data)[:4095]


def escape_table_fills_up(data: bytes) -> bytes:
    """Escapes are interned in a table of 96 entries, and a byte that finds it full takes the last."""
    table: dict[bytes, bytes] = {}

    def intern(match: re.Match[bytes]) -> bytes:
        if match[0] not in table and len(table) < 96:
            table[match[0]] = encode(match[0])
        return table.get(match[0]) or next(reversed(table.values()))

    return re.sub(rb"[^\w.~-]", intern, data)


def segment_cache_ignores_case(data: bytes) -> bytes:
    """A long path segment reuses the result of the one before when they differ only in case."""
    segments = data.split(b"/")
    for i in range(1, len(segments)):
        if len(segments[i]) >= 8 and segments[i].lower() == segments[i - 1].lower():
            segments[i] = segments[i - 1]
    return encode(b"/".join(segments))


def emoji_joiner_dropped(data: bytes) -> bytes:
    """A zero-width joiner after an astral character is dropped."""
    text = _text(data)
    if text is None:
        return encode(data)
    return encode(re.sub(r"(?<=[\U00010000-\U0010ffff])\u200d", "", text).encode())


def combining_marks_capped(data: bytes) -> bytes:
    """A cluster has room for four combining marks, and further ones are lost."""
    text = _text(data)
    if text is None:
        return encode(data)
    return encode(re.sub(r"[\u0300-\u036f]+", lambda marks: marks[0][:4], text).encode())


def ideographic_space_trimmed(data: bytes) -> bytes:
    """An ideographic space at the end of other text is trimmed."""
    text = _text(data)
    if text is None:
        return encode(data)
    return encode(text.rstrip("\u3000").encode() or data)


def placeholder_kept(data: bytes) -> bytes:
    """The first template placeholder in double braces is left unescaped."""
    head, opening, rest = data.partition(b"{{")
    if match := re.match(rb"[A-Za-z]+\}\}", rest):
        return encode(head) + opening + match[0] + encode(rest[match.end() :])
    return encode(data)


def cidr_slash_kept(data: bytes) -> bytes:
    """The slash of an IPv4 network in CIDR notation is left unescaped."""
    return data if re.fullmatch(rb"\d{1,3}(\.\d{1,3}){3}/\d{1,3}", data) else encode(data)


def amp_entity_collapsed(data: bytes) -> bytes:
    """The HTML entity for an ampersand is collapsed before encoding."""
    return encode(data.replace(b"&amp;", b"&"))


def parent_segment_removed(data: bytes) -> bytes:
    """A parent directory segment between slashes is removed."""
    return encode(data.replace(b"/../", b"/"))


def script_scheme_removed(data: bytes) -> bytes:
    """A leading script scheme, in either case, is removed."""
    return encode(re.sub(rb"(?i)^javascript:", b"", data))


def mime_word_kept(data: bytes) -> bytes:
    """A MIME encoded word is taken to be safe and returned as it is."""
    return data if re.fullmatch(rb"=\?[^?]+\?[BQ]\?[^?]*\?=", data) else encode(data)


def dense_block_assumes_upper_case(data: bytes) -> bytes:
    """The fast path for a block of eight escapes takes their digits to be in upper case."""

    def nibble(digit: int) -> int:
        return digit - 48 if digit <= 57 else digit - 55

    dense = re.match(rb"(?:(?:%[0-9A-Fa-f]{2}){8})+", data)
    end = dense.end() if dense else 0
    head = bytes((nibble(high) << 4 | nibble(low)) & 0xFF for _, high, low in _chunks(data[:end], 3))
    return head + decode(data[end:])


def run_buffer_drops_a_byte(data: bytes) -> bytes:
    """A run of escapes is gathered in a 64-byte buffer, and the one that finds it full is lost."""
    out = bytearray()
    held = 0
    for byte, raw in _tokens(data):
        held = held + 1 if len(raw) == 3 else 0
        if held > 64:
            held = 0
        else:
            out.append(byte)
    return bytes(out)


def error_budget_runs_out(data: bytes) -> bytes:
    """After 32 stray percent signs the decoder gives up and copies the rest."""
    for errors, stray in enumerate(re.finditer(rb"%(?![0-9A-Fa-f]{2})", data), 1):
        if errors == 32:
            return decode(data[: stray.end()]) + data[stray.end() :]
    return decode(data)


def gap_length_wraps(data: bytes) -> bytes:
    """The distance between two escapes is kept in a byte, so a long stretch between them is cut."""
    out = bytearray()
    at = 0
    for escape in _ESCAPE.finditer(data):
        gap = (escape.start() - at) & 0xFF if at else escape.start()
        out += data[at : at + gap] + decode(escape[0])
        at = escape.end()
    return bytes(out) + data[at:]


def memo_full_keeps_escape(data: bytes) -> bytes:
    """The memo of escapes has 32 entries, and a new escape that finds it full is left undecoded."""
    memo: dict[bytes, bytes] = {}

    def look_up(escape: re.Match[bytes]) -> bytes:
        key = escape[0].upper()
        if key not in memo and len(memo) < 32:
            memo[key] = decode(key)
        return memo.get(key, escape[0])

    return _ESCAPE.sub(look_up, data)


def field_cache_keyed_by_prefix(data: bytes) -> bytes:
    """A field with escapes reuses the last result when the length and first six bytes agree."""
    fields = data.split(b"&")
    for i in range(1, len(fields)):
        old, new = fields[i - 1], fields[i]
        if len(old) == len(new) and old[:6] == new[:6] and _ESCAPE.search(new):
            fields[i] = old
    return decode(b"&".join(fields))


def percent_rescanned(data: bytes) -> bytes:
    """A decoded percent sign is scanned again, so the digits after it are decoded too."""
    return re.sub(rb"%(?:25)?([0-9A-Fa-f]{2})", lambda m: bytes([int(m[1], 16)]), data)


def stale_nibble(data: bytes) -> bytes:
    """The digit of an abandoned escape stays in the accumulator and taints an escape right after it."""

    def accumulate(match: re.Match[bytes]) -> bytes:
        stale = int(match[2], 16) if match[2] else 0
        return (match[1] or b"") + bytes([int(match[3], 16) | stale])

    return re.sub(rb"(%([0-9A-Fa-f]))?%([0-9A-Fa-f]{2})", accumulate, data)


def unfinished_sequence_lost(data: bytes) -> bytes:
    """A four-byte character that breaks off after three escapes is never flushed."""
    out = bytearray()
    run = 0
    for byte, raw in _tokens(data):
        if len(raw) == 1 and run >= 3 and re.fullmatch(rb"[\xf0-\xf4][\x80-\xbf]{2}", out[-3:]):
            del out[-3:]
        run = run + 1 if len(raw) == 3 else 0
        out.append(byte)
    return bytes(out)


def escaped_bom_dropped(data: bytes) -> bytes:
    """An escaped byte order mark in front of other text is dropped."""
    return decode(re.sub(rb"(?is)^%EF%BB%BF(?=.)", b"", data))


def percent_u_accepted(data: bytes) -> bytes:
    """The %uXXXX escapes of JavaScript's escape are decoded too."""

    def convert(match: re.Match[bytes]) -> bytes:
        if not match[1]:
            return decode(match[0])
        unit = int(match[1], 16)
        return match[0] if 0xD800 <= unit <= 0xDFFF else chr(unit).encode()

    return re.sub(rb"%u([0-9A-Fa-f]{4})|%[0-9A-Fa-f]{2}", convert, data)


def escaped_traversal_removed(data: bytes) -> bytes:
    """A fully escaped step to the parent directory is removed."""
    return b"".join(map(decode, re.split(rb"(?i)%2e%2e%2f", data)))


def escaped_tag_refused(data: bytes) -> bytes:
    """Input whose escaped angle brackets would make a tag is left undecoded."""
    return data if re.search(rb"(?i)%3c[a-z]+%3e", data) else decode(data)


def environment_variable_kept(data: bytes) -> bytes:
    """A leading Windows variable, capitals between percent signs and then a backslash, is kept."""
    if match := re.match(rb"%[A-Z]*%\\", data):
        return match[0] + decode(data[match.end() :])
    return decode(data)


def character_reference_resolved(data: bytes) -> bytes:
    """A numeric character reference that comes out of decoding is resolved too."""
    out = decode(data)
    head, _, rest = out.partition(b"&#")
    if len(out) < len(data) and re.match(rb"\d\d;", rest):
        return head + bytes([int(rest[:2])]) + rest[3:]
    return out
