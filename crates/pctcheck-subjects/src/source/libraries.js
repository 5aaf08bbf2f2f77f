// Prints the name and the version of each package that the code in its argument loads.
const { existsSync, readFileSync } = require("node:fs");
const { isBuiltin } = require("node:module");
const { dirname, isAbsolute, join, resolve } = require("node:path");

/** The folders that may hold the package.json of `specifier`, the nearest first.
 * @param {string} specifier @returns {string[]} */
function folders(specifier) {
  if (specifier.startsWith(".") || isAbsolute(specifier)) {
    const path = resolve(specifier);
    return path === dirname(path) ? [] : [path, ...folders(dirname(path))];
  }
  const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
  return (require.resolve.paths(name) ?? []).map((folder) => join(folder, name));
}

const loads = process.argv[1].matchAll(/\b(?:require\s*\(|import\s*\(?|from)\s*(["'`])(.+?)\1/g);
const releases = [...loads].flatMap(([, , specifier]) => {
  const files = isBuiltin(specifier) ? [] : folders(specifier).map((folder) => join(folder, "package.json"));
  const manifests = files.filter((file) => existsSync(file)).map((file) => JSON.parse(readFileSync(file, "utf8")));
  // A folder inside a package may have a package.json that only sets the module type.
  const manifest = manifests.find(({ name }) => name);
  return manifest?.version ? [`${manifest.name} ${manifest.version}`] : [];
});
for (const release of new Set(releases)) console.log(release);
