"use strict";
// The held-out half of the causes benchmark. Do not read it while working on how causes are found.
//
// Four staged implementations (encoder, decoder, parser, serializer) are correct until a fault is switched on.
// Parsers and serializers also take the decoder's and the encoder's faults; the suffix "-in-names" or
// "-in-values" confines one of those to that side of each pair.

/** @typedef {(fault: string) => boolean} On */
/** @typedef {[string, string]} Pair */
/** @typedef {(text: string) => string} Edit */

/** Each entry completes the sentence "The code …". @type {Record<string, string>} */
const MISTAKES = {
  // Clean-ups of the input
  "trims-input": "trims white space from both ends before converting",
  "chomps-newline": "removes one final line break, as if the text had been read from a file",
  "strips-tabs-and-newlines": "removes tabs and line breaks, as the URL parser does",
  "collapses-spaces": "collapses each run of spaces into one",
  "newlines-to-crlf": "rewrites every line break as CRLF before converting",
  "composes-input": "puts the input in NFC before converting",
  "no-break-space-to-space": "turns a no-break space into an ordinary space",
  "strips-invisible": "removes zero-width and other format characters",
  "backslash-to-slash": "turns backslashes into slashes, as for a Windows path",
  "merges-slashes": "merges consecutive slashes",
  "stops-at-nul": "treats a NUL in the input as its end",
  "caps-input": "silently cuts the input to 255 code units",
  "drops-lone-surrogates": "deletes lone surrogates to avoid an exception",
  "cuts-fragment": "discards everything from the first #",
  "unescapes-html-ampersand": "reads &amp; as an ampersand",
  "lower-cases": "lower-cases the text",
  "strips-quotes": "removes a pair of double quotes around the text",
  "strips-array-suffix": "removes a final [] from the text",

  // Encoding
  "decodes-first": "decodes the input first, to avoid encoding it twice",
  "skips-if-escaped": "returns the input unchanged when it holds anything that looks like an escape",
  "multiline-fast-path": "tests for text that needs no escapes with the m flag, so that one clean line is enough",
  "letter-range-a-to-z": "writes the letters as A-z, which also keeps [ \\ ] ^ and the backtick",
  "hyphen-makes-range": "leaves the hyphen unescaped in *-., which also keeps the plus sign and the comma",
  "commas-in-class": "separates the parts of its character class with commas, which keeps the comma",
  "digit-bound-too-high": "accepts digits up to 0x3A, which keeps the colon",
  "letter-bound-exclusive": "compares with < 'Z', which escapes the capital Z",
  "unicode-letters-kept": "uses a Unicode-aware test for letters and digits",
  "case-folding-class": "matches letters with the i and u flags, which keeps the long s and the Kelvin sign",
  "table-index-wraps": "looks up only the low byte of a character in its table of safe characters",
  "delete-kept": "takes the printable range to include DEL",
  "rfc2396-marks-kept": "keeps ! ' ( ) *, as RFC 2396 did",
  "star-escaped": "leaves the asterisk out of the safe set",
  "apostrophe-escaped": "escapes the apostrophe to make the result safe in HTML",
  "plus-kept": "counts the plus sign as safe",
  "slash-kept": "counts the slash as safe",
  "equals-kept": "counts the equals sign as safe",
  "ampersand-kept": "counts the ampersand as safe",
  "hash-kept": "counts # as safe",
  "braces-kept": "leaves curly braces alone so that placeholders survive",
  "brackets-escaped": "leaves square brackets out of the reserved set",
  "existing-escapes-kept": "does not escape a percent sign that two hex digits follow",
  "lookahead-one-digit": "checks only one hex digit when it decides that a percent sign starts an escape",
  "lookahead-upper-only": "recognises an existing escape only when its hex is upper case",
  "encodes-code-units": "encodes each half of a surrogate pair as a character of its own",
  "latin1-single-byte": "writes a character below U+0100 as one byte",
  "two-byte-bound-inclusive": "uses two bytes up to and including U+0800",
  "three-byte-bound-exclusive": "uses three bytes only below U+FFFF",
  "plane-mask-too-narrow": "masks the lead byte of a four-byte sequence with 3 instead of 7",
  "skips-after-astral": "advances once too often after a surrogate pair, losing the next character",
  "replaces-lone-surrogates": "writes U+FFFD for a lone surrogate instead of throwing",
  "throws-on-lone-surrogate": "throws on a lone surrogate instead of writing U+FFFD",
  "hex-unpadded": "does not pad a byte below 0x10 to two digits",
  "hex-lower-case": "writes lower-case hex",
  "hex-signed-byte": "formats bytes as signed integers, so that high ones gain FFFFFF",
  "plus-for-first-space": "replaces %20 with + without the g flag",
  "plus-before-escaping": "turns spaces into + before escaping, so that they become %2B",
  "space-as-plus": "writes a space as +, as for a form",
  "space-as-escape": "omits the step that writes a space as +",
  "marks-fixed-once": "escapes ! ' ( ) * in a second pass that lacks the g flag",
  "restores-colon": "turns %3A back into a colon for readability",

  // Decoding
  "plus-as-space": "reads + as a space outside a form",
  "first-plus-only": "replaces + with a space without the g flag",
  "plus-run-as-one-space": "replaces a whole run of + with one space",
  "plus-after-decoding": "replaces + with a space after decoding, so that %2B becomes a space",
  "fast-path-skips-plus": "returns text without a percent sign at once, before replacing +",
  "digits-by-parseint": "reads the two digits with parseInt, which accepts a sign, a space or one good digit",
  "upper-hex-only": "recognises only upper-case hex digits",
  "any-letter-is-hex": "accepts any letter as a hex digit",
  "final-escape-missed": "has a bounds check that is off by one and leaves an escape at the very end undecoded",
  "zero-byte-is-falsy": "tests the parsed byte for truth, so that %00 counts as malformed",
  "bad-escape-skips-ahead": "copies the two characters after a bad percent sign without scanning them",
  "stray-percent-dropped": "drops a percent sign that starts no escape",
  "double-percent-is-one": "reads %% as one percent sign",
  "percent-u-accepted": "decodes %uXXXX, as unescape does",
  "replacement-count-limit": "passes a flag where the count belongs, so that only 32 escapes are decoded",
  "raw-text-low-byte": "stores only the low byte of each unescaped code unit",
  "slash-left-escaped": "leaves %2F undecoded to protect path handling",
  "percent-decoded-first": "replaces %25 before the other escapes, so that its result is decoded again",
  "bom-stripped": "uses a UTF-8 decoder that removes a leading byte order mark",
  "overlong-accepted": "does not reject overlong UTF-8",
  "surrogate-bytes-accepted": "does not reject UTF-8 for a surrogate",
  "astral-truncated": "builds characters with fromCharCode, which loses the high bits",
  "lead-f4-refused": "takes lead bytes to end before F4, which refuses plane 16",
  "continuation-unchecked": "does not check that the bytes after a lead byte are continuation bytes",
  "offending-byte-swallowed": "consumes the byte that ends a broken sequence instead of reading it again",
  "unfinished-tail-lost": "never flushes its UTF-8 decoder, so that an unfinished last sequence vanishes",
  "replacement-per-byte": "writes one U+FFFD for each byte of a truncated sequence",
  "invalid-bytes-ignored": "drops bytes that are not UTF-8",
  "latin1-fallback": "reads all the bytes as Latin-1 when they are not UTF-8",
  "replacement-means-error": "detects bad UTF-8 by looking for U+FFFD in the result, and so rejects a real one",
  "input-returned-on-error": "returns the whole input undecoded when any part is malformed",
  "throws-on-bad-escape": "throws on a malformed escape",
  "buffer-not-cut": "returns its whole buffer, sized for the input, instead of the part that it filled",
  "result-through-text": "passes the decoded bytes through a UTF-8 string",
  "trims-result": "trims white space from the decoded text",
  "result-newlines-to-lf": "turns CRLF into LF in the decoded text",
  "result-controls-removed": "removes control characters from the decoded text",
  "result-nfkc": "puts the decoded text in NFKC",

  // Parsing
  "semicolon-separates": "also splits at semicolons",
  "decodes-before-splitting": "decodes %26 before it splits the text into pairs",
  "query-after-last-mark": "takes the query to be what follows the last question mark",
  "empty-pieces-kept": "makes a pair out of an empty piece",
  "stops-at-empty-piece": "ends its loop at the first empty piece",
  "pair-limit": "silently keeps only the first 100 pairs",
  "splits-at-last-equals": "splits a piece at its last equals sign",
  "value-cut-at-equals": "destructures split('='), losing what follows a second equals sign",
  "leading-marks-stripped": "removes every leading question mark instead of at most one",
  "value-stops-at-newline": "captures the value with .* and no s flag, so that it ends at a raw line break",
  "equals-decoded-early": "decodes %3D before it looks for the end of the name",
  "bare-name-undecoded": "forgets to decode a piece that has no equals sign",
  "leading-equals-missed": "tests indexOf('=') > 0, so that a leading equals sign becomes part of the name",
  "numbers-coerced": "turns values that look like numbers into numbers and back",
  "commas-split-value": "splits a value at commas into several pairs",

  // Containers and filters
  "last-duplicate-wins": "stores pairs in a map, so that a repeated name keeps only its last value",
  "first-duplicate-wins": "ignores a name that it has already seen",
  "duplicates-grouped": "groups values by name, which reorders interleaved names",
  "duplicates-joined": "joins the values of a repeated name with commas",
  "equal-pairs-merged": "removes a pair that equals an earlier one",
  "integer-names-first": "orders names as an object does, with integer names first",
  "inherited-names-dropped": "skips names found with the in operator on a plain object, such as constructor",
  "sorted-by-name": "sorts the pairs by name",
  "empty-values-dropped": "leaves out pairs whose value is empty",
  "empty-names-dropped": "leaves out pairs whose name is empty",

  // Serializing
  "equals-omitted-when-empty": "writes no equals sign before an empty value",
  "separator-by-value": "finds the last pair by comparing contents, so that an earlier equal pair gets no &",
  "html-separator": "joins pairs with &amp;",
  "template-replace": "fills a template with replace, so that an escaped name's %2 is taken for the value's slot",
  "final-equals-trimmed": "trims a final = along with the final &",
  "repeats-get-brackets": "appends [] to a name that occurs more than once",
  "output-capped": "silently cuts the result to 2048 characters",
};

