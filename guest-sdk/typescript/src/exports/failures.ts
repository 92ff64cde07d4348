// From an exception to words, which point at the author's file and line.

import { ProviderError } from "../errors.ts";

const MOST_FRAMES = 10;

/** For each line of the bundle that came from the author's code, its file and line there. The build adds it. */
declare const TFWASM_LINES: Record<string, string>;

export function explain(error: unknown): { summary: string; detail: string } {
  const frames = error instanceof Error ? authorsFrames(error.stack ?? "").slice(0, MOST_FRAMES) : [];
  const [summary, detail] = error instanceof ProviderError ? [error.summary, error.detail] : [String(error), ""];
  return { summary, detail: [detail, frames.join("\n")].filter(Boolean).join("\n\n") };
}

/** The innermost first. */
function authorsFrames(stack: string): string[] {
  const frames = [];
  for (const [, name = "", line = ""] of stack.matchAll(/^(.*)@.*bundle\.js:(\d+):\d+$/gm)) {
    const place = TFWASM_LINES[line];
    if (place !== undefined) {
      frames.push(/^\w+$/.test(name) ? `at ${place}, in ${name}` : `at ${place}`);
    }
  }
  return frames;
}
