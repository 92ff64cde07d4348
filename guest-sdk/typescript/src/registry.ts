// The hooks that schemas refer to by number.

import type { AnySchema } from "./schema.ts";

export interface Hook {
  /** Of the values that it gets. */
  schema: AnySchema;
  run: (...given: unknown[]) => unknown;
}

/** A hook's place here is its number. */
export const allHooks: Hook[] = [];

export function register(
  description: string,
  schema: AnySchema,
  run: (...given: never[]) => unknown,
): { id: number; description: string } {
  allHooks.push({ schema, run: run as Hook["run"] });
  return { id: allHooks.length - 1, description };
}
