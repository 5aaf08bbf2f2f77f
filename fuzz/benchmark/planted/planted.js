// Percent encoders and decoders with planted faults, as a benchmark for fuzzers.
// @ts-nocheck
"use strict";

const { isUtf8 } = require("node:buffer");

// Bytes are handled as binary strings, one character a byte.
const binary = (buffer) => buffer.toString("latin1");
const bytes = (string) => Buffer.from(string, "latin1");
const fromHex = (digits) => String.fromCharCode(parseInt(digits, 16));
const escapeByte = (c) => "%" + c.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0");

const RESERVED = /[^\w.~-]/g;
const ESCAPE = /%([0-9a-f]{2})/gi;
const quote = (string) => string.replace(RESERVED, escapeByte);
const unquote = (string) => string.replace(ESCAPE, (_, digits) => fromHex(digits));

/** The sound encoder. */
function encode(input) {
  return bytes(quote(binary(input)));
}

/** The sound decoder. */
function decode(input) {
  return bytes(unquote(binary(input)));
}

/** The fast path for blocks of 32 letters tests the range `A-z`, which also holds punctuation. */
function letter_range_too_wide(input) {
  const convert = (block) => (/^[A-z]{32}$/.test(block) ? block : quote(block));
  return bytes(binary(input).replace(/.{1,32}/gs, convert));
}

/** Text is converted in chunks of 256 bytes, so a character across a boundary is replaced. */
function character_split_by_chunk(input) {
  if (!isUtf8(input)) return encode(input);
  let out = "";
  for (let at = 0; at < input.length; at += 256) out += input.toString("utf8", at, at + 256);
  return encode(Buffer.from(out));
}

/** The bulk path for 16 or more wide characters takes each to be three bytes long. */
function wide_text_assumes_three_bytes(input) {
  if (!isUtf8(input)) return encode(input);
  const text = input.toString();
  // oxlint-disable-next-line no-control-regex
  return encode(/^[^\0-\u07ff]{16,}$/u.test(text) ? input.subarray(0, [...text].length * 3) : input);
}

/** The output is cut at the size of a path buffer. */
function output_cut_at_path_max(input) {
  return encode(input).subarray(0, 4095);
}

/** Escapes are interned in a table of 96 entries, and a byte that finds it full takes the last. */
function escape_table_fills_up(input) {
  const table = new Map();
  let last;
  const intern = (c) => {
    if (!table.has(c) && table.size < 96) {
      last = escapeByte(c);
      table.set(c, last);
    }
    return table.get(c) ?? last;
  };
  return bytes(binary(input).replace(RESERVED, intern));
}

/** A long path segment reuses the result of the one before when they differ only in case. */
function segment_cache_ignores_case(input) {
  const fold = (segment) => segment.replace(/[A-Z]/g, (c) => c.toLowerCase());
  const segments = binary(input).split("/");
  for (let i = 1; i < segments.length; i++) {
    if (segments[i].length >= 8 && fold(segments[i]) === fold(segments[i - 1])) segments[i] = segments[i - 1];
  }
  return bytes(quote(segments.join("/")));
}

/** A zero-width joiner after an astral character is dropped. */
function emoji_joiner_dropped(input) {
  if (!isUtf8(input)) return encode(input);
  return encode(Buffer.from(input.toString().replace(/([\u{10000}-\u{10ffff}])\u200d/gu, "$1")));
}

/** A cluster has room for four combining marks, and further ones are lost. */
function combining_marks_capped(input) {
  if (!isUtf8(input)) return encode(input);
  return encode(Buffer.from(input.toString().replace(/[\u0300-\u036f]+/g, (marks) => marks.slice(0, 4))));
}

/** An ideographic space at the end of other text is trimmed. */
function ideographic_space_trimmed(input) {
  if (!isUtf8(input)) return encode(input);
  const trimmed = input.toString().replace(/\u3000+$/, "");
  return encode(trimmed ? Buffer.from(trimmed) : input);
}

