(() => {
  // Answers the requests of exports/mod.rs: the entry points of a package, and the functions of one of those.
  const { existsSync, globSync, readFileSync, writeFileSync } = require("node:fs");
  const { join, posix, relative, sep } = require("node:path");
  const home = String(Reflect.get(globalThis, "pctcheckHome"));
  const fromHome = require("node:module").createRequire(home + sep);
  const [DEEPEST, MOST_MEMBERS] = [3, 50_000];

  const platform = [require("node:url"), require("node:querystring")];
  const globals = { encodeURI, encodeURIComponent, decodeURI, decodeURIComponent, escape, unescape };
  const standard = new Set([globals, ...platform].flatMap((holder) => [holder, ...Object.values(holder)]));
  /** @type {Map<unknown, number>} */
  const identities = new Map();
  /** What each entry point is called, if not by its specifier. @type {Map<string, string>} */
  const titles = new Map();

  /** The files that an entry of an exports map may lead to. @param {unknown} target @returns {string[]} */
  const files = (target) => (typeof target === "string" ? [target] : Object.values(target ?? {}).flatMap(files));
  /** @param {string} file */
  const isCode = (file) => /(?<!\.d)\.[cm]?[jt]s$|\*$/.test(file);

  /** The subpaths that a pattern such as ./lib/* stands for.
   * @param {string} folder @param {string} subpath @param {string} target */
  function expanded(folder, subpath, target) {
    const [head, tail] = target.split("*");
    const paths = globSync(`${posix.dirname(head + "x")}/**`, { cwd: folder, exclude: ["node_modules"] });
    const fitting = paths.map((it) => `./${it.replaceAll(sep, "/")}`).filter((it) => it.startsWith(head) && it.endsWith(tail) && isCode(it));
    return fitting.map((it) => subpath.replace("*", it.slice(head.length, it.length - tail.length)));
  }

  /** @param {string} name A package, or nothing for that of the current folder. */
  function modules(name) {
    const folders = name ? (fromHome.resolve.paths(name) ?? []).map((folder) => join(folder, name)) : [home];
    const folder = folders.find((it) => existsSync(join(it, "package.json")));
    if (!folder) return [{ name }];
    const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8").replace(/^\uFEFF/, ""));
    const root = name || manifest.name;
    if (!manifest.exports || !root) {
      const main = name || `./${relative(home, fromHome.resolve("./")).replaceAll(sep, "/")}`;
      titles.set(main, root ?? main);
      return [{ name: main }];
    }
    const hasSubpaths = Object.keys(manifest.exports).some((key) => key.startsWith("."));
    // Loading a command would run it.
    const commands = files(manifest.bin).map((file) => posix.normalize(file));
    return Object.entries(hasSubpaths ? manifest.exports : { ".": manifest.exports }).flatMap(([subpath, target]) => {
      const code = files(target).filter(isCode);
      if (code.length === 0 || (subpath !== "." && code.some((it) => commands.includes(posix.normalize(it))))) return [];
      if (!subpath.includes("*")) return [{ name: root + subpath.slice(1) }];
      return expanded(folder, subpath, code[0]).map((it) => ({ name: root + it.slice(1), defines: [posix.parse(it).name] }));
    });
  }

  /** Each member of `holder`, with the methods of its class. @param {any} holder @returns {[string, unknown][]} */
  function members(holder) {
    const parent = typeof holder === "object" && Object.getPrototypeOf(holder);
    const inherited = parent && parent !== Object.prototype ? Object.getOwnPropertyNames(parent) : [];
    const keys = [...Object.getOwnPropertyNames(holder), ...inherited];
    return keys.filter((key) => !["prototype", "constructor", "arguments", "caller"].includes(key)).flatMap((key) => {
      try {
        return [[key, holder[key]]];
      } catch {
        return [];
      }
    });
  }

  /** @param {string} specifier @param {any} loaded */
  function exportsOf(specifier, loaded) {
    const title = (titles.get(specifier) ?? specifier).replace(/\.[cm]?[jt]s$/, "");
    const words = title.replace(/^@.*?\//, "").match(/[a-z0-9]+/gi) ?? [];
    const wanted = words.map((word, at) => (at ? word[0].toUpperCase() + word.slice(1) : word)).join("");
    const isFree = /^[a-z]../i.test(wanted) && !(wanted in globalThis) && !["package", "interface", "static"].includes(wanted);
    const variable = isFree ? wanted : `lib_${wanted}`;
    // Of CommonJS, the default export has it all.
    const named = Object.keys(loaded).filter((key) => key !== "default" && typeof loaded[key] === "function");
    const isDefault = "default" in loaded && named.every((key) => key === "module.exports" || loaded.default?.[key] === loaded[key]);
    const statement = `import ${isDefault ? "" : "* as "}${variable} from ${JSON.stringify(specifier).replace(/^"([^']*)"$/, "'$1'")};`;

    /** @type {{value: any, keys: string[]}[]} */
    const queue = [{ value: isDefault ? loaded.default : loaded, keys: [] }];
    const [found, visited] = [/** @type {object[]} */ ([]), new Set()];
    for (const { value, keys } of queue) {
      if (Object(value) !== value || Array.isArray(value) || (standard.has(value) && !specifier.startsWith("node:"))) continue;
      if (typeof value === "function" && !Function.prototype.toString.call(value).startsWith("class")) {
        if (!identities.has(value)) identities.set(value, identities.size);
        const path = keys.filter((key) => key !== "default");
        const names = path.length > 0 ? path.slice(-1) : [posix.basename(title), String(value.name)];
        const steps = keys.map((key) => (/^[a-z_$][\w$]*$/i.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`));
        const about = {
          holders: [title, ...path.slice(0, -1)],
          import: statement,
          callee: variable + steps.join(""),
          is_private: keys.some((key) => key.startsWith("_")),
          identity: `${process.pid}:${identities.get(value)}`,
        };
        found.push(...names.map((name) => ({ name, ...about })));
      }
      if (visited.has(value) || keys.length === DEEPEST || queue.length > MOST_MEMBERS) continue;
      visited.add(value);
      for (const [key, member] of members(value)) queue.push({ value: member, keys: [...keys, key] });
    }
    return found;
  }

  /** @param {string} request @param {(specifier: string) => Promise<unknown>} load */
  return async (request, load) => {
    const [wanted, name, file] = JSON.parse(request);
    writeFileSync(file, JSON.stringify(wanted === "modules" ? modules(name) : exportsOf(name, await load(name))));
  };
})();
