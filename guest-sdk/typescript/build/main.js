// `node main.js SOURCE FOLDER`, which `tfwasm build` runs.
//
// The folder holds `wit`, and gets `component.wasm` and `inputs.json`, the files that went into it.

import { mkdtempDisposable, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { componentize } from "@bytecodealliance/componentize-js";
import { _addPreopen } from "@bytecodealliance/preview2-shim/filesystem";
import { bundle } from "./bundle.js";
import { authorsLines } from "./lines.js";

const [source = "", folder = ""] = process.argv.slice(2);
const importGuest = `import guest from ${JSON.stringify(source)};`;

/** Runs the author's file here, with no host, to see what it has. */
async function chooseExports() {
  const entry = `${importGuest} export { guest }; export { allHooks } from "tfwasm/exports/hooks";`;
  const probe = join(folder, "probe.mjs");
  await bundle(entry, probe, { interfaces: [], version: "" });
  process.setSourceMapsEnabled(true);
  const { guest, allHooks } = await import(pathToFileURL(probe).href);

  if (guest?.world === "provider") {
    const lines = [
      `import "tfwasm/exports/fetch";`,
      importGuest,
      `import { operationsOf } from "tfwasm/exports/provider";`,
      `export const operations = operationsOf(guest);`,
    ];
    const interfaces = ["call", "services", "tls", "json", "api"];
    if (allHooks.length === 0) {
      return { world: "script-provider", interfaces, lines };
    }
    lines.push(`export { hooks } from "tfwasm/exports/hooks";`);
    return { world: "script-provider-with-hooks", interfaces, lines };
  }
  if (guest?.world === "modifier") {
    const lines = [
      importGuest,
      `import { planRuleOf, defaultRuleOf } from "tfwasm/exports/modifier";`,
      `export const planRule = planRuleOf(guest);`,
    ];
    if (!guest.rights.includes("set-default")) {
      return { world: "script-modifier", interfaces: ["json"], lines };
    }
    lines.push(`export const defaultRule = defaultRuleOf(guest);`);
    return { world: "script-modifier-with-defaults", interfaces: ["json"], lines };
  }
  throw new TypeError(`the default export of ${source} must come from \`provider\` or \`modifier\``);
}

async function main() {
  const { world, interfaces, lines } = await chooseExports();
  const witPath = join(folder, "wit");
  const version = /@([\d.]+);/.exec(await readFile(join(witPath, "types.wit"), "utf8"))?.[1] ?? "";
  const bundled = join(folder, "bundle.js");
  const inputs = await bundle(lines.join("\n"), bundled, { interfaces, version });
  const code = await readFile(bundled, "utf8");
  const table = JSON.stringify(await authorsLines(code, bundled));

  // The compiler cannot take a path with a space in it, which a project's may have.
  await using scratch = await mkdtempDisposable(join(tmpdir(), "tfwasm-"));
  const sourcePath = join(scratch.path, "bundle.js");
  await writeFile(sourcePath, `${code}\nconst TFWASM_LINES = ${table};\n`);

  // The compiler is itself a component, and sees no file until it is shown them.
  _addPreopen("/", process.platform === "win32" ? "//" : "/");
  const { component } = await componentize({
    sourcePath,
    witPath,
    worldName: world,
    // A modifier may use none of these, and starts sooner without them.
    disableFeatures: world.includes("modifier") ? ["fetch-event", "http", "random", "clocks"] : ["fetch-event"],
  });
  await writeFile(join(folder, "component.wasm"), component);
  const own = ["main.js", "bundle.js", "lines.js"].map((name) => join(import.meta.dirname, name));
  await writeFile(join(folder, "inputs.json"), JSON.stringify([...inputs.map((input) => resolve(input)), ...own]));
}

try {
  await main();
} catch (error) {
  // esbuild has shown its own errors.
  if (!(error instanceof Error && "errors" in error)) {
    console.error(error);
  }
  process.exitCode = 1;
}