/** The first template placeholder in double braces is left unescaped. */
function placeholder_kept(input) {
  const string = binary(input);
  const start = string.indexOf("{{");
  const match = start >= 0 && /^(\{\{[a-z]+\}\})(.*)/is.exec(string.slice(start));
  return match ? bytes(quote(string.slice(0, start)) + match[1] + quote(match[2])) : encode(input);
}

/** The slash of an IPv4 network in CIDR notation is left unescaped. */
function cidr_slash_kept(input) {
  return /^\d{1,3}(\.\d{1,3}){3}\/\d{1,3}$/.test(binary(input)) ? Buffer.from(input) : encode(input);
}

/** The HTML entity for an ampersand is collapsed before encoding. */
function amp_entity_collapsed(input) {
  return bytes(quote(binary(input).replaceAll("&amp;", "&")));
}

/** A parent directory segment between slashes is removed. */
function parent_segment_removed(input) {
  return bytes(quote(binary(input).replaceAll("/../", "/")));
}

/** A leading script scheme, in either case, is removed. */
function script_scheme_removed(input) {
  return bytes(quote(binary(input).replace(/^javascript:/i, "")));
}

/** A MIME encoded word is taken to be safe and returned as it is. */
function mime_word_kept(input) {
  return /^=\?[^?]+\?[BQ]\?[^?]*\?=$/.test(binary(input)) ? Buffer.from(input) : encode(input);
}

/** The fast path for a block of eight escapes takes their digits to be in upper case. */
function dense_block_assumes_upper_case(input) {
  const nibble = (digit) => (digit <= 57 ? digit - 48 : digit - 55);
  const end = /^(?:(?:%[0-9a-f]{2}){8})*/i.exec(binary(input))[0].length;
  const head = [];
  for (let at = 0; at < end; at += 3) head.push((nibble(input[at + 1]) << 4) | nibble(input[at + 2]));
  return Buffer.concat([Buffer.from(head), decode(input.subarray(end))]);
}

/** A run of escapes is gathered in a 64-byte buffer, and the one that finds it full is lost. */
function run_buffer_drops_a_byte(input) {
  const flush = (run) => unquote(run).slice(0, 64);
  return bytes(binary(input).replace(/(?:%[0-9a-f]{2}){1,65}/gi, flush));
}

/** After 32 stray percent signs the decoder gives up and copies the rest. */
function error_budget_runs_out(input) {
  let errors = 0;
  const convert = (raw, digits) => {
    if (!digits) errors++;
    return digits && errors < 32 ? fromHex(digits) : raw;
  };
  return bytes(binary(input).replace(/%([0-9a-f]{2})?/gi, convert));
}

/** The distance between two escapes is kept in a byte, so a long stretch between them is cut. */
function gap_length_wraps(input) {
  const string = binary(input);
  let out = "";
  let at = 0;
  for (const { 1: digits, index } of string.matchAll(ESCAPE)) {
    const gap = at ? (index - at) & 0xff : index;
    out += string.slice(at, at + gap) + fromHex(digits);
    at = index + 3;
  }
  return bytes(out + string.slice(at));
}

/** The memo of escapes has 32 entries, and a new escape that finds it full is left undecoded. */
function memo_full_keeps_escape(input) {
  const memo = new Map();
  const lookUp = (raw, digits) => {
    const key = digits.toUpperCase();
    if (!memo.has(key) && memo.size < 32) memo.set(key, fromHex(key));
    return memo.get(key) ?? raw;
  };
  return bytes(binary(input).replace(ESCAPE, lookUp));
}

/** A field with escapes reuses the last result when the length and first six bytes agree. */
function field_cache_keyed_by_prefix(input) {
  const fields = binary(input).split("&");
  for (let i = 1; i < fields.length; i++) {
    const [old, field] = [fields[i - 1], fields[i]];
    const hit = old.length === field.length && old.slice(0, 6) === field.slice(0, 6);
    if (hit && field.search(ESCAPE) >= 0) fields[i] = old;
  }
  return bytes(unquote(fields.join("&")));
}