const LONE_SURROGATE = /\p{Cs}/u;
const REPLACEMENT = "\uFFFD";

/** @type {Record<string, Edit>} */
const INPUT_EDITS = {
  "trims-input": (text) => text.trim(),
  "chomps-newline": (text) => text.replace(/\r?\n$/, ""),
  "strips-tabs-and-newlines": (text) => text.replace(/[\t\n\r]/g, ""),
  "collapses-spaces": (text) => text.replace(/ +/g, " "),
  "newlines-to-crlf": (text) => text.replace(/\r\n|\r|\n/g, "\r\n"),
  "composes-input": (text) => text.normalize("NFC"),
  "no-break-space-to-space": (text) => text.replaceAll("\u00A0", " "),
  "strips-invisible": (text) => text.replace(/\p{Cf}/gu, ""),
  "backslash-to-slash": (text) => text.replaceAll("\\", "/"),
  "merges-slashes": (text) => text.replace(/\/+/g, "/"),
  "stops-at-nul": (text) => text.split("\0")[0],
  "caps-input": (text) => text.slice(0, 255),
  "drops-lone-surrogates": (text) => text.replace(/\p{Cs}/gu, ""),
  "cuts-fragment": (text) => text.split("#")[0],
  "unescapes-html-ampersand": (text) => text.replaceAll("&amp;", "&"),
  "lower-cases": (text) => text.toLowerCase(),
  "strips-quotes": (text) => text.replace(/^"(.*)"$/s, "$1"),
  "strips-array-suffix": (text) => text.replace(/\[\]$/, ""),
};

