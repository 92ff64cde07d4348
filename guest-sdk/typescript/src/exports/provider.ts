// The interface `operations`.

import type { Diagnostic, Step } from "tfwasm:plugin/types";
import { Context, DYNAMIC } from "../context.ts";
import { ProviderError } from "../errors.ts";
import type { Eventually } from "../hooks.ts";
import type { Conversion, Definition, Provider } from "../provider.ts";
import type { AnySchema } from "../schema.ts";
import { stringifyPlain } from "../values.ts";
import { explain } from "./failures.ts";

type Bytes = Promise<Uint8Array>;

/** What it throws is the export's error. */
export async function guarded<T>(schema: AnySchema, work: () => Eventually<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw diagnostic(error, schema);
  }
}

function diagnostic(error: unknown, schema: AnySchema): Diagnostic {
  const { summary, detail } = explain(error);
  try {
    return { severity: "error", summary, detail, path: error instanceof ProviderError ? schema.pathTo(error.at) : [] };
  } catch (refusal) {
    return { severity: "error", summary, detail: `${detail}\n\nIts \`at\` is wrong: ${String(refusal)}.`, path: [] };
  }
}

/** A missing `return` must not pass for an object that is gone. */
function returned(value: unknown): unknown {
  if (value === undefined) {
    throw new TypeError("the operation returned nothing");
  }
  return value;
}

async function converted(conversion: Conversion | undefined, old: Uint8Array): Bytes {
  if (conversion === undefined) {
    throw new TypeError("there is no such upgrade or move");
  }
  const { from, to } = conversion;
  return to.encode(returned(await conversion.run(from.decode(old), new Context(from))));
}

export function operationsOf({ definitions, asks }: Provider): object {
  const byName = new Map(definitions.map((it) => [`${it.description.kind} ${it.description.name}`, it]));

  function serve<T>(
    kind: string,
    name: string,
    work: (definition: Definition, cx: Context) => Eventually<T>,
    changes?: string[],
  ): Promise<T> {
    const definition = byName.get(`${kind} ${name}`) as Definition;
    return guarded(definition.schema, () => work(definition, new Context(definition.schema, changes)));
  }

  /** Serves an operation that gives the resource's object. */
  function produce(name: string, work: (definition: Definition, cx: Context) => unknown, changes?: string[]): Bytes {
    return serve("resource", name, async (it, cx) => it.schema.encode(returned(await work(it, cx))), changes);
  }

  function evaluate(kind: string, name: string, config: Uint8Array, returns?: AnySchema): Bytes {
    return serve(kind, name, async (it, cx) => {
      const result = await it.evaluate?.(it.schema.decode(config) as never, cx);
      return (returns ?? it.returns ?? it.schema).encode(returned(result));
    });
  }

  return {
    describe: () =>
      guarded(DYNAMIC, () => stringifyPlain({ definitions: definitions.map((it) => it.description), asks })),
    configure: (config: Uint8Array) => evaluate("provider", "", config, DYNAMIC),

    create: (name: string, planned: Uint8Array) =>
      produce(name, (it, cx) => it.resource?.create(it.schema.decode(planned), cx)),
    read: (name: string, state: Uint8Array) =>
      produce(name, (it, cx) => it.resource?.read?.(it.schema.decode(state), cx)),
    update(name: string, prior: Uint8Array, planned: Uint8Array, changed: Step[][]): Bytes {
      const changes = changed.flatMap((path) => path.slice(0, 1).map((step) => String(step.val)));
      return produce(
        name,
        (it, cx) => it.resource?.update?.(it.schema.decode(planned), it.schema.decode(prior), cx),
        changes,
      );
    },
    delete: (name: string, prior: Uint8Array) =>
      serve("resource", name, async (it, cx) => void (await it.resource?.delete?.(it.schema.decode(prior), cx))),

    import: (name: string, by: { tag: "id"; val: string } | { tag: "identity"; val: Uint8Array }) =>
      produce(name, ({ resource }, cx) => {
        if (by.tag === "id" && typeof resource?.import === "object") {
          return resource.import.parse(by.val, cx);
        }
        if (by.tag === "identity" && resource?.importIdentity && resource.identity && "decode" in resource.identity) {
          return resource.importIdentity(resource.identity.decode(by.val), cx);
        }
        throw new ProviderError("Import is not supported", { detail: `${name} cannot be imported by its ${by.tag}.` });
      }),
    upgrade: (name: string, part: "state" | "identity", version: number, old: Uint8Array) =>
      serve("resource", name, ({ resource }) => {
        const steps = part === "state" ? resource?.upgrades : resource?.identityUpgrades;
        return converted(steps?.[version], old);
      }),
    moveState: (name: string, source: number, old: Uint8Array) =>
      serve("resource", name, ({ resource }) => converted(resource?.moves?.[source]?.convert, old)),

    evaluate: ({ kind, name }: { kind: string; name: string }, config: Uint8Array) =>
      evaluate(kind.replace("-", "_"), name, config),
    renew: (name: string) => serve("ephemeral", name, async (it, cx) => void (await it.ephemeral?.renew?.(cx))),
    close: (name: string) => serve("ephemeral", name, async (it, cx) => void (await it.ephemeral?.close?.(cx))),
    list(): never {
      throw new TypeError("a TypeScript provider declares no list");
    },
  };
}
