// A plan rule that knows nothing of the provider that it is attached to.

import type { Place } from "./errors.ts";
import type { AnySchema, State } from "./schema.ts";

export type Right = "keep-prior" | "set-computed" | "set-default" | "replace" | "deny";
export type Action = "no-op" | "create" | "update" | "replace" | "delete";

/** One attribute or whole resource, as plain data. A sensitive value is `UNKNOWN` unless the manifest shows it. */
export interface Target {
  resourceType: string;
  /** Dotted attribute names; empty for a whole resource. */
  attribute: string;
  config: unknown;
  /** Null on create. */
  prior: unknown;
  /** Null on delete. */
  planned: unknown;
}

export type Edit = ({ change: "keep-prior" | "replace" } | { change: "set-computed"; value: unknown }) & { at?: Place };
export type Finding = { warn: string } | { deny: string };

export interface Default {
  value: unknown;
  at?: Place;
}

export interface ModifierOptions<Settings extends AnySchema> {
  description: string;
  /** The rights that it uses. Only the manifest's `may` gives them. */
  rights: Right[];
  /** An object, which a manifest gives as `config`. */
  settings: Settings;
  /** Supplies what the user has left out, with `set-default`. */
  defaults?(target: Target, settings: State<Settings>): Default[];
  /** Proposes changes while a create or an update is planned. */
  adjust?(target: Target, settings: State<Settings>): Edit[];
  /** Judges each final plan, and runs again before every delete. */
  review?(target: Target, action: Action, settings: State<Settings>): Finding[];
}

export type Modifier = ModifierOptions<AnySchema> & { world: "modifier" };

/** The default export of the file that a manifest names. */
export function modifier<Settings extends AnySchema>(options: ModifierOptions<Settings>): Modifier {
  return { ...options, world: "modifier" };
}