/** @type {Record<string, Edit>} */
const RESULT_EDITS = {
  "bom-stripped": (text) => text.replace(/^\uFEFF/, ""),
  "plus-after-decoding": (text) => text.replaceAll("+", " "),
  "trims-result": (text) => text.trim(),
  "result-newlines-to-lf": (text) => text.replaceAll("\r\n", "\n"),
  "result-controls-removed": (text) => text.replace(/\p{Cc}/gu, ""),
  "result-nfkc": (text) => text.normalize("NFKC"),
};

/** @template T @param {Record<string, (value: T) => T>} edits @param {T} value @param {On} on @returns {T} */
function applyEdits(edits, value, on) {
  return Object.entries(edits).reduce((edited, [fault, edit]) => (on(fault) ? edit(edited) : edited), value);
}

// Encoders

/**
 * @typedef {object} Encoding
 * @property {string} marks The characters that stay raw besides letters and digits.
 * @property {boolean} [spaceAsPlus]
 * @property {boolean} [keepsEscapes]
 * @property {boolean} [rejectsSurrogates]
 */

/** @type {Encoding} */
const FORM_ENCODING = { marks: "*-._", spaceAsPlus: true };

/** @type {Record<string, Encoding>} */
const ENCODINGS = {
  "rfc3986/unreserved": { marks: "-._~" },
  "rfc3986/path-segment": { marks: "-._~!$&'()*+,;=:@" },
  "rfc3986/query-value": { marks: "-._~!$'()*,:@/?" },
  "ecma/encodeURIComponent": { marks: "-._~!'()*", rejectsSurrogates: true },
  "whatwg/form-encode": FORM_ENCODING,
  "whatwg/path": { marks: "!$%&'()*+,-./:;=@[\\]_|~" },
  "oauth1/encode": { marks: "-._~" },
  "rfc6570/reserved": { marks: "-._~:/?#[]@!$&'()*+,;=", keepsEscapes: true },
  "whatwg/form-serialize": FORM_ENCODING,
  "common/form-serialize": { marks: "-._~" },
};

