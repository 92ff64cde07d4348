// A component has no source map, so it gets a table of the lines that an error may point at.

import { readFile } from "node:fs/promises";
import { SourceMap } from "node:module";
import { dirname, relative, resolve } from "node:path";

/**
 * For each line of the bundle that came from the author's code, its file and line there.
 *
 * @param {string} code
 * @param {string} file
 * @returns {Promise<Record<number, string>>}
 */
export async function authorsLines(code, file) {
  const map = new SourceMap(JSON.parse(await readFile(`${file}.map`, "utf8")));
  /** @type {Record<number, string>} */
  const lines = {};
  for (const [index, line] of code.split("\n").entries()) {
    const entry = map.findEntry(index, line.length - line.trimStart().length);
    if (
      "originalSource" in entry &&
      entry.generatedLine === index &&
      !/node_modules|<stdin>/.test(entry.originalSource)
    ) {
      const source = relative(process.cwd(), resolve(dirname(file), decodeURIComponent(entry.originalSource)));
      lines[index + 1] = `${source.replaceAll("\\", "/")}:${entry.originalLine + 1}`;
    }
  }
  return lines;
}
