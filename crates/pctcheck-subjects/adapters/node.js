// The adapter behind --node. Its second argument is frames.js.
(/** @type {NodeJS.Require} */ require, /** @type {Function} */ frames) => {
  const { readSync, writeSync } = require("node:fs");
  const { Buffer } = require("node:buffer");
  const { process } = globalThis;
  const [requests, replies] = process.env.PCTCHECK_PRIVATE_CHANNEL ? [3, 4] : [0, 1];
  if (replies === 1) Object.defineProperty(process, "stdout", { value: process.stderr });

  /** @param {Uint8Array} bytes */
  const view = (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const answer = frames({
    read: (/** @type {Uint8Array} */ bytes) => view(bytes).toString("utf16le"),
    write: (/** @type {string} */ text, /** @type {Uint8Array} */ target) =>
      view(target).write(text, Buffer.byteLength(text) === text.length ? "latin1" : "utf16le"),
    copy: (/** @type {Uint8Array} */ bytes) => Buffer.from(bytes),
  });

  let frame = Buffer.allocUnsafeSlow(1 << 19);

  /** @param {number} at @param {number} end */
  function receive(at, end) {
    if (end > frame.length) frame = Buffer.allocUnsafeSlow(end).fill(frame, 0, at);
    while (at < end) at += readSync(requests, frame, at, end - at, null) || process.exit(0);
  }

  /** @param {Uint8Array} bytes */
  function send(bytes) {
    for (let at = 0; at < bytes.length; ) at += writeSync(replies, bytes, at);
  }

  /** @param {(x: any) => any} call @param {boolean} asBytes */
  return async (call, asBytes) => {
    send(Buffer.from(`pctcheck 1 ${asBytes ? "bytes" : "utf16"} node ${process.versions.node}\n`));
    for (;;) {
      receive(0, 8);
      receive(8, 8 + 4 * frame.readUInt32LE(0) + frame.readUInt32LE(4));
      (await answer(frame, call, asBytes)).forEach(send);
    }
  };
};
