// Gathers the author's code and its packages into one module.

import { isBuiltin } from "node:module";
import { build } from "esbuild";

/**
 * Gives the files that it read.
 *
 * @param {string} entry
 * @param {string} outfile
 * @param {{ interfaces: string[], version: string }} host The host's other interfaces are left empty.
 * @returns {Promise<string[]>}
 */
export async function bundle(entry, outfile, host) {
  const { metafile } = await build({
    stdin: { contents: entry, resolveDir: process.cwd() },
    outfile,
    bundle: true,
    format: "esm",
    platform: "browser",
    target: "es2024",
    preserveSymlinks: true,
    sourcemap: "linked",
    metafile: true,
    logLevel: "error",
    plugins: [hostInterfaces(host), refuseNativeCode],
  });
  return Object.keys(metafile.inputs).filter((input) => !/^(<stdin>|absent:|\(disabled\):)/.test(input));
}

/**
 * @param {{ interfaces: string[], version: string }} host
 * @returns {import("esbuild").Plugin}
 */
function hostInterfaces({ interfaces, version }) {
  return {
    name: "tfwasm-host",
    setup(hooks) {
      hooks.onResolve({ filter: /^tfwasm:plugin\// }, ({ path }) => {
        const isImported = interfaces.includes(path.slice("tfwasm:plugin/".length));
        return isImported ? { path: `${path}@${version}`, external: true } : { path, namespace: "absent" };
      });
      hooks.onLoad({ filter: /./, namespace: "absent" }, () => ({ contents: "module.exports = {};" }));
    },
  };
}

/** @type {import("esbuild").Plugin} */
const refuseNativeCode = {
  name: "tfwasm",
  setup(hooks) {
    /** @type {(what: string) => import("esbuild").OnResolveResult} */
    const refuse = (what) => ({
      errors: [{ text: `${what}, which cannot run in a WebAssembly component; use a package that works in a browser` }],
    });
    hooks.onResolve(
      { filter: /\.node$|^(bindings|node-gyp-build|node-pre-gyp|@mapbox\/node-pre-gyp)$/ },
      ({ importer }) => refuse(`${packageOf(importer)} has native code`),
    );
    hooks.onResolve({ filter: /^[a-z_/:]+$/ }, async ({ path, importer, kind, resolveDir, pluginData }) => {
      if (!isBuiltin(path) || pluginData === "asked") {
        return undefined;
      }
      // A package may have a stand-in of that name, or a `browser` field that leaves it out.
      const found = await hooks.resolve(path, { importer, kind, resolveDir, pluginData: "asked" });
      return found.errors.length === 0
        ? undefined
        : refuse(`${packageOf(importer)} needs Node.js's own native "${path}"`);
    });
  },
};

/** @param {string} file */
function packageOf(file) {
  return /.*node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/.exec(file)?.[1] ?? "this file";
}
