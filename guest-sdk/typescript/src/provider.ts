// What a provider offers. Write only the operations that exist: the host is told which they are.

import type { Context } from "./context.ts";
import { ProviderError } from "./errors.ts";
import type { Eventually } from "./hooks.ts";
import { register } from "./registry.ts";
import type { AnySchema, Node, Planned, State } from "./schema.ts";
import { list, object } from "./types.ts";

type Name<S extends AnySchema> = keyof State<S> & string;

export interface Definition {
  /** As `describe` returns it. */
  description: Node & { kind: string; name: string };
  schema: AnySchema;
  resource?: ResourceOptions<AnySchema, AnySchema>;
  ephemeral?: EphemeralOptions<AnySchema>;
  /** Serves the provider block, a data source, an ephemeral resource or a function. */
  evaluate?: (config: never, cx: Context) => Eventually<unknown>;
  /** Of what `evaluate` gives, if not `schema`. */
  returns?: AnySchema;
}

/** A function from the values of one schema to those of another. */
export interface Conversion {
  from: AnySchema;
  to: AnySchema;
  run(old: unknown, cx: Context): Eventually<unknown>;
}

/** One step of an upgrade, or a move. What it leaves out is null. */
export function convert<From extends AnySchema, To extends AnySchema>(
  from: From,
  to: To,
  run: (old: State<From>, cx: Context) => Eventually<Partial<State<To>>>,
): Conversion {
  return { from, to, run };
}

export interface ResourceOptions<S extends AnySchema, Identity extends AnySchema> {
  /** Makes the planned object, and returns it with its computed attributes. */
  create(planned: Planned<S>, cx: Context<S>): Eventually<State<S>>;
  /** The object as it is now, or null if it is gone. After an import, all but the ID is null. */
  read?(state: State<S>, cx: Context<S>): Eventually<State<S> | null>;
  /** Without it, any real change replaces the resource. */
  update?(planned: Planned<S>, prior: State<S>, cx: Context<S>): Eventually<State<S>>;
  /** Without it, the object is only forgotten. */
  delete?(state: State<S>, cx: Context<S>): Eventually<unknown>;

  /** The attribute that takes the import ID, or a function that turns the ID into enough of the object for `read`. */
  import?: Name<S> | { form: string; parse(id: string, cx: Context<S>): Eventually<Partial<State<S>>> };
  /** Whether an imported object already meets the planned `guessed` settings. */
  satisfies?(imported: State<S>, planned: Planned<S>, cx: Context<S>): Eventually<boolean>;
  /** Attributes of the state, or a schema of its own. */
  identity?: Name<S>[] | Identity;
  mutableIdentity?: boolean;
  /** Needed only for an identity that holds more than the state does. */
  importIdentity?(identity: State<Identity>, cx: Context<S>): Eventually<Partial<State<S>>>;

  /** Adds the `timeouts` block, which the host enforces: `{ create: "20m" }`. */
  timeouts?: Partial<Record<"create" | "read" | "update" | "delete", string>>;
  timeoutsAttribute?: boolean;
  /** By version, the step to the next one. The schema's version is one more than the last. */
  upgrades?: Record<number, Conversion>;
  identityUpgrades?: Record<number, Conversion>;
  /** Accepts `moved` blocks from types such as `hashicorp/random/random_id`. */
  moves?: { from: string; version?: number; convert: Conversion }[];
}

export function resource<S extends AnySchema, Identity extends AnySchema = never>(
  name: string,
  schema: S,
  options: ResourceOptions<S, Identity>,
): Definition {
  const { import: importer, satisfies } = options;
  const description = {
    kind: "resource",
    name,
    schema: schema.node,
    operations: ["read", "update", "delete"].filter((operation) => operation in options),
    timeouts: options.timeouts,
    timeouts_attribute: options.timeoutsAttribute,
    history: history(options.upgrades),
    identity: identity(schema, options),
    import:
      importer && (typeof importer === "string" ? { passthrough: importer } : { custom: { form: importer.form } }),
    satisfied: satisfies && register("An import may already meet these settings.", schema, satisfies),
    moves: options.moves?.map(({ from, version = 0, convert }) => {
      const parts = from.split("/");
      return { name: parts.pop(), provider: parts.join("/") || null, version, schema: convert.from.node };
    }),
  };
  return { description, schema, resource: options };
}

function history(steps: Record<number, Conversion> = {}): Node {
  const entries = Object.entries(steps);
  return {
    version: Math.max(0, ...entries.map(([version]) => Number(version) + 1)),
    older: Object.fromEntries(entries.map(([version, step]) => [version, step.from.node])),
  };
}

