// The adapter behind --node. It runs before the user's setup code, which may delete or replace globals.
(/** @type {NodeJS.Require} */ require) => {
  const { readSync, writeSync } = require("node:fs");
  const { Buffer } = require("node:buffer");
  const { isUint8Array, isArrayBuffer, isMap, isStringObject } = require("node:util").types;
  const { Array, Object, String, Symbol, Uint8Array, Uint32Array, process } = globalThis;
  const [LIST, MAP, TEXT, WIDE, BYTES, NULL, OTHER, ERROR] = Buffer.from("lmtwbnoe");
  // The platform raises these two on purpose, although their class is TypeError.
  const MEANT = ["ERR_INVALID_URL", "ERR_ENCODING_INVALID_ENCODED_DATA"];

  // These are reused from batch to batch, because fresh memory costs more than the copying does.
  let inBuffer = Buffer.allocUnsafeSlow(1 << 19);
  let data = Buffer.allocUnsafeSlow(1 << 19);
  let heads = new Uint32Array(1 << 12);
  let [headCount, dataSize] = [0, 0];
  // Strings in a row are encoded together, which is several times faster than one by one.
  let [run, runStart] = ["", 0];

  /** @param {number} size */
  function read(size) {
    if (size > inBuffer.length) inBuffer = Buffer.allocUnsafeSlow(size);
    for (let at = 0; at < size; ) at += readSync(3, inBuffer, at, size - at, null) || process.exit(0);
    return inBuffer;
  }

  /** @param {Uint8Array} buffer @param {number} size */
  function write(buffer, size) {
    for (let at = 0; at < size; ) at += writeSync(4, buffer, at, size - at);
  }

  /** Reads a request. Returns a function that gives each input in turn, and then undefined.
   * @param {boolean} asBytes */
  function receive(asBytes) {
    const header = read(8);
    const [count, size] = [header.readUInt32LE(0), header.readUInt32LE(4)];
    const body = read(4 * count + size);
    const asked = new Uint32Array(body.buffer, 0, count);
    const text = asBytes ? "" : body.toString("utf16le", 4 * count, 4 * count + size);
    let [next, at] = [0, asBytes ? 4 * count : 0];
    /** @returns {unknown} */
    const value = () => {
      if (next === count) return undefined;
      const head = asked[next++];
      if ((head & 255) === LIST) return Array.from({ length: head >>> 8 }, value);
      return asBytes ? Buffer.from(body.subarray(at, (at += head >>> 8))) : text.slice(at, (at += head >>> 9));
    };
    return value;
  }

  /** @param {number} tag @param {number} size */
  function putHead(tag, size) {
    if (headCount === heads.length) {
      const full = heads;
      (heads = new Uint32Array(2 * headCount)).set(full);
    }
    heads[headCount++] = (size << 8) | tag;
  }

  /** @param {number} size */
  function reserve(size) {
    if (dataSize + size > data.length) data = Buffer.concat([data], 2 * (dataSize + size));
  }

  function endRun() {
    const ascii = Buffer.byteLength(run) === run.length;
    for (let i = runStart; !ascii && i < headCount; i++) {
      if ((heads[i] & 255) === TEXT) heads[i] = ((heads[i] >>> 8) << 9) | WIDE;
    }
    reserve(2 * run.length);
    dataSize += data.write(run, dataSize, ascii ? "latin1" : "utf16le");
    [run, runStart] = ["", headCount];
  }

  /** @param {number} tag @param {Uint8Array} bytes */
  function putBytes(tag, bytes) {
    if (run !== "") endRun();
    putHead(tag, bytes.length);
    reserve(bytes.length);
    data.set(bytes, dataSize);
    dataSize += bytes.length;
  }

  /** @param {any} value @param {number} depth */
  function put(value, depth) {
    if (typeof value === "string") {
      putHead(TEXT, value.length);
      run += value;
    } else if (value === null || (value === undefined && depth > 0)) putHead(NULL, 0);
    else if (typeof value !== "object" || depth > 6) putBytes(OTHER, Buffer.from(typeof value));
    else if (isStringObject(value)) put(String(value), depth);
    else if (isUint8Array(value)) putBytes(BYTES, value);
    else if (isArrayBuffer(value)) putBytes(BYTES, new Uint8Array(value));
    else {
      const iterable = typeof value[Symbol.iterator] === "function";
      // An iterator may throw halfway, so it runs out before anything is written.
      const items = iterable ? Array.from(value) : Object.entries(value);
      putHead(iterable && !isMap(value) ? LIST : MAP, items.length);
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

  /** Answers inputs until they run out, or until an answer is a promise, which it returns.
   * @param {(x: any) => any} call @param {() => unknown} next */
  function answerAll(call, next) {
    for (let input; (input = next()) !== undefined; ) {
      try {
        const answer = call(input);
        if (typeof answer !== "string" && typeof answer?.then === "function") return answer;
        put(answer, 0);
      } catch (error) {
        putError(error);
      }
    }
  }

  /** @param {(x: any) => any} call @param {boolean} asBytes */
  return async (call, asBytes) => {
    const greeting = Buffer.from(`pctcheck 1 ${asBytes ? "bytes" : "utf16"} node ${process.versions.node}\n`);
    write(greeting, greeting.length);
    for (;;) {
      [headCount, dataSize, runStart] = [2, 0, 2];
      const next = receive(asBytes);
      for (let promise; (promise = answerAll(call, next)); ) {
        try {
          put(await promise, 0);
        } catch (error) {
          putError(error);
        }
      }
      endRun();
      [heads[0], heads[1]] = [headCount - 2, dataSize];
      write(new Uint8Array(heads.buffer), 4 * headCount);
      write(data, dataSize);
    }
  };
};
