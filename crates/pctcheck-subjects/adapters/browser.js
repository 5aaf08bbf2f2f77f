// The adapter behind --browser. Its argument is frames.js. It posts each reply, and is answered with the next request.
(/** @type {Function} */ frames) => {
  const { fetch, String, Uint8Array, Uint16Array } = globalThis;
  const answer = frames({
    read(/** @type {Uint8Array} */ bytes) {
      const units = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
      let text = "";
      // A TextDecoder would replace lone surrogates.
      for (let at = 0; at < units.length; at += 8192) {
        text += String.fromCharCode.apply(null, /** @type {any} */ (units.subarray(at, at + 8192)));
      }
      return text;
    },
    write(/** @type {string} */ text, /** @type {Uint8Array} */ target) {
      for (let i = 0; i < text.length; i++) {
        const unit = text.charCodeAt(i);
        target[2 * i] = unit;
        target[2 * i + 1] = unit >> 8;
      }
      return 2 * text.length;
    },
    copy: (/** @type {Uint8Array} */ bytes) => bytes.slice(),
  });
  const [, name, version] = /(Firefox|Chrome)\/(\d+)/.exec(navigator.userAgent) ?? [];
  let isServing = false;

  /** @param {(x: any) => any} call @param {boolean} asBytes */
  async function serve(call, asBytes) {
    if (isServing) return;
    isServing = true;
    /** @type {any} */
    let body = `pctcheck 1 ${asBytes ? "bytes" : "utf16"} ${name === "Chrome" ? "chromium" : "firefox"} ${version}\n`;
    for (;;) {
      const request = await (await fetch(".exchange", { method: "POST", body })).arrayBuffer();
      const [heads, data] = await answer(new Uint8Array(request), call, asBytes);
      (body = new Uint8Array(heads.length + data.length)).set(heads);
      body.set(data, heads.length);
    }
  }

  // A setup that fails is shown as the answer to the first input.
  const onError = (/** @type {ErrorEvent} */ event) =>
    serve(() => {
      throw event.error ?? new Error("a script or one of its imports was not found");
    }, false);
  addEventListener("error", onError, true);
  return serve;
};