/** @type {[string, RegExp][]} */
const WRONGLY_KEPT = Object.entries({
  "letter-range-a-to-z": /[A-z]/,
  "hyphen-makes-range": /[*-.]/,
  "commas-in-class": /,/,
  "digit-bound-too-high": /:/,
  "unicode-letters-kept": /[\p{L}\p{N}]/u,
  "case-folding-class": /[a-z]/iu,
  "delete-kept": /\x7F/,
  "rfc2396-marks-kept": /[!'()*]/,
  "marks-fixed-once": /[!'()*]/,
  "plus-kept": /\+/,
  "slash-kept": /\//,
  "equals-kept": /=/,
  "ampersand-kept": /&/,
  "hash-kept": /#/,
  "braces-kept": /[{}]/,
});

/** @type {[string, string][]} */
const WRONGLY_ESCAPED = Object.entries({
  "letter-bound-exclusive": "Z",
  "star-escaped": "*",
  "apostrophe-escaped": "'",
  "brackets-escaped": "[]",
});

/** @param {string} char @param {Encoding} encoding @param {On} on */
function staysRaw(char, encoding, on) {
  const key = on("table-index-wraps") ? String.fromCharCode(char.charCodeAt(0) & 0xff) : char;
  if (WRONGLY_ESCAPED.some(([fault, chars]) => on(fault) && chars.includes(key))) return false;
  if (WRONGLY_KEPT.some(([fault, pattern]) => on(fault) && pattern.test(key))) return true;
  return /[A-Za-z0-9]/.test(key) || encoding.marks.includes(key);
}

/** @param {string} digits The two characters after a percent sign. @param {On} on */
function looksEscaped(digits, on) {
  const hexDigit = on("lookahead-upper-only") ? /[0-9A-F]/ : /[0-9A-Fa-f]/;
  return hexDigit.test(digits.charAt(0)) && (on("lookahead-one-digit") || hexDigit.test(digits.charAt(1)));
}

/** @param {number} point @param {On} on */
function utf8Bytes(point, on) {
  const tail = (/** @type {number} */ shift) => 0x80 | ((point >> shift) & 0x3f);
  if (point < (on("latin1-single-byte") ? 0x100 : 0x80)) return [point];
  if (point < (on("two-byte-bound-inclusive") ? 0x801 : 0x800)) return [0xc0 | (point >> 6), tail(0)];
  if (point < (on("three-byte-bound-exclusive") ? 0xffff : 0x10000)) return [0xe0 | (point >> 12), tail(6), tail(0)];
  return [0xf0 | ((point >> 18) & (on("plane-mask-too-narrow") ? 3 : 7)), tail(12), tail(6), tail(0)];
}

/** @param {number} byte @param {On} on */
function escapeByte(byte, on) {
  const value = on("hex-signed-byte") ? ((byte << 24) >> 24) >>> 0 : byte;
  const digits = value.toString(16).padStart(on("hex-unpadded") ? 1 : 2, "0");
  return `%${on("hex-lower-case") ? digits : digits.toUpperCase()}`;
}

/** @param {string} char @param {Encoding} encoding @param {On} on */
function escapeChar(char, encoding, on) {
  let points = on("encodes-code-units") ? char.split("") : [char];
  if (LONE_SURROGATE.test(char)) {
    const rejects = encoding.rejectsSurrogates ? !on("replaces-lone-surrogates") : on("throws-on-lone-surrogate");
    if (rejects) throw new URIError("URI malformed");
    points = [REPLACEMENT];
  }
  const bytes = points.flatMap((point) => utf8Bytes(point.codePointAt(0) ?? 0, on));
  return bytes.map((byte) => escapeByte(byte, on)).join("");
}

/** @param {string} text */
function decodeIfPossible(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** @param {string} input @param {Encoding} encoding @param {On} on */
function encode(input, encoding, on) {
  let text = applyEdits(INPUT_EDITS, input, on);
  if (on("skips-if-escaped") && /%[0-9a-f]{2}/i.test(text)) return text;
  if (on("multiline-fast-path") && /^[\w.-]+$/m.test(text)) return text;
  if (on("decodes-first")) text = decodeIfPossible(text);
  if (on("plus-before-escaping")) text = text.replaceAll(" ", "+");

  const keepsEscapes = encoding.keepsEscapes || on("existing-escapes-kept");
  const spaceAsPlus = encoding.spaceAsPlus ? !on("space-as-escape") : on("space-as-plus");
  const chars = [...text];
  let result = "";
  let spaces = 0;
  for (let at = 0; at < chars.length; at++) {
    const char = chars[at];
    if (char === "%" && keepsEscapes && looksEscaped(chars.slice(at + 1, at + 3).join(""), on)) result += char;
    else if (char === " " && spaceAsPlus) result += on("plus-for-first-space") && spaces++ > 0 ? "%20" : "+";
    else result += staysRaw(char, encoding, on) ? char : escapeChar(char, encoding, on);
    if (char.length === 2 && on("skips-after-astral")) at++;
  }

  if (on("marks-fixed-once")) result = result.replace(/[!'()*]/, (mark) => escapeChar(mark, encoding, on));
  return on("restores-colon") ? result.replace(/%3A/gi, ":") : result;
}

// Decoders

/** @typedef {{ plusAsSpace?: boolean, strict?: boolean }} Decoding */

/** @type {Decoding} */
const FORM_DECODING = { plusAsSpace: true };

/** @type {Record<string, Decoding>} */
const DECODINGS = {
  "whatwg/decode-utf8": {},
  "whatwg/form-decode": FORM_DECODING,
  "rfc3986/decode-utf8": {},
  "ecma/decodeURIComponent": { strict: true },
};

/** @param {string} input @param {Decoding} decoding @param {On} on */
function prepareForDecoding(input, decoding, on) {
  let text = applyEdits(INPUT_EDITS, input, on);
  const replacesPlus = decoding.plusAsSpace ? !on("plus-after-decoding") : on("plus-as-space");
  if (replacesPlus && (text.includes("%") || !on("fast-path-skips-plus"))) {
    const plus = new RegExp(on("plus-run-as-one-space") ? "\\++" : "\\+", on("first-plus-only") ? "" : "g");
    text = text.replace(plus, " ");
  }
  return on("percent-decoded-first") ? text.replaceAll("%25", "%") : text;
}

/** @param {string} digits @param {On} on @returns {number | undefined} The byte, if the digits give one. */
function readByte(digits, on) {
  if (digits.length < 2 || (on("upper-hex-only") && /[a-f]/.test(digits))) return undefined;
  let value = NaN;
  if ((on("any-letter-is-hex") ? /^[0-9a-z]{2}$/i : /^[0-9a-f]{2}$/i).test(digits)) {
    value = parseInt(digits[0], 36) * 16 + parseInt(digits[1], 36);
  } else if (on("digits-by-parseint")) {
    value = parseInt(digits, 16);
  }
  return Number.isNaN(value) || (value === 0 && on("zero-byte-is-falsy")) ? undefined : value & 0xff;
}

/** @param {string} text @param {boolean} strict @param {On} on */
function percentDecode(text, strict, on) {
  // One character for each byte, so that digits can be read with string methods.
  const source = Buffer.from(text, on("raw-text-low-byte") ? "latin1" : "utf8").toString("latin1");
  /** @type {number[]} */
  const bytes = [];
  let budget = on("replacement-count-limit") ? 32 : Infinity;
  let at = 0;
  const copy = (/** @type {number} */ count) => {
    for (const end = Math.min(at + count, source.length); at < end; at++) bytes.push(source.charCodeAt(at));
  };
  while (at < source.length) {
    if (source[at] !== "%" || budget === 0) {
      copy(1);
      continue;
    }
    const byte = readByte(source.slice(at + 1, at + 3), on);
    if (on("percent-u-accepted") && /^%u[0-9A-Fa-f]{4}/.test(source.slice(at, at + 6))) {
      bytes.push(...Buffer.from(String.fromCharCode(parseInt(source.slice(at + 2, at + 6), 16))));
      at += 6;
    } else if (on("double-percent-is-one") && source[at + 1] === "%") {
      at++;
      copy(1);
    } else if (byte === undefined) {
      if (on("stray-percent-dropped")) at++;
      else if (strict || on("throws-on-bad-escape")) throw new URIError("URI malformed");
      else copy(1);
      if (on("bad-escape-skips-ahead")) copy(2);
    } else if ((on("final-escape-missed") && at + 3 === source.length) || (on("slash-left-escaped") && byte === 0x2f)) {
      copy(3);
    } else {
      bytes.push(byte);
      budget--;
      at += 3;
    }
  }
  return bytes;
}

/** @param {number} lead @param {On} on @returns {number} The continuation bytes due, or -1 for a bad lead. */
function continuationCount(lead, on) {
  if (lead < 0x80) return 0;
  if (lead < (on("overlong-accepted") ? 0xc0 : 0xc2) || lead > (on("lead-f4-refused") ? 0xf3 : 0xf4)) return -1;
  return lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
}

/** @param {number} lead @param {number} position @param {number} byte @param {On} on */
function continues(lead, position, byte, on) {
  if ((byte & 0xc0) !== 0x80 && !on("continuation-unchecked")) return false;
  if (position > 1) return true;
  const bits = byte & 0x3f;
  if (lead === 0xe0) return bits >= 0x20 || on("overlong-accepted");
  if (lead === 0xf0) return bits >= 0x10 || on("overlong-accepted");
  if (lead === 0xed) return bits < 0x20 || on("surrogate-bytes-accepted");
  return lead !== 0xf4 || bits < 0x10;
}

/** @param {number[]} bytes @param {boolean} strict @param {On} on */
function utf8Text(bytes, strict, on) {
  let text = "";
  for (let at = 0; at < bytes.length; ) {
    const lead = bytes[at++];
    const due = continuationCount(lead, on);
    let point = due > 0 ? lead & (0x3f >> due) : lead;
    let read = 0;
    for (; read < due && at < bytes.length && continues(lead, read + 1, bytes[at], on); read++) {
      point = (point << 6) | (bytes[at++] & 0x3f);
    }
    if (read === due) {
      text += on("astral-truncated") ? String.fromCharCode(point) : String.fromCodePoint(point);
      continue;
    }
    if (due > 0 && at === bytes.length && on("unfinished-tail-lost")) break;
    if (on("latin1-fallback")) return Buffer.from(bytes).toString("latin1");
    if (strict) throw new URIError("URI malformed");
    if (!on("invalid-bytes-ignored")) text += REPLACEMENT.repeat(on("replacement-per-byte") ? read + 1 : 1);
    if (due > 0 && on("offending-byte-swallowed")) at++;
  }
  if (on("replacement-means-error") && text.includes(REPLACEMENT)) throw new URIError("URI malformed");
  return text;
}

/** @param {string} input @param {Decoding} decoding @param {On} on */
function decode(input, decoding, on) {
  const prepared = prepareForDecoding(input, decoding, on);
  const strict = decoding.strict === true || on("input-returned-on-error");
  /** @type {Edit} */
  const convert = (part) => utf8Text(percentDecode(part, strict, on), strict, on);
  let text = prepared;
  try {
    // ECMAScript copies raw lone surrogates, which would not survive UTF-8.
    text = decoding.strict ? prepared.replace(/\P{Cs}+/gu, convert) : convert(prepared);
  } catch (error) {
    if (!on("input-returned-on-error")) throw error;
  }
  return applyEdits(RESULT_EDITS, text, on);
}

/** @param {string} input @param {On} on */
function decodeToBytes(input, on) {
  const text = prepareForDecoding(input, {}, on);
  let bytes = Buffer.from(percentDecode(text, false, on));
  if (on("result-through-text")) bytes = Buffer.from(bytes.toString());
  const result = new Uint8Array(Math.max(bytes.length, on("buffer-not-cut") ? Buffer.byteLength(text) : 0));
  result.set(bytes);
  return result;
}

// Lists of pairs

/** @param {Pair[]} pairs */
function valuesByName(pairs) {
  /** @type {Map<string, string[]>} */
  const groups = new Map();
  for (const [name, value] of pairs) {
    const values = groups.get(name) ?? [];
    values.push(value);
    groups.set(name, values);
  }
  return groups;
}

/** @param {(values: string[]) => string[]} pick @returns {(pairs: Pair[]) => Pair[]} */
function regroup(pick) {
  return (pairs) =>
    [...valuesByName(pairs)].flatMap(([name, values]) => pick(values).map((value) => pairOf(name, value)));
}

/** @param {string} name @param {string} value @returns {Pair} */
function pairOf(name, value) {
  return [name, value];
}

/** @param {Pair} pair The rank that an object gives its name: integers by value, then all the rest. */
function objectRank([name]) {
  return /^(0|[1-9]\d{0,8})$/.test(name) ? Number(name) : Number.MAX_SAFE_INTEGER;
}

/** @type {Record<string, (pairs: Pair[]) => Pair[]>} */
const LIST_EDITS = {
  "empty-values-dropped": (pairs) => pairs.filter(([, value]) => value !== ""),
  "empty-names-dropped": (pairs) => pairs.filter(([name]) => name !== ""),
  "inherited-names-dropped": (pairs) => pairs.filter(([name]) => !(name in {})),
  "equal-pairs-merged": (pairs) => [...new Map(pairs.map((pair) => [JSON.stringify(pair), pair])).values()],
  "last-duplicate-wins": regroup((values) => values.slice(-1)),
  "first-duplicate-wins": regroup((values) => values.slice(0, 1)),
  "duplicates-grouped": regroup((values) => values),
  "duplicates-joined": regroup((values) => [values.join(",")]),
  "integer-names-first": (pairs) => [...pairs].sort((left, right) => objectRank(left) - objectRank(right)),
  "sorted-by-name": (pairs) => [...pairs].sort(([left], [right]) => Number(left > right) - Number(left < right)),
  "repeats-get-brackets": (pairs) => {
    const groups = valuesByName(pairs);
    return pairs.map(([name, value]) => [groups.get(name)?.length === 1 ? name : `${name}[]`, value]);
  },
};

// Parsers

/** @param {string} piece @param {On} on @returns {string[]} The name, then the value if there is one. */
function splitPiece(piece, on) {
  const at = on("splits-at-last-equals") ? piece.lastIndexOf("=") : piece.indexOf("=");
  if (at < (on("leading-equals-missed") ? 1 : 0)) return [piece];
  const value = piece.slice(at + 1);
  return [piece.slice(0, at), on("value-cut-at-equals") ? value.split("=")[0] : value];
}

/** @param {string} input @param {On} on */
function parse(input, on) {
  // A clean-up without a suffix acts on the whole text, and not again on each name and value.
  /** @type {(side: string) => On} */
  const onIn = (side) => (fault) => on(`${fault}-in-${side}`) || (on(fault) && !(fault in INPUT_EDITS));
  const [onInNames, onInValues] = [onIn("names"), onIn("values")];

  let text = applyEdits(INPUT_EDITS, input, on);
  if (on("leading-marks-stripped")) text = text.replace(/^\?+/, "");
  if (on("query-after-last-mark")) text = text.slice(text.lastIndexOf("?") + 1);
  if (on("decodes-before-splitting")) text = text.replaceAll("%26", "&");

  /** @type {Pair[]} */
  const pairs = [];
  for (const piece of text === "" ? [] : text.split(on("semicolon-separates") ? /[&;]/ : "&")) {
    if (piece === "" && on("stops-at-empty-piece")) break;
    if (piece === "" && !on("empty-pieces-kept")) continue;
    const parts = splitPiece(on("equals-decoded-early") ? piece.replace(/%3D/gi, "=") : piece, on);
    const bare = parts.length === 1;
    const name = bare && on("bare-name-undecoded") ? piece : decode(parts[0], FORM_DECODING, onInNames);
    const rawValue = (on("value-stops-at-newline") ? parts[1]?.match(/.*/)?.[0] : parts[1]) ?? "";
    for (const item of on("commas-split-value") ? rawValue.split(",") : [rawValue]) {
      const value = decode(item, FORM_DECODING, onInValues);
      pairs.push([name, on("numbers-coerced") && /^-?\d+(\.\d+)?$/.test(value) ? String(Number(value)) : value]);
    }
  }
  return applyEdits(LIST_EDITS, on("pair-limit") ? pairs.slice(0, 100) : pairs, on);
}

// Serializers

/** @param {Pair[]} input @param {Encoding} encoding @param {On} on */
function serialize(input, encoding, on) {
  /** @type {(text: string, side: string) => string} */
  const encodeIn = (text, side) => encode(text, encoding, (fault) => on(fault) || on(`${fault}-in-${side}`));
  const pieces = applyEdits(LIST_EDITS, input, on).map((pair) => {
    const [name, value] = [encodeIn(pair[0], "names"), encodeIn(pair[1], "values")];
    if (value === "" && on("equals-omitted-when-empty")) return name;
    return on("template-replace") ? "%1=%2".replace("%1", () => name).replace("%2", () => value) : `${name}=${value}`;
  });

  const separator = on("html-separator") ? "&amp;" : "&";
  const last = pieces.length - 1;
  let text = "";
  pieces.forEach((piece, at) => {
    const isLast = on("separator-by-value") ? piece === pieces[last] : at === last;
    text += isLast ? piece : piece + separator;
  });
  if (on("final-equals-trimmed")) text = text.replace(/=$/, "");
  return on("output-capped") ? text.slice(0, 2048) : text;
}

// The functions

/** For each profile, one list of faults for each function. @type {Record<string, string[][]>} */
const FUNCTIONS = {
  "rfc3986/unreserved": [
    ["marks-fixed-once"],
    ["letter-range-a-to-z", "hex-unpadded"],
    ["commas-in-class", "case-folding-class", "chomps-newline"],
  ],
  "rfc3986/path-segment": [["table-index-wraps"], ["slash-kept", "backslash-to-slash", "decodes-first"]],
  "rfc3986/query-value": [
    ["multiline-fast-path"],
    ["plus-kept", "latin1-single-byte"],
    ["existing-escapes-kept", "hash-kept", "trims-input", "encodes-code-units"],
  ],
  "ecma/encodeURIComponent": [
    ["two-byte-bound-inclusive"],
    ["replaces-lone-surrogates", "skips-after-astral"],
    ["apostrophe-escaped", "restores-colon", "composes-input"],
  ],
  "whatwg/form-encode": [
    ["plus-for-first-space", "collapses-spaces"],
    ["hyphen-makes-range"],
    ["plus-before-escaping", "no-break-space-to-space", "star-escaped", "strips-invisible"],
  ],
  "whatwg/path": [
    ["delete-kept", "merges-slashes"],
    ["braces-kept", "strips-tabs-and-newlines", "plane-mask-too-narrow"],
  ],
  "oauth1/encode": [
    ["skips-if-escaped"],
    ["unicode-letters-kept", "hex-signed-byte"],
    ["rfc2396-marks-kept", "space-as-plus", "letter-bound-exclusive", "caps-input"],
  ],
  "rfc6570/reserved": [
    ["lookahead-one-digit", "lookahead-upper-only"],
    ["brackets-escaped", "drops-lone-surrogates", "three-byte-bound-exclusive"],
  ],

  "whatwg/decode-utf8": [
    ["replacement-per-byte"],
    ["bad-escape-skips-ahead"],
    ["bom-stripped", "latin1-fallback"],
    ["digits-by-parseint", "final-escape-missed", "astral-truncated"],
    ["offending-byte-swallowed", "unfinished-tail-lost", "percent-u-accepted", "plus-as-space"],
  ],
  "whatwg/form-decode": [
    ["fast-path-skips-plus"],
    ["first-plus-only", "input-returned-on-error"],
    ["plus-after-decoding", "trims-result", "surrogate-bytes-accepted"],
    ["plus-run-as-one-space", "result-newlines-to-lf", "double-percent-is-one"],
  ],
  "rfc3986/decode-utf8": [
    ["replacement-count-limit"],
    ["percent-decoded-first", "slash-left-escaped"],
    ["invalid-bytes-ignored", "result-nfkc"],
    ["upper-hex-only", "stray-percent-dropped", "cuts-fragment"],
  ],
  "ecma/decodeURIComponent": [
    ["continuation-unchecked"],
    ["replacement-means-error"],
    ["overlong-accepted", "lead-f4-refused"],
    ["any-letter-is-hex", "zero-byte-is-falsy", "plus-as-space", "bom-stripped"],
  ],
  "whatwg/percent-decode": [
    ["buffer-not-cut"],
    ["raw-text-low-byte", "digits-by-parseint"],
    ["result-through-text", "throws-on-bad-escape"],
    ["stops-at-nul", "zero-byte-is-falsy", "upper-hex-only"],
  ],

  "whatwg/form-parse": [
    ["splits-at-last-equals"],
    ["integer-names-first"],
    ["bare-name-undecoded"],
    ["stops-at-empty-piece"],
    ["plus-after-decoding-in-values"],
    ["pair-limit"],
    ["value-cut-at-equals", "value-stops-at-newline"],
    ["semicolon-separates", "unescapes-html-ampersand"],
    ["last-duplicate-wins", "lower-cases-in-names"],
    ["leading-equals-missed", "first-plus-only"],
    ["numbers-coerced", "trims-result-in-names"],
    ["decodes-before-splitting", "percent-decoded-first-in-values"],
    ["empty-pieces-kept", "cuts-fragment", "input-returned-on-error"],
    ["duplicates-grouped", "strips-array-suffix-in-names", "commas-split-value"],
    ["equals-decoded-early", "query-after-last-mark", "latin1-fallback-in-values"],
    ["inherited-names-dropped", "fast-path-skips-plus-in-names", "digits-by-parseint"],
    ["leading-marks-stripped", "strips-quotes-in-values", "bom-stripped"],
    ["first-duplicate-wins", "empty-names-dropped", "value-cut-at-equals", "throws-on-bad-escape"],
    ["trims-input", "result-controls-removed-in-values", "semicolon-separates", "raw-text-low-byte"],
    ["duplicates-joined", "final-escape-missed-in-names", "percent-u-accepted", "result-newlines-to-lf-in-values"],
    ["equal-pairs-merged"],
  ],

  "whatwg/form-serialize": [
    ["separator-by-value"],
    ["newlines-to-crlf-in-values"],
    ["template-replace"],
    ["output-capped"],
    ["equals-omitted-when-empty", "space-as-escape-in-names"],
    ["sorted-by-name", "rfc2396-marks-kept"],
    ["final-equals-trimmed", "equals-kept-in-values"],
    ["throws-on-lone-surrogate", "encodes-code-units-in-names"],
    ["repeats-get-brackets", "letter-range-a-to-z-in-names", "plus-for-first-space"],
    ["integer-names-first", "digit-bound-too-high", "strips-invisible-in-values"],
    ["html-separator", "hex-lower-case-in-values", "hex-unpadded"],
    ["empty-values-dropped", "trims-input-in-values", "star-escaped", "existing-escapes-kept-in-names"],
    ["duplicates-grouped", "plus-kept-in-values", "plus-before-escaping-in-names", "drops-lone-surrogates"],
  ],
  "common/form-serialize": [
    ["ampersand-kept-in-values"],
    ["duplicates-joined"],
    ["skips-if-escaped-in-values"],
    ["equals-kept-in-names", "empty-names-dropped"],
    ["last-duplicate-wins", "latin1-single-byte-in-values"],
    ["plus-kept", "lower-cases-in-names", "equal-pairs-merged"],
    ["decodes-first-in-values", "stops-at-nul-in-names", "unicode-letters-kept"],
    ["hash-kept", "caps-input-in-values", "composes-input-in-names", "inherited-names-dropped"],
  ],
};

/** @param {string} fault */
function describe(fault) {
  const [, mistake, side] = /^(.*?)(?:-in-(names|values))?$/.exec(fault) ?? [];
  if (!Object.hasOwn(MISTAKES, mistake)) throw new Error(`unknown fault: ${fault}`);
  return `${side ? `In ${side} only, the` : "The"} code ${MISTAKES[mistake]}.`;
}

/** @param {string} profile @param {On} on @returns {(x: any) => string | Uint8Array | Pair[]} */
function implement(profile, on) {
  if (profile === "whatwg/form-parse") return (x) => parse(x, on);
  if (profile === "whatwg/percent-decode") return (x) => decodeToBytes(x, on);
  if (profile.endsWith("/form-serialize")) return (x) => serialize(x, ENCODINGS[profile], on);
  if (profile in DECODINGS) return (x) => decode(x, DECODINGS[profile], on);
  return (x) => encode(x, ENCODINGS[profile], on);
}

module.exports = Object.entries(FUNCTIONS).flatMap(([profile, faultLists]) =>
  faultLists.map((faults, index) => ({
    id: `unseen-${profile.replace("/", "-").toLowerCase()}-${index + 1}`,
    profile,
    faults: Object.fromEntries(faults.map((fault) => [fault, describe(fault)])),
    // The shared stages ask about every fault, but the caller knows only this function's.
    make: (/** @type {On} */ on) => implement(profile, (fault) => faults.includes(fault) && on(fault)),
  })),
);
