"use strict";

// Faulty functions with known causes: four staged implementations, each correct until a named fault is switched on.

/** @typedef {(fault: string) => boolean} On */
/** @typedef {[string, string]} Pair */
/** @typedef {Record<string, [string, (text: string) => string]>} Steps A sentence and a rewrite for each fault. */

const REPLACEMENT = "\uFFFD";
const LONE_SURROGATES = /\p{Surrogate}/gu;
const ANY_ESCAPE = /%[0-9a-f]{2}/i;

/** @param {Steps} steps @param {On} on @param {string} text */
function runSteps(steps, on, text) {
  return Object.entries(steps).reduce((result, [fault, [, rewrite]]) => (on(fault) ? rewrite(result) : result), text);
}

/** Adds the faults that are on for one side of a pair only. @param {On} on @param {"names" | "values"} side */
function within(on, side) {
  return (/** @type {string} */ fault) => on(fault) || on(`${fault}-in-${side}`);
}

/** Mistakes made on plain text: before encoding, or after decoding. @type {Steps} */
const PLAIN_TEXT_STEPS = {
  "trim": ["Trims white space from both ends of the plain text.", (text) => text.trim()],
  "chomp": ["Removes a final line break from the plain text.", (text) => text.replace(/\r?\n$/, "")],
  "collapse-spaces": ["Collapses each run of spaces into one.", (text) => text.replace(/ +/g, " ")],
  "strip-controls": ["Deletes control characters from the plain text.", (text) => text.replace(/\p{Cc}/gu, "")],
  "strip-invisible": ["Deletes zero-width and other format characters.", (text) => text.replace(/\p{Cf}/gu, "")],
  "stop-at-nul": ["Ends the plain text at the first NUL, like a C string.", (text) => text.split("\0")[0]],
  "newline-to-crlf": ["Rewrites every line break as CR LF.", (text) => text.replace(/\r\n|\r|\n/g, "\r\n")],
  "crlf-to-lf": ["Rewrites CR LF as LF.", (text) => text.replaceAll("\r\n", "\n")],
  "nfc": ["Normalises the plain text to NFC.", (text) => text.normalize("NFC")],
  "nfd": ["Normalises the plain text to NFD.", (text) => text.normalize("NFD")],
  "nbsp-to-space": ["Turns a no-break space into a space.", (text) => text.replaceAll("\u00A0", " ")],
  "lower-case": ["Lower-cases the plain text.", (text) => text.toLowerCase()],
  "backslash-to-slash": ["Turns backslashes into slashes.", (text) => text.replaceAll("\\", "/")],
  "merge-slashes": ["Collapses each run of slashes into one.", (text) => text.replace(/\/+/g, "/")],
  "strip-trailing-slash": ["Removes a trailing slash.", (text) => text.replace(/\/$/, "")],
  "add-slashes": ["Puts a backslash before each quote.", (text) => text.replace(/["']/g, "\\$&")],
  "html-escape": [
    "Rewrites angle brackets in the plain text as HTML entities.",
    (text) => text.replaceAll("<", "&lt;").replaceAll(">", "&gt;"),
  ],
  "unquote": ["Removes double quotes around the plain text.", (text) => text.replace(/^"(.*)"$/s, "$1")],
  "dot-to-underscore": ["Turns dots into underscores, as PHP does.", (text) => text.replaceAll(".", "_")],
  "strip-array-suffix": ["Removes a trailing [].", (text) => text.replace(/\[\]$/, "")],
  "coerce-number": [
    "Passes text that looks like a number through Number.",
    (text) => (/^\d+(\.\d+)?$/.test(text) ? String(Number(text)) : text),
  ],
  "limit-255": ["Cuts the plain text after 255 code units.", (text) => text.slice(0, 255)],
};

// Encoding

/** @typedef {{ raw: string, spaceAsPlus?: boolean, keepsEscapes?: boolean, rejectsSurrogates?: boolean }} EncodeSet */

/** `raw` lists what stays unescaped besides letters and digits. @type {Record<string, EncodeSet>} */
const ENCODE_SETS = {
  "rfc3986/unreserved": { raw: "-._~" },
  "rfc3986/path-segment": { raw: "-._~!$&'()*+,;=:@" },
  "rfc3986/query-value": { raw: "-._~!$'()*,;:@/?" },
  "ecma/encodeURIComponent": { raw: "-._~!'()*", rejectsSurrogates: true },
  "whatwg/form-encode": { raw: "*-._", spaceAsPlus: true },
  "whatwg/path": { raw: "!$%&'()*+,-./:;=@[\\]_|~" },
  "oauth1/encode": { raw: "-._~" },
  "rfc6570/reserved": { raw: "-._~:/?#[]@!$&'()*+,;=", keepsEscapes: true },
  "whatwg/form-serialize": { raw: "*-._", spaceAsPlus: true },
  "common/form-serialize": { raw: "-._~" },
};

/** A sentence, the characters concerned, and whether they now stay raw. @type {[string, string, RegExp, boolean][]} */
const CLASS_FAULTS = [
  ["range-A-z", "Writes the letter range as A-z, which takes in six punctuation marks.", /[[\\\]^_`]/, true],
  ["hyphen-range", "Leaves the hyphen in *-. unescaped, so the class takes in + and the comma.", /[*-.]/, true],
  ["digit-range-long", "Ends the digit range one too late, which takes in the colon.", /:/, true],
  ["digit-range-short", "Writes the digit range as 1-9, so 0 is escaped.", /0/, false],
  ["letter-range-short", "Compares with < for the end of the capitals, so Z is escaped.", /Z/, false],
  ["unicode-letters-raw", "Tests for letters and digits in the Unicode sense.", /[\p{L}\p{N}]/u, true],
  ["rfc2396-marks", "Keeps the marks of RFC 2396 raw.", /[!'()*~]/, true],
  ["slash-raw", "Counts the slash as safe.", /\//, true],
  ["plus-raw", "Counts the plus sign as safe.", /\+/, true],
  ["percent-raw", "Leaves the percent sign out of the characters to escape.", /%/, true],
  ["equals-raw", "Counts the equals sign as safe.", /=/, true],
  ["whole-uri-set", "Uses the safe set of a whole URI for one component.", /[;/?:@&=+$,#]/, true],
  ["brackets-raw", "Keeps square brackets raw for readability.", /[[\]]/, true],
  ["delete-raw", "Tests for codes above 127, not 126, so DEL stays raw.", /\x7F/, true],
  ["caret-raw", "Leaves the caret out of the characters to escape.", /\^/, true],
  ["tilde-escaped", "Leaves the tilde out of the safe set.", /~/, false],
  ["star-escaped", "Leaves the asterisk out of the safe set.", /\*/, false],
  ["bar-escaped", "Leaves the vertical bar out of the safe set.", /\|/, false],
  ["brackets-escaped", "Leaves square brackets out of the safe set.", /[[\]]/, false],
];

/** @type {Steps} */
const ENCODED_TEXT_STEPS = {
  "percent-last": [
    "Escapes the percent sign after the space, so the space is escaped twice.",
    (text) => text.replaceAll("%20", "%2520"),
  ],
  "restore-first-slash": [
    "Turns the escape of a leading slash back into a slash.",
    (text) => text.replace(/^%2F/, "/"),
  ],
  "restore-braces": [
    "Restores the braces around what looks like a template placeholder.",
    (text) => text.replace(/%7B(\w+)%7D/g, "{$1}"),
  ],
  "wrap-lines": ["Folds the encoded text after 76 columns.", (text) => text.replace(/.{76}(?=.)/g, "$&\r\n")],
  "lower-hex-multibyte": [
    "Formats the bytes of non-ASCII characters in a separate branch, with lower-case hex.",
    (text) => text.replace(/%[89A-F][0-9A-F]/g, (match) => match.toLowerCase()),
  ],
};

const ENCODER_FAULTS = {
  "skip-if-encoded": "Returns the whole input unchanged if it holds an escape anywhere.",
  "decode-first": "Tries to decode the input before encoding it.",
  "fast-path-multiline": "Tests for an all-safe input with the m flag, so one safe line lets everything through.",
  "fast-path-unanchored": "Omits the start anchor in the all-safe test, so a safe last character is enough.",
  "keep-escapes": "Leaves a percent sign alone when two hex digits follow.",
  "keep-one-digit-escapes": "Checks only one hex digit before keeping an escape.",
  "keep-upper-escapes-only": "Recognises existing escapes only with upper-case hex.",
  "escape-at-end-missed": "Is off by one in the length check, so an existing escape at the very end is escaped.",
  "split-surrogates": "Walks code units, so each half of a surrogate pair becomes U+FFFD.",
  "low-surrogate-again": "Does not step over the low surrogate after encoding a pair.",
  "drop-lone-surrogates": "Skips lone surrogates.",
  "surrogate-question-mark": "Writes a lone surrogate as an escaped question mark.",
  "surrogate-not-rejected": "Repairs lone surrogates where it has to throw.",
  "latin1-bytes": "Writes code points below 256 as a single byte.",
  "two-byte-limit": "Uses two bytes up to and including U+0800.",
  "no-four-byte-form": "Has no four-byte case, so astral code points are cut to 16 bits.",
  "percent-u": "Writes code points above 255 as %uXXXX, like escape().",
  "no-zero-pad": "Does not pad the hex of bytes below 16.",
  "lower-hex": "Writes hex digits in lower case.",
  "signed-bytes": "Formats bytes as signed 32-bit numbers, so high ones gain FFFFFF.",
  "space-as-plus": "Writes a space as a plus sign.",
  "space-as-escape": "Writes a space as %20, not as a plus sign.",
  "first-space-only": "Lacks the g flag when it turns %20 into a plus sign.",
  "whitespace-as-plus": "Turns everything that matches \\s into a plus sign.",
  "plus-before-escape": "Turns spaces into plus signs before escaping, not after.",
  "first-mark-only": "Lacks the g flag when it escapes the marks that encodeURIComponent leaves.",
  "chunk-splits-pair": "Encodes in chunks of 64 code units, which can split a surrogate pair.",
  "empty-is-error": "Treats the empty string as a missing argument and throws.",
};

/** @param {number} point @param {On} on */
function utf8Bytes(point, on) {
  const trail = (/** @type {number} */ shift) => 0x80 | ((point >> shift) & 0x3f);
  if (point < (on("latin1-bytes") ? 0x100 : 0x80)) return [point];
  if (point < (on("two-byte-limit") ? 0x801 : 0x800)) return [0xc0 | (point >> 6), trail(0)];
  if (point < 0x10000 || on("no-four-byte-form")) return [0xe0 | ((point >> 12) & 0xf), trail(6), trail(0)];
  return [0xf0 | (point >> 18), trail(12), trail(6), trail(0)];
}

/** @param {number} byte @param {On} on */
function escapeByte(byte, on) {
  const number = on("signed-bytes") ? ((byte << 24) >> 24) >>> 0 : byte;
  const hex = number.toString(16).padStart(on("no-zero-pad") ? 1 : 2, "0");
  return `%${on("lower-hex") ? hex : hex.toUpperCase()}`;
}

/** @param {string} character @param {EncodeSet} set @param {On} on */
function escapeCharacter(character, set, on) {
  let point = character.codePointAt(0) ?? 0;
  if (point > 0xff && on("percent-u")) return escape(character);
  if (point >= 0xd800 && point <= 0xdfff) {
    if (on("drop-lone-surrogates")) return "";
    if (set.rejectsSurrogates && !on("surrogate-not-rejected")) throw new URIError("lone surrogate");
    point = on("surrogate-question-mark") ? 0x3f : 0xfffd;
  }
  return utf8Bytes(point, on).map((byte) => escapeByte(byte, on)).join("");
}

/** @param {string} text @param {On} on */
function charactersOf(text, on) {
  const chunks = on("chunk-splits-pair") ? (text.match(/.{1,64}/gs) ?? []) : [text];
  return chunks.flatMap((chunk) => Array.from(chunk)).flatMap((character) => {
    if (character.length === 1) return [character];
    if (on("split-surrogates")) return [REPLACEMENT, REPLACEMENT];
    return on("low-surrogate-again") ? [character, character[1]] : [character];
  });
}

/** @param {string[]} characters @param {number} index @param {On} on */
function startsEscape(characters, index, on) {
  if (on("escape-at-end-missed") && index + 3 >= characters.length) return false;
  const digits = on("keep-one-digit-escapes") ? 1 : 2;
  const pattern = new RegExp(`^%[0-9A-F]{${digits}}`, on("keep-upper-escapes-only") ? "" : "i");
  return pattern.test(characters.slice(index, index + 3).join(""));
}

/** @param {string} text @param {EncodeSet} set @param {On} on */
function escapeText(text, set, on) {
  const classFaults = CLASS_FAULTS.filter(([fault]) => on(fault));
  const spaceAsPlus = (set.spaceAsPlus && !on("space-as-escape")) || on("space-as-plus");
  const keepsEscapes = set.keepsEscapes || on("keep-escapes");
  const characters = charactersOf(on("plus-before-escape") ? text.replaceAll(" ", "+") : text, on);
  const firstSpace = characters.indexOf(" ");
  const firstMark = characters.findIndex((character) => "!'()*".includes(character));
  return characters.map((character, index) => {
    if (spaceAsPlus && character === " " && (index === firstSpace || !on("first-space-only"))) return "+";
    if (character !== " " && on("whitespace-as-plus") && /\s/.test(character)) return "+";
    if (character === "%" && keepsEscapes && startsEscape(characters, index, on)) return character;
    if ("!'()*".includes(character) && index > firstMark && on("first-mark-only")) return character;
    const mistake = classFaults.find(([, , concerned]) => concerned.test(character));
    const raw = mistake ? mistake[3] : /[A-Za-z0-9]/.test(character) || set.raw.includes(character);
    return raw ? character : escapeCharacter(character, set, on);
  }).join("");
}

/** @param {string} text */
function decodeIfPossible(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** @param {string} input @param {EncodeSet} set @param {On} on */
function encode(input, set, on) {
  if (on("empty-is-error") && !input) throw new TypeError("missing argument");
  const text = runSteps(PLAIN_TEXT_STEPS, on, on("decode-first") ? decodeIfPossible(input) : input);
  if (on("skip-if-encoded") && ANY_ESCAPE.test(text)) return text;
  if (on("fast-path-multiline") && /^[\w.-]+$/m.test(text)) return text;
  if (on("fast-path-unanchored") && /[\w.-]$/.test(text)) return text;
  return runSteps(ENCODED_TEXT_STEPS, on, escapeText(text, set, on));
}

// Decoding

/** @typedef {{ plusAsSpace?: boolean, strict?: boolean, keepsSurrogates?: boolean }} Dialect */

/** @type {Record<string, Dialect>} */
const DIALECTS = {
  "whatwg/percent-decode": {},
  "whatwg/decode-utf8": {},
  "whatwg/form-decode": { plusAsSpace: true },
  "rfc3986/decode-utf8": { strict: true },
  "ecma/decodeURIComponent": { strict: true, keepsSurrogates: true },
};

/** @type {Steps} */
const UNDECODED_TEXT_STEPS = {
  "trim-input": ["Trims white space from the input before decoding.", (text) => text.trim()],
  "unfold-input": ["Deletes raw tabs and line breaks before decoding.", (text) => text.replace(/[\t\r\n]/g, "")],
  "strip-escaped-nul": ["Deletes %00 before decoding.", (text) => text.replaceAll("%00", "")],
  "percent-first": ["Decodes %25 before the other escapes.", (text) => text.replace(/%25(?=[0-9a-f]{2})/gi, "%")],
  "double-percent": ["Reads %% as one percent sign, like printf.", (text) => text.replaceAll("%%", "%25")],
  "decode-percent-u": [
    "Decodes %uXXXX, like unescape().",
    (text) => text.replace(/%u[0-9a-fA-F]{4}/g, (match) => unescape(match)),
  ],
};

const DECODER_FAULTS = {
  "plus-as-space": "Reads a plus sign as a space.",
  "plus-kept": "Does not turn plus signs into spaces.",
  "first-plus-only": "Lacks the g flag when it turns plus signs into spaces.",
  "plus-after-decode": "Turns plus signs into spaces after decoding, not before.",
  "fast-path-skips-plus": "Returns early when there is no percent sign, before plus signs are handled.",
  "upper-hex-only": "Recognises only upper-case hex digits.",
  "any-letter-is-hex": "Accepts the letters up to z as hex digits.",
  "parse-int-prefix": "Reads the digits with parseInt, which accepts one digit followed by anything.",
  "signed-digits": "Reads the digits with a number parser that accepts a sign.",
  "greedy-digits": "Consumes every hex digit after the percent sign, not just two.",
  "last-escape-missed": "Is off by one in the length check, so an escape at the very end stays.",
  "zero-is-falsy": "Tests the parsed byte for truth, so %00 stays undecoded.",
  "reserved-stay-escaped": "Leaves the escapes of reserved characters alone, like decodeURI.",
  "drop-bad-percent": "Drops a percent sign that starts no escape.",
  "skip-after-bad-percent": "Copies the two characters after a bad percent sign without looking at them.",
  "stop-at-bad-percent": "Returns what it has so far at the first malformed escape.",
  "throw-on-bad-percent": "Throws on a malformed escape.",
  "keep-bad-percent": "Copies a malformed escape where it has to throw.",
  "raw-low-byte": "Takes the low byte of each raw code unit, not its UTF-8 bytes.",
  "escape-limit": "Stops decoding after 32 escapes.",
  "decode-twice": "Decodes its own result again.",
  "padded-buffer": "Returns the whole buffer sized for the input, not the part that was filled.",
  "ascii-mask": "Masks each decoded byte to seven bits.",
  "latin1-fallback": "Reads all the bytes as Latin-1 when they are not valid UTF-8.",
  "strip-bom": "Uses a text decoder that removes a leading byte order mark.",
  "accept-overlong": "Does not check for overlong UTF-8 sequences.",
  "accept-surrogates": "Does not check for surrogates encoded in UTF-8.",
  "unchecked-trail": "Does not check that continuation bytes lie in 80-BF.",
  "astral-cut": "Builds characters with fromCharCode, which cuts astral code points to 16 bits.",
  "drop-invalid": "Drops bytes that are not valid UTF-8.",
  "replace-each-byte": "Writes one U+FFFD for each byte of a broken sequence.",
  "swallow-after-invalid": "Consumes the byte that broke a UTF-8 sequence, and does not read it again.",
  "no-final-flush": "Never flushes the UTF-8 decoder, so an unfinished last sequence vanishes.",
  "replacement-is-error": "Detects invalid UTF-8 by looking for U+FFFD in the result.",
  "input-on-error": "Returns the whole input undecoded when any part of it is malformed.",
  "plain-error": "Throws a plain Error, not a URIError.",
};

/** @param {On} on */
function malformed(on) {
  return on("plain-error") ? new Error("malformed input") : new URIError("malformed input");
}

/** The byte and length of the escape that starts `rest`, if any. @param {string} rest @param {On} on */
function readEscape(rest, on) {
  if (on("last-escape-missed") && rest.length <= 3) return undefined;
  const digit = `[0-9A-F${on("upper-hex-only") ? "" : "a-f"}${on("any-letter-is-hex") ? "G-Zg-z" : ""}]`;
  const digits = new RegExp(`^%(${digit}{2${on("greedy-digits") ? "," : ""}})`).exec(rest)?.[1];
  if (digits) {
    const byte = Array.from(digits).reduce((sum, next) => (sum * 16 + parseInt(next, 36)) & 0xff, 0);
    return { byte, length: digits.length + 1 };
  }
  const lenient =
    (on("parse-int-prefix") && /^%[0-9a-f](?![0-9a-f])/i.test(rest)) ||
    (on("signed-digits") && /^%[+-][0-9a-f]/i.test(rest));
  return lenient ? { byte: parseInt(rest.slice(1, 3), 16) & 0xff, length: 3 } : undefined;
}

/** @param {string} text @param {Dialect} dialect @param {On} on */
function unescapeBytes(text, dialect, on) {
  // One character for each byte, so that escapes can be matched with patterns.
  const source = Buffer.from(text, on("raw-low-byte") ? "latin1" : "utf8").toString("latin1");
  let bytes = "";
  let escapes = 0;
  let index = 0;
  while (index < source.length) {
    let copied = 1;
    if (source[index] === "%" && !(on("escape-limit") && escapes >= 32)) {
      const found = readEscape(source.slice(index), on);
      if (found) {
        const byte = String.fromCharCode(on("ascii-mask") ? found.byte & 0x7f : found.byte);
        const kept =
          (on("zero-is-falsy") && !found.byte) || (on("reserved-stay-escaped") && ";/?:@&=+$,#".includes(byte));
        bytes += kept ? source.slice(index, index + found.length) : byte;
        index += found.length;
        escapes += 1;
        continue;
      }
      if (on("stop-at-bad-percent")) break;
      if (on("drop-bad-percent")) {
        index += 1;
        continue;
      }
      if (dialect.strict ? !on("keep-bad-percent") : on("throw-on-bad-percent")) throw malformed(on);
      if (on("skip-after-bad-percent")) copied = 3;
    }
    bytes += source.slice(index, index + copied);
    index += copied;
  }
  return Buffer.from(on("padded-buffer") ? bytes.padEnd(source.length, "\0") : bytes, "latin1");
}

/** Reads one sequence; `point` is undefined if it is broken. @param {Buffer} bytes @param {number} at @param {On} on */
function readSequence(bytes, at, on) {
  const lead = bytes[at];
  if (lead < 0x80) return { point: lead, length: 1 };
  const overlong = on("accept-overlong");
  if (lead < (overlong ? 0xc0 : 0xc2) || lead > 0xf4) return { length: 1 };
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  const lowest = overlong ? 0x80 : lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  const highest = lead === 0xed && !on("accept-surrogates") ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  let point = lead & (0x7f >> length);
  for (let offset = 1; offset < length; offset += 1) {
    if (at + offset === bytes.length) return { length: offset, unfinished: true };
    const byte = bytes[at + offset];
    const trail = on("unchecked-trail") ? 0x80 | (byte & 0x3f) : byte;
    if (trail < (offset === 1 ? lowest : 0x80) || trail > (offset === 1 ? highest : 0xbf)) {
      return { length: on("swallow-after-invalid") ? offset + 1 : offset };
    }
    point = (point << 6) | (trail & 0x3f);
  }
  return { point, length };
}

/** @param {Buffer} bytes @param {Dialect} dialect @param {On} on */
function readUtf8(bytes, dialect, on) {
  let text = "";
  for (let index = 0; index < bytes.length; ) {
    const { point, length, unfinished } = readSequence(bytes, index, on);
    index += length;
    if (point !== undefined) text += on("astral-cut") ? String.fromCharCode(point) : String.fromCodePoint(point);
    else if (on("drop-invalid") || (unfinished && on("no-final-flush"))) continue;
    else if (on("latin1-fallback")) return bytes.toString("latin1");
    else if (dialect.strict || on("input-on-error")) throw malformed(on);
    else text += REPLACEMENT.repeat(on("replace-each-byte") ? length : 1);
  }
  if (on("replacement-is-error") && text.includes(REPLACEMENT)) throw malformed(on);
  return on("strip-bom") ? text.replace(/^\uFEFF/, "") : text;
}

/** @param {string} input @param {Dialect} dialect @param {On} on */
function prepareToDecode(input, dialect, on) {
  const text = runSteps(UNDECODED_TEXT_STEPS, on, input);
  if (on("plus-kept") || on("plus-after-decode")) return text;
  if (on("fast-path-skips-plus") && !text.includes("%")) return text;
  if (!dialect.plusAsSpace && !on("plus-as-space")) return text;
  return text.replace(on("first-plus-only") ? /\+/ : /\+/g, " ");
}

/** @param {string} text @param {Dialect} dialect @param {On} on */
function decodeOnce(text, dialect, on) {
  const read = (/** @type {string} */ part) => readUtf8(unescapeBytes(part, dialect, on), dialect, on);
  // ECMAScript copies raw lone surrogates, which could not survive a trip through bytes.
  return dialect.keepsSurrogates ? text.replace(/\P{Surrogate}+/gu, read) : read(text);
}

/** @param {string} input @param {Dialect} dialect @param {On} on */
function decode(input, dialect, on) {
  let text;
  try {
    const judged = on("input-on-error") ? { ...dialect, strict: true } : dialect;
    text = decodeOnce(prepareToDecode(input, dialect, on), judged, on);
  } catch (error) {
    if (on("input-on-error")) return input;
    throw error;
  }
  if (on("decode-twice")) text = decodeIfPossible(text);
  if (on("plus-after-decode")) text = text.replaceAll("+", " ");
  return runSteps(PLAIN_TEXT_STEPS, on, text);
}

/** @param {string} input @param {On} on */
function decodeToBytes(input, on) {
  const dialect = DIALECTS["whatwg/percent-decode"];
  return Uint8Array.from(unescapeBytes(prepareToDecode(input, dialect, on), dialect, on));
}

// Lists of pairs

/** @param {Pair[]} pairs */
function groupByName(pairs) {
  /** @type {Map<string, string[]>} */
  const groups = new Map();
  for (const [name, value] of pairs) groups.set(name, [...(groups.get(name) ?? []), value]);
  return Array.from(groups);
}

/** @param {string} left @param {string} right */
const compare = (left, right) => Number(left > right) - Number(left < right);

/** Mistakes made on the list: before serializing, or after parsing.
 * @type {Record<string, [string, (pairs: Pair[]) => Pair[]]>} */
const LIST_STEPS = {
  "drop-empty-values": ["Leaves out pairs with an empty value.", (pairs) => pairs.filter(([, value]) => value)],
  "drop-empty-names": ["Leaves out pairs with an empty name.", (pairs) => pairs.filter(([name]) => name)],
  "drop-inherited-names": [
    "Leaves out names that every object inherits, such as constructor.",
    (pairs) => pairs.filter(([name]) => !(name in Object.prototype)),
  ],
  "drop-repeated-pairs": [
    "Leaves out a pair that repeats an earlier one exactly.",
    (pairs) => Array.from(new Map(pairs.map((pair) => [JSON.stringify(pair), pair])).values()),
  ],
  "last-value-wins": ["Keeps pairs in a Map, so a name keeps its last value.", (pairs) => Array.from(new Map(pairs))],
  "first-value-wins": [
    "Ignores a name that it has already seen.",
    (pairs) => groupByName(pairs).map(([name, values]) => [name, values[0]]),
  ],
  "comma-join": [
    "Joins the values of a repeated name with commas.",
    (pairs) => groupByName(pairs).map(([name, values]) => [name, values.join(",")]),
  ],
  "group-names": [
    "Keeps a list of values for each name, which loses the order between names.",
    (pairs) => groupByName(pairs).flatMap(([name, values]) => values.map((v) => /** @type {Pair} */ ([name, v]))),
  ],
  "comma-split": [
    "Splits a value at commas into several pairs.",
    (pairs) => pairs.flatMap(([name, value]) => value.split(",").map((part) => /** @type {Pair} */ ([name, part]))),
  ],
  "integer-names-first": [
    "Takes the order of names from a plain object, which puts integers first.",
    (pairs) => {
      const order = Object.keys(Object.fromEntries(pairs)).filter((name) => /^(0|[1-9]\d{0,8})$/.test(name));
      const rank = (/** @type {Pair} */ [name]) => (order.includes(name) ? order.indexOf(name) : order.length);
      return [...pairs].sort((left, right) => rank(left) - rank(right));
    },
  ],
  "sort-names": ["Sorts the pairs by name.", (pairs) => [...pairs].sort(([left], [right]) => compare(left, right))],
  "sort-pairs": [
    "Sorts the pairs by name and value, which reorders the values of one name.",
    (pairs) => [...pairs].sort((left, right) => compare(left[0], right[0]) || compare(left[1], right[1])),
  ],
  "pair-limit": ["Keeps only the first 100 pairs.", (pairs) => pairs.slice(0, 100)],
};

/** @param {Pair[]} pairs @param {On} on */
function runListSteps(pairs, on) {
  return Object.entries(LIST_STEPS).reduce((list, [fault, [, rewrite]]) => (on(fault) ? rewrite(list) : list), pairs);
}

/** @type {Steps} */
const QUERY_STEPS = {
  "cut-fragment": ["Discards everything from the first #.", (text) => text.split("#")[0]],
  "cut-to-question-mark": [
    "Discards everything up to the first ?, wherever it stands.",
    (text) => text.slice(text.indexOf("?") + 1),
  ],
  "strip-leading-hash": ["Drops a leading #.", (text) => text.replace(/^#/, "")],
  "trim-query": ["Trims white space from the whole query.", (text) => text.trim()],
  "html-ampersand": ["Reads &amp; as a separator.", (text) => text.replaceAll("&amp;", "&")],
};

const PARSER_FAULTS = {
  "semicolon-separates": "Splits at semicolons as well as at ampersands.",
  "keep-empty-pieces": "Makes an empty pair of each empty piece.",
  "stop-at-empty-piece": "Leaves the loop at an empty piece, where it should continue.",
  "split-every-equals": "Splits at every equals sign and takes the first two parts.",
  "split-last-equals": "Splits at the last equals sign, not the first.",
  "equals-at-zero": "Tests the index of the equals sign with > 0, so a leading one counts as part of the name.",
  "stale-value": "Does not reset the value between pieces, so a bare name gets the previous value.",
  "value-required": "Matches the value with + and not *, so a piece with nothing after its equals sign is lost.",
  "last-bare-name-lost": "Emits the piece after the last ampersand only if it has an equals sign.",
  "blank-value-true": "Gives the value true to a name with nothing after its equals sign.",
  "decode-before-split": "Decodes each piece before looking for its equals sign.",
  "dot-stops-at-newline": "Matches the value with .* and no s flag, so it ends at a raw line break.",
  "not-decoded": "Forgets to decode.",
};

/** @param {string} piece @param {On} on @returns {[string, string | undefined]} */
function splitPiece(piece, on) {
  const equals = on("split-last-equals") ? piece.lastIndexOf("=") : piece.indexOf("=");
  if (equals < (on("equals-at-zero") ? 1 : 0)) return [piece, undefined];
  let value = piece.slice(equals + 1);
  if (on("split-every-equals")) value = value.split("=")[0];
  if (on("dot-stops-at-newline")) value = /.*/.exec(value)?.[0] ?? "";
  return [piece.slice(0, equals), value];
}

/** @param {string} input @param {On} on */
function parse(input, on) {
  const decodeSide = (/** @type {string} */ text, /** @type {On} */ sideOn) =>
    sideOn("not-decoded") ? text : decode(text, DIALECTS["whatwg/form-decode"], sideOn);
  const query = runSteps(QUERY_STEPS, on, input.replace(LONE_SURROGATES, REPLACEMENT));
  /** @type {Pair[]} */
  const pairs = [];
  const pieces = query.split(on("semicolon-separates") ? /[&;]/ : "&");
  let previousValue = "";
  for (const [index, piece] of pieces.entries()) {
    if (!piece && on("stop-at-empty-piece")) break;
    if (!piece && !on("keep-empty-pieces")) continue;
    // Only the equals sign is affected, as the rest is still decoded once.
    const [name, value] = splitPiece(on("decode-before-split") ? piece.replace(/%3D/gi, "=") : piece, on);
    if (value === "" && on("value-required")) continue;
    if (value === undefined && on("last-bare-name-lost") && index > 0 && index === pieces.length - 1) continue;
    let given = value ?? (on("stale-value") ? previousValue : "");
    if (value === "" && on("blank-value-true")) given = "true";
    previousValue = given;
    pairs.push([decodeSide(name, within(on, "names")), decodeSide(given, within(on, "values"))]);
  }
  return runListSteps(pairs, on);
}

const SERIALIZER_FAULTS = {
  "not-encoded": "Forgets to encode.",
  "encode-twice": "Encodes text that it has already encoded.",
  "omit-equals": "Omits the equals sign when the value is empty.",
  "empty-as-null": "Writes null for an empty value, through a || default.",
  "repeat-as-array": "Appends [] to a name that occurs more than once.",
  "template-replace": "Inserts the value with String.replace, which expands $ patterns in it.",
  "join-with-entity": "Joins pairs with &amp;.",
  "separator-by-value": "Finds the last pair by comparing values, so an equal earlier value loses its separator.",
  "strip-final-equals": "Trims a trailing equals sign along with the trailing separator.",
  "empty-list-throws": "Reduces without an initial value, so an empty list throws.",
  "query-limit": "Cuts the finished query after 256 characters.",
};

/** @param {string} text @param {EncodeSet} set @param {On} on */
function encodeSide(text, set, on) {
  if (on("not-encoded")) return text;
  const encoded = encode(text, set, on);
  return on("encode-twice") ? escapeText(encoded, set, on) : encoded;
}

/** @param {Pair[]} input @param {EncodeSet} set @param {On} on */
function serialize(input, set, on) {
  const pairs = runListSteps(input, on);
  if (on("empty-list-throws") && pairs.length === 0) throw new TypeError("Reduce of empty array");
  const separator = on("join-with-entity") ? "&amp;" : "&";
  let query = "";
  pairs.forEach(([name, value], index) => {
    const repeated = on("repeat-as-array") && pairs.filter(([other]) => other === name).length > 1;
    let text = on("empty-as-null") ? value || "null" : value;
    if (on("template-replace")) text = "{value}".replace("{value}", text);
    query += encodeSide(repeated ? `${name}[]` : name, set, within(on, "names"));
    if (text || !on("omit-equals")) query += `=${encodeSide(text, set, within(on, "values"))}`;
    const last = on("separator-by-value") ? value === pairs[pairs.length - 1][1] : index === pairs.length - 1;
    if (!last) query += separator;
  });
  if (on("strip-final-equals")) query = query.replace(/=$/, "");
  return on("query-limit") ? query.slice(0, 256) : query;
}

// The functions

/** @type {Record<string, string>} */
const SENTENCES = {
  ...ENCODER_FAULTS,
  ...DECODER_FAULTS,
  ...PARSER_FAULTS,
  ...SERIALIZER_FAULTS,
  ...Object.fromEntries(CLASS_FAULTS.map(([fault, sentence]) => [fault, sentence])),
  ...Object.fromEntries(
    [PLAIN_TEXT_STEPS, ENCODED_TEXT_STEPS, UNDECODED_TEXT_STEPS, QUERY_STEPS, LIST_STEPS].flatMap((steps) =>
      Object.entries(steps).map(([fault, [sentence]]) => [fault, sentence]),
    ),
  ),
};

/** @param {string} fault */
function describe(fault) {
  const [, base = fault, side] = /^(.+)-in-(names|values)$/.exec(fault) ?? [];
  const sentence = SENTENCES[base];
  if (!sentence) throw new Error(`unknown fault: ${fault}`);
  return side ? `In ${side} only: ${sentence[0].toLowerCase()}${sentence.slice(1)}` : sentence;
}

/** @param {string} profile @param {On} on @returns {(x: any) => string | Uint8Array | Pair[]} */
function implement(profile, on) {
  if (profile === "whatwg/form-parse") return (x) => parse(x, on);
  if (profile === "whatwg/percent-decode") return (x) => decodeToBytes(x, on);
  if (profile.endsWith("/form-serialize")) return (x) => serialize(x, ENCODE_SETS[profile], on);
  if (profile in DIALECTS) return (x) => decode(x, DIALECTS[profile], on);
  return (x) => encode(x, ENCODE_SETS[profile], on);
}

/** The faults of each function, by profile and id. @type {Record<string, Record<string, string[]>>} */
const FUNCTIONS = {
  "rfc3986/unreserved": {
    "encode-wide-range": ["range-A-z"],
    "encode-patched-marks": ["first-mark-only", "no-zero-pad"],
    "encode-tidy-label": ["trim", "space-as-plus", "unicode-letters-raw", "keep-escapes"],
  },
  "rfc3986/path-segment": {
    "encode-segment-shortcut": ["fast-path-multiline"],
    "encode-file-name": ["nfd", "backslash-to-slash", "restore-first-slash"],
    "encode-route-parameter": ["restore-braces", "low-surrogate-again"],
  },
  "rfc3986/query-value": {
    "encode-value-once": ["skip-if-encoded", "plus-raw"],
    "encode-search-term": ["collapse-spaces", "percent-last", "latin1-bytes"],
  },
  "ecma/encodeURIComponent": {
    "encode-in-chunks": ["chunk-splits-pair"],
    "encode-polyfill": ["two-byte-limit", "no-four-byte-form", "surrogate-not-rejected"],
    "encode-c-port": ["signed-bytes", "stop-at-nul"],
  },
  "whatwg/form-encode": {
    "encode-field-first-space": ["first-space-only"],
    "encode-text-area": ["newline-to-crlf", "lower-hex-multibyte", "hyphen-range", "empty-is-error"],
    "encode-field-white-space": ["whitespace-as-plus", "nfc"],
  },
  "whatwg/path": {
    "encode-path-unanchored": ["fast-path-unanchored"],
    "encode-path-tidy": ["merge-slashes", "strip-trailing-slash", "caret-raw"],
    "encode-path-legacy": ["bar-escaped", "delete-raw", "percent-u"],
  },
  "oauth1/encode": {
    "encode-signature-marks": ["rfc2396-marks"],
    "encode-signature-old": ["tilde-escaped", "digit-range-long", "decode-first", "drop-lone-surrogates"],
  },
  "rfc6570/reserved": {
    "encode-template-digits": ["keep-one-digit-escapes", "brackets-escaped"],
    "encode-template-escapes": ["keep-upper-escapes-only", "escape-at-end-missed"],
  },
  "whatwg/decode-utf8": {
    "decode-parse-int": ["parse-int-prefix"],
    "decode-or-give-up": ["input-on-error"],
    "decode-streaming": ["no-final-flush", "strip-bom"],
    "decode-own-utf8": ["accept-overlong", "astral-cut", "swallow-after-invalid"],
    "decode-legacy": ["decode-percent-u", "latin1-fallback", "plus-as-space", "upper-hex-only"],
  },
  "whatwg/form-decode": {
    "decode-field-plus-late": ["plus-after-decode"],
    "decode-field-shortcuts": ["first-plus-only", "fast-path-skips-plus"],
    "decode-field-tidy": ["trim", "crlf-to-lf", "replace-each-byte"],
    "decode-field-scanner": ["last-escape-missed", "zero-is-falsy", "skip-after-bad-percent", "nbsp-to-space"],
  },
  "rfc3986/decode-utf8": {
    "decode-again": ["decode-twice"],
    "decode-signed": ["signed-digits", "drop-invalid"],
    "decode-route": ["reserved-stay-escaped", "nfc", "stop-at-bad-percent"],
    "decode-sanitised": ["strip-invisible", "percent-first"],
  },
  "ecma/decodeURIComponent": {
    "decode-replacement-check": ["replacement-is-error"],
    "decode-polyfill": ["accept-surrogates", "unchecked-trail", "plain-error"],
    "decode-forgiving": ["keep-bad-percent", "unfold-input"],
    "decode-cookie": ["unquote", "trim-input", "plus-as-space", "any-letter-is-hex"],
  },
  "whatwg/percent-decode": {
    "decode-bytes-padded": ["padded-buffer"],
    "decode-bytes-low": ["raw-low-byte", "drop-bad-percent"],
    "decode-bytes-greedy": ["greedy-digits", "double-percent", "strip-escaped-nul"],
    "decode-bytes-limited": ["escape-limit", "ascii-mask"],
  },
  "whatwg/form-parse": {
    "parse-split-all": ["split-every-equals"],
    "parse-into-map": ["last-value-wins"],
    "parse-decode-early": ["decode-before-split"],
    "parse-raw-names": ["not-decoded-in-names"],
    "parse-early-exit": ["stop-at-empty-piece"],
    "parse-typed-values": ["coerce-number-in-values"],
    "parse-cgi": ["semicolon-separates", "value-required"],
    "parse-whole-url": ["cut-fragment", "cut-to-question-mark"],
    "parse-index-slips": ["equals-at-zero", "stale-value"],
    "parse-into-object": ["integer-names-first", "drop-inherited-names"],
    "parse-plus-by-side": ["plus-kept-in-names", "plus-after-decode-in-values"],
    "parse-with-pattern": ["dot-stops-at-newline", "split-last-equals"],
    "parse-strict-split": ["keep-empty-pieces", "throw-on-bad-percent"],
    "parse-php-style": ["dot-to-underscore-in-names", "strip-array-suffix-in-names", "add-slashes-in-values"],
    "parse-flags": ["blank-value-true", "comma-split", "lower-case-in-names"],
    "parse-scraped-link": ["html-ampersand", "trim-query", "decode-twice-in-values"],
    "parse-multimap": ["group-names", "pair-limit", "first-plus-only"],
    "parse-hash-state": ["strip-leading-hash", "last-bare-name-lost", "input-on-error-in-values"],
    "parse-settings": ["trim-in-names", "first-value-wins", "unquote-in-values", "strip-bom"],
    "parse-filtered": ["drop-empty-names", "strip-controls-in-values", "parse-int-prefix", "sort-names"],
    "parse-old-server": ["semicolon-separates", "latin1-fallback", "stop-at-nul-in-names", "comma-join"],
  },
  "whatwg/form-serialize": {
    "serialize-bare-names": ["omit-equals"],
    "serialize-sorted": ["sort-names"],
    "serialize-template": ["template-replace"],
    "serialize-plus-early": ["plus-before-escape-in-values"],
    "serialize-component": ["rfc2396-marks", "space-as-escape"],
    "serialize-arrays": ["repeat-as-array", "brackets-raw-in-names"],
    "serialize-trimmed-end": ["strip-final-equals", "empty-list-throws"],
    "serialize-java-style": ["surrogate-question-mark", "group-names", "star-escaped"],
    "serialize-mail-form": ["newline-to-crlf-in-values", "wrap-lines-in-values", "trim-in-names"],
    "serialize-range-slips": ["digit-range-short", "letter-range-short", "no-zero-pad", "drop-repeated-pairs"],
    "serialize-by-side": ["lower-hex-in-names", "first-space-only-in-values", "slash-raw-in-values", "empty-as-null"],
  },
  "common/form-serialize": {
    "serialize-raw-names": ["not-encoded-in-names"],
    "serialize-twice": ["encode-twice-in-values"],
    "serialize-last-by-value": ["separator-by-value"],
    "serialize-whole-uri": ["whole-uri-set", "drop-empty-values"],
    "serialize-for-html": ["join-with-entity", "html-escape-in-values"],
    "serialize-canonical": ["sort-pairs", "keep-escapes-in-values"],
    "serialize-from-map": ["last-value-wins", "equals-raw", "split-surrogates"],
    "serialize-beacon": ["query-limit", "strip-controls", "plus-raw-in-values"],
    "serialize-stored-fields": ["limit-255-in-values", "chomp-in-values", "percent-raw-in-names"],
    "serialize-loose": ["drop-empty-names", "decode-first-in-values", "latin1-bytes", "comma-join"],
  },
};

module.exports = Object.entries(FUNCTIONS).flatMap(([profile, functions]) =>
  Object.entries(functions).map(([id, faults]) => ({
    id,
    profile,
    faults: Object.fromEntries(faults.map((fault) => [fault, describe(fault)])),
    // The stages ask about every fault they know, so only this function's own faults are passed on.
    make: (/** @type {On} */ on) => implement(profile, (fault) => faults.includes(fault) && on(fault)),
  })),
);
