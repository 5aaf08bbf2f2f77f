// Its first call starts to record which functions run. Its second gives their text, and that of their files.
(() => {
  const MOST_CHARACTERS = 1 << 19;
  const session = new (require("node:inspector").Session)();
  let isStarted = false;

  /** As many of `texts` as there is room for. @param {string[]} texts */
  const bounded = (texts, room = MOST_CHARACTERS) => texts.map((text) => text.slice(0, room - (room = Math.max(0, room - text.length))));

  return () => {
    if (!isStarted) {
      session.connect();
      session.post("Profiler.enable");
      session.post("Profiler.startPreciseCoverage", { callCount: true });
      isStarted = true;
      return "";
    }
    /** @type {string[][]} */
    const [ran, files] = [[], []];
    // A session in its own thread answers at once.
    session.post("Profiler.takePreciseCoverage", (_, { result }) => {
      for (const { url, functions } of result.sort((a, b) => (a.url < b.url ? -1 : 1))) {
        const ranges = functions.map(({ ranges }) => ranges[0]).filter(({ count }) => count > 0);
        const path = url.startsWith("file:") && require("node:url").fileURLToPath(url);
        if (!path || ranges.length === 0 || !require("node:fs").existsSync(path)) continue;
        const source = require("node:fs").readFileSync(path, "utf8");
        ran.push(...ranges.map(({ startOffset, endOffset }) => source.slice(startOffset, endOffset)));
        files.push(source);
      }
    });
    return [bounded(ran), bounded(files)];
  };
})();
