// Answers the protocol's frames, in Node or a browser. It runs before the user's setup code, which may replace globals.
/** @typedef {object} Host
 * @property {(bytes: Uint8Array) => string} read The text of UTF-16LE, with its lone surrogates.
 * @property {(text: string, target: Uint8Array) => number} write Writes UTF-16LE, or ASCII as it is, and gives the size.
 * @property {(bytes: Uint8Array) => Uint8Array} copy
 */
(/** @type {Host} */ { read, write, copy }) => {
  const { Array, Object, String, Symbol, Uint8Array, Uint32Array } = globalThis;
  const encoder = new TextEncoder();
  const [LIST, MAP, TEXT, WIDE, BYTES, NULL, OTHER, ERROR] = encoder.encode("lmtwbnoe");
  // The platform raises these two on purpose, although their class is TypeError.
  const MEANT = ["ERR_INVALID_URL", "ERR_ENCODING_INVALID_ENCODED_DATA"];

  // These are reused from batch to batch, because fresh memory costs more than the copying does.
  let data = new Uint8Array(1 << 19);
  let heads = new Uint32Array(1 << 12);
  let [headCount, dataSize] = [0, 0];
  // Strings in a row are encoded together, which is several times faster than one by one.
  let [run, runStart] = ["", 0];

  /** Returns a function that gives each input of a request in turn, and then undefined.
   * @param {Uint8Array} frame @param {boolean} asBytes */
  function inputsOf(frame, asBytes) {
    const [count, size] = new Uint32Array(frame.buffer, 0, 2);
    const asked = new Uint32Array(frame.buffer, 8, count);
    const body = frame.subarray(8 + 4 * count, 8 + 4 * count + size);
    const text = asBytes ? "" : read(body);
    let [next, at] = [0, 0];
    /** @returns {unknown} */
    const value = () => {
      if (next === count) return undefined;
      const head = asked[next++];
      if ((head & 255) === LIST) return Array.from({ length: head >>> 8 }, value);
      return asBytes ? copy(body.subarray(at, (at += head >>> 8))) : text.slice(at, (at += head >>> 9));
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
    if (dataSize + size <= data.length) return;
    const full = data;
    (data = new Uint8Array(2 * (dataSize + size))).set(full);
  }

  function endRun() {
    reserve(2 * run.length);
    const size = write(run, data.subarray(dataSize));
    for (let i = runStart; size > run.length && i < headCount; i++) {
      if ((heads[i] & 255) === TEXT) heads[i] = ((heads[i] >>> 8) << 9) | WIDE;
    }
    dataSize += size;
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

  /** Unlike instanceof, this holds for a value from another realm. @param {object} value @param {string} kind */
  const is = (value, kind) => Object.prototype.toString.call(value) === `[object ${kind}]`;

  /** @param {any} value @param {number} depth */
  function put(value, depth) {
    if (typeof value === "string") {
      putHead(TEXT, value.length);
      run += value;
    } else if (value === null || (value === undefined && depth > 0)) putHead(NULL, 0);
    else if (typeof value !== "object" || depth > 6) putBytes(OTHER, encoder.encode(typeof value));
    else if (Array.isArray(value)) putItems(LIST, value, depth);
    else if (is(value, "String")) put(String(value), depth);
    else if (is(value, "Uint8Array")) putBytes(BYTES, value);
    else if (is(value, "ArrayBuffer")) putBytes(BYTES, new Uint8Array(value));
    else if (typeof value[Symbol.iterator] !== "function") putItems(MAP, Object.entries(value), depth);
    // An iterator may throw halfway, so it runs out before anything is written.
    else putItems(is(value, "Map") ? MAP : LIST, Array.from(value), depth);
  }

  /** @param {number} tag @param {unknown[]} items @param {number} depth */
  function putItems(tag, items, depth) {
    putHead(tag, items.length);
    for (const item of items) put(item, depth + 1);
  }

  /** @param {any} error */
  function putError(error) {
    const name = (typeof error === "object" && (error?.name ?? error?.constructor?.name)) || "thrown";
    const code = MEANT.includes(error?.code) ? ` [${error.code}]` : "";
    const message = typeof error === "string" ? error : String(error?.message ?? "");
    putBytes(ERROR, encoder.encode(`${name}${code}: ${message.slice(0, 300)}`));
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

  /** The reply to `frame`, in two parts that the next call overwrites.
   * @param {Uint8Array} frame @param {(x: any) => any} call @param {boolean} asBytes */
  return async (frame, call, asBytes) => {
    [headCount, dataSize, runStart] = [2, 0, 2];
    const next = inputsOf(frame, asBytes);
    for (let promise; (promise = answerAll(call, next)); ) {
      try {
        put(await promise, 0);
      } catch (error) {
        putError(error);
      }
    }
    endRun();
    [heads[0], heads[1]] = [headCount - 2, dataSize];
    return [new Uint8Array(heads.buffer, 0, 4 * headCount), data.subarray(0, dataSize)];
  };
};