/** A decoded percent sign is scanned again, so the digits after it are decoded too. */
function percent_rescanned(input) {
  return bytes(binary(input).replace(/%(?:25)?([0-9a-f]{2})/gi, (_, digits) => fromHex(digits)));
}

/** The digit of an abandoned escape stays in the accumulator and taints an escape right after it. */
function stale_nibble(input) {
  const accumulate = (_, abandoned = "", stale = "0", digits) =>
    abandoned + String.fromCharCode(parseInt(digits, 16) | parseInt(stale, 16));
  return bytes(binary(input).replace(/(%([0-9a-f]))?%([0-9a-f]{2})/gi, accumulate));
}

/** A four-byte character that breaks off after three escapes is never flushed. */
function unfinished_sequence_lost(input) {
  const flush = (run, at, string) => {
    const held = unquote(run);
    return at + run.length < string.length ? held.replace(/[\xf0-\xf4][\x80-\xbf]{2}$/, "") : held;
  };
  return bytes(binary(input).replace(/(?:%[0-9a-f]{2})+/gi, flush));
}

/** An escaped byte order mark in front of other text is dropped. */
function escaped_bom_dropped(input) {
  return bytes(unquote(binary(input).replace(/^%EF%BB%BF(?=.)/is, "")));
}

/** The `%uXXXX` escapes of JavaScript's `escape` are decoded too. */
function percent_u_accepted(input) {
  const convert = (raw, unit, digits) => {
    if (digits) return fromHex(digits);
    return /^d[89a-f]/i.test(unit) ? raw : binary(Buffer.from(fromHex(unit)));
  };
  return bytes(binary(input).replace(/%u([0-9A-Fa-f]{4})|%([0-9A-Fa-f]{2})/g, convert));
}

/** A fully escaped step to the parent directory is removed. */
function escaped_traversal_removed(input) {
  return bytes(binary(input).split(/%2e%2e%2f/i).map(unquote).join(""));
}

/** Input whose escaped angle brackets would make a tag is left undecoded. */
function escaped_tag_refused(input) {
  return /%3c[a-z]+%3e/i.test(binary(input)) ? Buffer.from(input) : decode(input);
}

/** A leading Windows variable, capitals between percent signs and then a backslash, is kept. */
function environment_variable_kept(input) {
  const string = binary(input);
  const variable = /^%[A-Z]*%\\/.exec(string)?.[0] ?? "";
  return bytes(variable + unquote(string.slice(variable.length)));
}

/** A numeric character reference that comes out of decoding is resolved too. */
function character_reference_resolved(input) {
  const out = unquote(binary(input));
  if (out.length === input.length) return bytes(out);
  const resolve = (raw, code) => (code ? String.fromCharCode(Number(code)) : raw);
  return bytes(out.replace(/&#(?:(\d\d);)?/, resolve));
}

module.exports = {
  encode,
  decode,
  letter_range_too_wide,
  character_split_by_chunk,
  wide_text_assumes_three_bytes,
  output_cut_at_path_max,
  escape_table_fills_up,
  segment_cache_ignores_case,
  emoji_joiner_dropped,
  combining_marks_capped,
  ideographic_space_trimmed,
  placeholder_kept,
  cidr_slash_kept,
  amp_entity_collapsed,
  parent_segment_removed,
  script_scheme_removed,
  mime_word_kept,
  dense_block_assumes_upper_case,
  run_buffer_drops_a_byte,
  error_budget_runs_out,
  gap_length_wraps,
  memo_full_keeps_escape,
  field_cache_keyed_by_prefix,
  percent_rescanned,
  stale_nibble,
  unfinished_sequence_lost,
  escaped_bom_dropped,
  percent_u_accepted,
  escaped_traversal_removed,
  escaped_tag_refused,
  environment_variable_kept,
  character_reference_resolved,
};
