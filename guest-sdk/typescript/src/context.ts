// The request being served, and what the operations of one provider configuration share.

import { ProviderError, type Place } from "./errors.ts";
import type { Eventually } from "./hooks.ts";
import { ask, call, services } from "./host.ts";
import type { AnySchema, Planned, State } from "./schema.ts";
import { dynamic } from "./types.ts";
import { UTF8, parse, parsePlain, stringifyPlain, type Data } from "./values.ts";

export const DYNAMIC = dynamic();

export class Context<S extends AnySchema = AnySchema> {
  readonly #schema: S;
  /** In `update`: the attributes that change. */
  readonly changes: ReadonlySet<string>;

  constructor(schema: S, changes: string[] = []) {
    this.#schema = schema;
    this.changes = new Set(changes);
  }

  /** The provider block, or what `configure` returned. There is none in validation. */
  provider<Block extends AnySchema>(schema: Block): State<Block> {
    const data = call.providerData();
    if (data === undefined) {
      throw new ProviderError("The provider is not configured yet");
    }
    return schema.fromData(DYNAMIC.decode(data));
  }

  /** The state to save if this create, update or delete fails from here on. */
  checkpoint(state: Planned<S> | State<S>): void {
    ask(call.checkpoint, this.#schema.encode(state));
  }

  /** Every value that an expression such as `../region` or `/rules[*].port` matches, as plain data. */
  lookup(source: "config" | "prior" | "plan", expression: string): unknown[] {
    return parse(ask(call.lookupJson, source, expression)) as unknown[];
  }

  warn(summary: string, { detail = "", at = [] }: { detail?: string; at?: Place } = {}): void {
    call.report({ severity: "warning", summary, detail, path: this.#schema.pathTo(at) });
  }

  /** Masks this text in all the provider's messages and logs. */
  addSecret(secret: string): void {
    call.addSecret(secret);
  }

  // What the client keeps with an object.

  private(key: string): Data {
    return parsePlain(call.getPrivate(key) ?? "null") as Data;
  }

  /** Stores data that no plan shows. `null` removes it. */
  setPrivate(key: string, data: Data): void {
    ask(call.setPrivate, key, data === null ? undefined : stringifyPlain(data));
  }

  /** Says that the API takes these names for `canonical`. See `rules.aliases`. */
  recordAliases(vocabulary: string, canonical: string, aliases: string[]): void {
    ask(call.recordAliases, vocabulary, canonical, aliases);
  }

  identity<Identity extends AnySchema>(schema: Identity): State<Identity> | null {
    return schema.decode(call.identity());
  }

  /** Needed only for an identity that holds more than the state does. */
  setIdentity<Identity extends AnySchema>(schema: Identity, identity: State<Identity>): void {
    ask(call.setIdentity, schema.encode(identity));
  }

  /** Whether the object was imported and has not been applied since. */
  get imported(): boolean {
    return call.imported();
  }

  /** In `open` and `renew`: when the client should renew. */
  renewAfter(milliseconds: number): void {
    call.renewAfter(whole(milliseconds));
  }

  // Waits, which a stop or a timeout ends with `Stopped`. No other code of this call runs meanwhile.

  async sleep(milliseconds: number): Promise<void> {
    ask(services.sleep, whole(milliseconds));
  }

  /** Calls `ready` until it gives a value other than null, undefined or false, with pauses from 0.1 to 5 seconds. */
  async waitUntil<T>(ready: () => Eventually<T | null | undefined | false>): Promise<T> {
    for (let pause = 100; ; pause = Math.min(pause * 1.5, 5000)) {
      const value = await ready();
      if (value !== null && value !== undefined && value !== false) {
        return value;
      }
      await this.sleep(pause);
    }
  }

  /** Waits until the calls with this name, across all operations, are so far apart. */
  async throttle(name: string, milliseconds: number, burst = 1): Promise<void> {
    ask(services.throttle, name, whole(milliseconds * 1000), burst);
  }

  /** Runs `work` once no other operation holds the lock, nor any other work of this one. */
  withLock<T>(name: string, work: () => Eventually<T>): Promise<T> {
    const done = (lastInLine.get(name) ?? Promise.resolve()).then(async () => {
      ask(services.lock, name);
      try {
        return await work();
      } finally {
        services.unlock(name);
      }
    });
    lastInLine.set(name, Promise.allSettled([done]));
    return done;
  }

  // What lies outside the sandbox.

  /** Data that operations share, such as a login token. However many ask at once, one runs `make`. */
  cached<T extends Data>(key: string, milliseconds: number, make: () => Eventually<T>): Promise<T> {
    return this.withLock(`.cache ${key}`, async () => {
      const stored = services.cached(key);
      if (stored !== undefined) {
        return parsePlain(new TextDecoder().decode(stored)) as T;
      }
      const made = await make();
      services.cache(key, UTF8.encode(stringifyPlain(made)), whole(milliseconds));
      return made;
    });
  }

  /** Removes what `cached` holds. */
  forget(key: string): void {
    services.cache(key, new Uint8Array(), 0n);
  }

  /** An environment variable, which `allow.env` must grant. */
  variable(name: string): string | undefined {
    return ask(services.variable, name);
  }

  /** The output of a program that `allow.run` grants. It is a secret from then on. */
  async runHelper(command: string[]): Promise<string> {
    return ask(services.runHelper, command);
  }
}

/** The host traps an instance that asks for a lock which it holds. */
const lastInLine = new Map<string, Promise<unknown>>();

function whole(amount: number): bigint {
  return BigInt(Math.max(Math.round(amount), 0));
}