function identity(schema: AnySchema, options: ResourceOptions<AnySchema, AnySchema>): Node | undefined {
  if (options.identity === undefined) {
    return undefined;
  }
  let node: Node;
  if (Array.isArray(options.identity)) {
    const attributes = (schema.node.type as { object: Record<string, Node> }).object;
    const chosen = options.identity.map((name) => [name, { ...attributes[name], presence: "required" }]);
    node = { type: { object: Object.fromEntries(chosen) } };
  } else {
    node = options.identity.node;
  }
  return { schema: node, mutable: options.mutableIdentity, history: history(options.identityUpgrades) };
}

export function dataSource<S extends AnySchema>(
  name: string,
  schema: S,
  options: { read(config: Planned<S>, cx: Context<S>): Eventually<State<S>>; timeout?: string },
): Definition {
  const description = { kind: "data_source", name, schema: schema.node, timeouts: { read: options.timeout } };
  return { description, schema, evaluate: (config, cx) => options.read(config, cx as Context<S>) };
}

/** The data source that finds a resource by these attributes, and computes the rest. */
export function dataSourceOf({ description, schema, resource }: Definition, foundBy: string[]): Definition {
  const { name, timeouts } = description;
  if (resource?.read === undefined) {
    throw new TypeError(`${name} needs a \`read\` to be a data source`);
  }
  return {
    description: { kind: "data_source", name, schema: schema.node, timeouts, found_by: foundBy },
    schema,
    async evaluate(config, cx) {
      const found = await resource.read?.(config, cx);
      if (found === null) {
        throw new ProviderError("Not found", { detail: `No ${name} matches these arguments.` });
      }
      return found;
    },
  };
}

export interface EphemeralOptions<S extends AnySchema> {
  /** Keep what `renew` and `close` need with `cx.setPrivate`. */
  open(config: Planned<S>, cx: Context<S>): Eventually<State<S>>;
  /** Runs at the time that `cx.renewAfter` set. */
  renew?(cx: Context<S>): Eventually<unknown>;
  close?(cx: Context<S>): Eventually<unknown>;
  timeout?: string;
}

export function ephemeral<S extends AnySchema>(name: string, schema: S, options: EphemeralOptions<S>): Definition {
  const operations = ["renew", "close"].filter((operation) => operation in options);
  const description = { kind: "ephemeral", name, schema: schema.node, operations, timeouts: { open: options.timeout } };
  return { description, schema, ephemeral: options, evaluate: (config, cx) => options.open(config, cx as Context<S>) };
}

/** Parameters come in the order in which they are written. One may be null if `optional`, and unknown if `computed`. */
export function func<
  Parameters extends Record<string, AnySchema>,
  Returns extends AnySchema,
  Rest extends AnySchema = never,
>(
  name: string,
  options: {
    description?: string;
    parameters: Parameters;
    /** The name and schema of all further arguments. */
    variadic?: [string, Rest];
    returns: Returns;
    run(
      given: { [Key in keyof Parameters]: Planned<Parameters[Key]> },
      rest: State<Rest>[],
    ): Eventually<State<Returns>>;
  },
): Definition {
  const { description = "", variadic, returns } = options;
  const attributes: Record<string, AnySchema> = {};
  const mayBeUnknown = [];
  for (const [parameter, schema] of Object.entries(options.parameters)) {
    const presence = String(schema.node.presence);
    if (presence.endsWith("computed")) {
      mayBeUnknown.push(parameter);
    }
    attributes[parameter] = schema.with({ presence: presence.startsWith("optional") ? "optional" : "required" });
  }
  const signature = {
    parameters: Object.keys(attributes),
    variadic: variadic?.[0],
    allow_unknown: mayBeUnknown,
    returns: returns.node,
    summary: description.split("\n\n")[0],
  };
  if (variadic !== undefined) {
    attributes[variadic[0]] = list(variadic[1]);
  }
  const schema = object(attributes).describe(description);
  return {
    description: { kind: "function", name, schema: schema.node, signature },
    schema,
    returns,
    evaluate: (given) => options.run(given, variadic === undefined ? [] : given[variadic[0]]),
  };
}

export interface Provider {
  world: "provider";
  definitions: Definition[];
  asks: Asks;
}

/** The access that `tfwasm inspect` shows, spelled as in a manifest's `allow`. Asking grants nothing. */
interface Asks {
  http?: string[];
  env?: string[];
  run?: string[][];
  insecure?: string;
}

/** The default export of the file that a manifest names. */
export function provider<Block extends AnySchema = never>(options: {
  config?: Block;
  /** Runs once. What it returns is what `cx.provider` gives from then on. */
  configure?(config: State<Block>, cx: Context<Block>): Eventually<object>;
  definitions: Definition[];
  asks?: Asks;
}): Provider {
  const { config, configure, asks = {} } = options;
  const definitions = [...options.definitions];
  if (config !== undefined) {
    const description = { kind: "provider", name: "", schema: config.node, operations: configure ? ["configure"] : [] };
    definitions.push({
      description,
      schema: config,
      evaluate: (given, cx) => configure?.(given, cx as Context<Block>),
    });
  }
  return { world: "provider", definitions, asks };
}
