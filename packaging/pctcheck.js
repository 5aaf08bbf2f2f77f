#!/usr/bin/env node
// Becomes the binary of this platform's package, so signals and the exit status are that one's.

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

function binary() {
  const name = `pctcheck-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/pctcheck${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(
      `the package ${name}, which holds the program, is not installed\n` +
        "hint: install without --omit=optional. From files, install that package's file too",
    );
  }
}

const [program, words] = [binary(), process.argv.slice(2)];
if (process.platform !== "win32") process.execve?.(program, [program, ...words], process.env);

// Windows cannot replace a process. There the console gives Ctrl-C to the child itself.
process.on("SIGINT", () => {});
const { status, error } = require("node:child_process").spawnSync(program, words, { stdio: "inherit" });
if (error) fail(`cannot start pctcheck: ${error.message}`);
process.exit(status ?? 2);
