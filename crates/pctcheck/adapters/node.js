// The adapter behind --node. It runs before the user's setup code, which may delete or replace globals.
(/** @type {NodeJS.Require} */ require) => {
  const { readSync, writeSync } = require("node:fs");
  const { Buffer } = require("node:buffer");
  const { isUint8Array, isArrayBuffer, isMap, isStringObject } = require("node:util").types;
  const { Array, Error, Object, String, Symbol, Uint8Array, Uint32Array, process } = globalThis;
  const [LIST, MAP, TEXT, WIDE, BYTES, NULL, OTHER, ERROR] = Buffer.from("lmtwbnoe");
  // The platform raises these two on purpose, although their class is TypeError.
  const MEANT = ["ERR_INVALID_URL", "ERR_ENCODING_INVALID_ENCODED_DATA"];

  /** @param {number} size */
  function read(size) {
    const buffer = Buffer.allocUnsafeSlow(size);
    for (let at = 0; at < size; ) at += readSync(3, buffer, at, size - at, null) || process.exit(0);
    return buffer;
  }

  /** @param {Uint8Array} buffer */
  function write(buffer) {
    for (let at = 0; at < buffer.length; ) at += writeSync(4, buffer, at);
  }

  /** @param {boolean} asBytes @returns {unknown[]} */
  function receive(asBytes) {
    const header = read(8);
    const heads = new Uint32Array(read(4 * header.readUInt32LE(0)).buffer);
    const data = read(header.readUInt32LE(4));
    const text = asBytes ? "" : data.toString("utf16le");
    let [next, at] = [0, 0];
    /** @returns {unknown} */
    const value = () => {
      const head = heads[next++];
      if ((head & 255) === LIST) return Array.from({ length: head >>> 8 }, value);
      return asBytes ? Buffer.from(data.subarray(at, (at += head >>> 8))) : text.slice(at, (at += head >>> 9));
    };
    const inputs = [];
    while (next < heads.length) inputs.push(value());
    return inputs;
  }

  /** @type {number[]} */ let heads = [];
  /** @type {Uint8Array[]} */ let data = [];
  // Strings in a row are encoded together, which is several times faster than one by one.
  /** @type {string[]} */ let run = [];
  let runStart = 0;

  function endRun() {
    const text = run.join("");
    const ascii = Buffer.byteLength(text) === text.length;
    for (let i = runStart; !ascii && i < heads.length; i++) {
      if ((heads[i] & 255) === TEXT) heads[i] = ((heads[i] >>> 8) << 9) | WIDE;
    }
    data.push(Buffer.from(text, ascii ? "latin1" : "utf16le"));
    [run, runStart] = [[], heads.length];
  }

  /** @param {number} tag @param {Uint8Array} bytes */
  function putBytes(tag, bytes) {
    if (run.length > 0) endRun();
    heads.push((bytes.length << 8) | tag);
    data.push(bytes);
  }

  /** @param {any} value @param {number} depth */
  function put(value, depth) {
    if (typeof value === "string") {
      heads.push((value.length << 8) | TEXT);
      run.push(value);
    } else if (value === null || (value === undefined && depth > 0)) heads.push(NULL);
    else if (typeof value !== "object" || depth > 6) putBytes(OTHER, Buffer.from(typeof value));
    else if (isStringObject(value)) put(String(value), depth);
    else if (isUint8Array(value)) putBytes(BYTES, Buffer.from(value));
    else if (isArrayBuffer(value)) putBytes(BYTES, Buffer.from(new Uint8Array(value)));
    else {
      const iterable = typeof value[Symbol.iterator] === "function";
      // An iterator may throw halfway, so it runs out before anything is written.
      const items = iterable ? Array.from(value) : Object.entries(value);
      heads.push((items.length << 8) | (iterable && !isMap(value) ? LIST : MAP));
      for (const item of items) put(item, depth + 1);
    }
  }

  /** @param {any} error */
  function putError(error) {
    const name = (typeof error === "object" && (error?.name ?? error?.constructor?.name)) || "thrown";
    const code = MEANT.includes(error?.code) ? ` [${error.code}]` : "";
    const message = typeof error === "string" ? error : String(error?.message ?? "");
    putBytes(ERROR, Buffer.from(`${name}${code}: ${message.slice(0, 300)}`));
  }

  /** @param {(x: any) => any} call @param {boolean} asBytes */
  return async (call, asBytes) => {
    write(Buffer.from(`pctcheck 1 ${asBytes ? "bytes" : "utf16"} node ${process.versions.node}\n`));
    // Stack traces are never shown, and cost most of a rejection's time.
    Error.stackTraceLimit = 0;
    for (;;) {
      [heads, data, run, runStart] = [[0, 0], [], [], 2];
      const inputs = receive(asBytes);
      for (let i = 0; i < inputs.length; i++) {
        try {
          const answer = call(inputs[i]);
          put(typeof answer !== "string" && typeof answer?.then === "function" ? await answer : answer, 0);
        } catch (error) {
          putError(error);
        }
      }
      endRun();
      heads[0] = heads.length - 2;
      heads[1] = data.reduce((size, part) => size + part.length, 0);
      write(Buffer.from(new Uint32Array(heads).buffer));
      write(data.length === 1 ? data[0] : Buffer.concat(data));
    }
  };
};
