// The interface `hooks`.

import { Context } from "../context.ts";
import type { Place } from "../errors.ts";
import type { Plan } from "../hooks.ts";
import { allHooks, type Hook } from "../registry.ts";
import type { AnySchema } from "../schema.ts";
import { UTF8, stringify, stringifyPlain } from "../values.ts";
import { guarded } from "./provider.ts";

export { allHooks };

interface Reference {
  id: number;
}

function run<T>(
  { id }: Reference,
  values: Uint8Array[],
  finish: (result: unknown, schema: AnySchema) => T,
): Promise<T> {
  const hook = allHooks[id] as Hook;
  const { schema } = hook;
  return guarded(schema, async () => {
    const result = await hook.run(...values.map((value) => schema.decode(value)), new Context(schema));
    return finish(result, schema);
  });
}

function modify({ id }: Reference, config: Uint8Array, prior: Uint8Array, planned: Uint8Array): Promise<object> {
  const hook = allHooks[id] as Hook;
  const { schema } = hook;
  return guarded(schema, async () => {
    const replacements: Place[] = [];
    const plan: Plan<unknown> = {
      config: schema.decode(config),
      prior: schema.decode(prior),
      planned: schema.decode(planned),
      replace: (at = []) => void replacements.push(at),
    };
    const before = stringify(plan.planned);
    await hook.run(plan, new Context(schema));
    return {
      planned: stringify(plan.planned) === before ? undefined : schema.encode(plan.planned),
      replace: replacements.map((place) => schema.pathTo(place)),
    };
  });
}

export const hooks = {
  validate: (hook: Reference, config: Uint8Array) => run(hook, [config], () => undefined),
  default: (hook: Reference) => run(hook, [], (value, schema) => schema.encode(value)),
  modify,
  compare: (hook: Reference, old: Uint8Array, next: Uint8Array) => run(hook, [old, next], Boolean),
  key: (hook: Reference, subject: Uint8Array) => run(hook, [subject], (key) => UTF8.encode(stringifyPlain(key))),
};
