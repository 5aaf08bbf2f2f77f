#!/usr/bin/env node
// Runs the binary of this platform's package, and ends as that does.
const { spawn } = require("node:child_process");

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

/** @type {NodeJS.Signals[]} */
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
// On Windows the console tells the child itself, and kill() would end it at once.
for (const signal of SIGNALS) process.on(signal, () => process.platform === "win32" || child.kill(signal));
const child = spawn(binary(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot start pctcheck: ${error.message}`));
child.on("exit", (status, signal) => {
  if (signal === null) process.exit(status);
  // Node ignores a few signals, and then ends with the status that a shell would give.
  process.exitCode = 128 + require("node:os").constants.signals[signal];
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
