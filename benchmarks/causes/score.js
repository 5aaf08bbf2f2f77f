// Scores how well pctcheck tells causes apart: node score.js PCTCHECK seen|unseen [--details] [PART-OF-AN-ID]
//
// A finding belongs to a fault if switching that fault off changes the answer to its input. A function is exact if
// its findings and its faults can be paired off in that way, with none left over.
const { spawnSync } = require("node:child_process");
const { tmpdir } = require("node:os");
const { resolve } = require("node:path");

/** @typedef {(on: (fault: string) => boolean) => (x: any) => unknown} Maker */
/** @typedef {{ id: string, profile: string, faults: Record<string, string>, make: Maker }} Faulty */
/** @typedef {{ summary: string, hint: string, input: any, actual: any }} Finding */

const [binary, half, ...rest] = process.argv.slice(2);
const file = resolve(__dirname, `${half}.js`);
const wanted = rest.find((argument) => !argument.startsWith("--")) ?? "";

/** A value of a JSON report as the function takes it.
 * @param {any} value @returns {any} */
const plain = (value) => (Array.isArray(value) ? value.map(plain) : value.utf16 ? fromUnits(value.utf16) : value);

/** @param {number[]} units */
const fromUnits = (units) => units.map((unit) => String.fromCharCode(unit)).join("");

/** @param {Faulty} faulty @param {string | null} off @param {any} input */
function answer(faulty, off, input) {
  try {
    return JSON.stringify(faulty.make((fault) => fault !== off && fault in faulty.faults)(plain(input)));
  } catch (error) {
    return `throws ${/** @type {Error} */ (error).name}`;
  }
}

/** The most pairs of a finding and one of its faults that use neither twice.
 * @param {string[][]} faultsOfEach @param {string[]} used @returns {number} */
function mostPairs([own, ...others], used = []) {
  if (own === undefined) return 0;
  const paired = own.filter((fault) => !used.includes(fault)).map((fault) => 1 + mostPairs(others, [...used, fault]));
  return used.length === 4 ? 0 : Math.max(mostPairs(others, used), ...paired);
}

/** @param {Faulty} faulty @param {number} index @returns {Finding[]} */
function check(faulty, index) {
  const setup = `const it = require(${JSON.stringify(file)})[${index}], f = it.make((fault) => fault in it.faults)`;
  const words = ["check", "--format=json", "--profile", faulty.profile, "--setup", setup, "--node", "f(x)"];
  const { stdout, stderr } = spawnSync(resolve(binary), words, { cwd: tmpdir(), encoding: "utf8", maxBuffer: 2 ** 28 });
  const result = stdout && JSON.parse(stdout).results[0];
  if (!result) throw new Error(`${faulty.id} was not checked: ${stderr}`);
  return result.findings;
}

const total = { functions: 0, exact: 0, faults: 0, hidden: 0, extra: 0 };
const seconds = /** @type {number[]} */ ([]);
for (const [index, faulty] of /** @type {Faulty[]} */ (require(file)).entries()) {
  if (!new RegExp(wanted).test(faulty.id)) continue;
  const [faults, started] = [Object.keys(faulty.faults), performance.now()];
  const findings = check(faulty, index);
  seconds.push((performance.now() - started) / 1000);
  const faultsOfEach = findings.map(({ input }) =>
    faults.filter((fault) => answer(faulty, fault, input) !== answer(faulty, null, input)),
  );
  const pairs = mostPairs(faultsOfEach);
  const [hidden, extra] = [faults.length - pairs, findings.length - pairs];
  total.functions += 1;
  total.exact += Number(hidden + extra === 0);
  total.faults += faults.length;
  total.hidden += hidden;
  total.extra += extra;
  if (rest.includes("--details")) {
    const outcome = hidden + extra === 0 ? "exact" : `MISS ${hidden} hidden, ${extra} extra`;
    console.log(`${faulty.id} (${faulty.profile}, ${seconds.at(-1)?.toFixed(1)} s) ${outcome}: ${faults.join(", ")}`);
    for (const [at, { summary, input, actual }] of findings.entries()) {
      const example = [input, actual].map((value) => JSON.stringify(value).slice(0, 40)).join(" -> ");
      console.log(`    ${summary} | ${example} | ${faultsOfEach[at].join(", ")}`);
    }
  }
}
console.log(`exact: ${total.exact} of ${total.functions} functions`);
console.log(`hidden: ${total.hidden} of ${total.faults} faults\nextra findings: ${total.extra}`);
console.log(`seconds: ${seconds.reduce((sum, one) => sum + one).toFixed(0)}, at most ${Math.max(...seconds).toFixed(1)}`);
