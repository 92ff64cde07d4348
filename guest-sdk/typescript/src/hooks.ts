// Rules of your own. Each takes a sentence for the generated docs, and a function, which may be async.

import type { Context } from "./context.ts";
import type { Place } from "./errors.ts";
import { register } from "./registry.ts";
import { validator } from "./rules.ts";
import type { Rule, Validator } from "./schema.ts";
import { stringify, type Unknown } from "./values.ts";

export type Eventually<T> = T | Promise<T>;

type Check<T> = (value: T, cx: Context) => Eventually<void>;
type Comparison<T> = (old: T, next: T, cx: Context) => Eventually<boolean>;
type Key<T> = (value: T, cx: Context) => Eventually<unknown>;

/** Judges a value that is set and wholly known, by throwing a `ProviderError`. */
export function check<T>(description: string, run: Check<T>): Validator<T> {
  return validator((schema) => ({ value_hook: register(description, schema, run) }));
}

/** As `check`, for null and unknown values too. */
export function checkAlways<T>(description: string, run: Check<T | Unknown | null>): Validator<T> {
  return validator((schema) => ({ hook: register(description, schema, run) }));
}

/** As `checkAlways`, but while planning, when the provider is configured. */
export function checkInPlan<T>(description: string, run: Check<T | Unknown | null>): Validator<T> {
  return validator((schema) => ({ plan_hook: register(description, schema, run) }));
}

export function defaultWith<T>(description: string, run: (cx: Context) => Eventually<T>): Rule<T> {
  return { apply: (schema) => schema.withDefault({ hook: register(description, schema, run) }) };
}

/** Says whether going from the old value to the new one replaces the resource. */
export function replaceIf<T>(description: string, run: Comparison<T>): Rule<T> {
  return { apply: (schema) => schema.append("modifiers", { replace_if: register(description, schema, run) }) };
}

/** Says whether an old and a new value mean the same. In a set, only those with the same `key` are compared. */
export function equivalent<T>(description: string, run: Comparison<T>, key?: Key<T>): Rule<T> {
  return {
    apply(schema) {
      const hook = { compare: register(description, schema, run), key: key && register("", schema, key) };
      return schema.with({ equality: { hook } });
    },
  };
}

/** Values with the same canonical form mean the same. */
export function equivalentBy<T>(description: string, canonical: Key<T>): Rule<T> {
  const text = async (value: T, cx: Context): Promise<string> => stringify(await canonical(value, cx));
  return equivalent(description, async (old, next, cx) => (await text(old, cx)) === (await text(next, cx)), canonical);
}

/** The plan of one value. Assign to `planned`, or edit it, to change it. */
export interface Plan<T> {
  readonly config: T | Unknown | null;
  readonly prior: T | null;
  planned: T | Unknown | null;
  /** Replaces the resource if this value, or this part of it, changes. */
  replace(at?: Place): void;
}

/** Edits a plan. On a resource's own schema it runs last, and on destroy too. */
export function modify<T>(description: string, run: (plan: Plan<T>, cx: Context) => Eventually<void>): Rule<T> {
  return { apply: (schema) => schema.append("modifiers", { hook: register(description, schema, run) }) };
}
