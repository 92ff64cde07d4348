// A client for JSON APIs, on `fetch`. The host retries each request when that is safe, and reads the reply.

import type * as wit from "tfwasm:plugin/api";
import { ProviderError } from "./errors.ts";
import { NoReply } from "./fetch.ts";
import { api, ask, call, services, tls } from "./host.ts";
import type { AnySchema, Planned, State } from "./schema.ts";
import { UTF8, parse, stringify, stringifyPlain, type Data } from "./values.ts";

/** A path below the client's URL as it is written, or its segments, each of which is escaped: `["things", id]`. */
export type Location = string | readonly (string | number | bigint)[];

/** What the user has set of the object being served, in the API's names. With `prior`, a merge patch. */
export function requestBody(planned: object, prior?: object): Record<string, Data> {
  return parse(ask(api.requestBody, stringify(planned), prior && stringify(prior))) as Record<string, Data>;
}

/** The object being served, from what another API client returned. `written` says that a write returned it. */
export function fromData<S extends AnySchema>(schema: S, data: unknown, { written }: { written: boolean }): State<S> {
  const body = UTF8.encode(stringifyPlain(data));
  return new Reply(200, [["tfwasm-request", written ? "POST" : "GET"]], body).object(schema);
}

/** Sets how every client connects to this origin from now on. `identity` is a certificate chain and its key, in PEM. */
export function configureTls(
  url: string,
  settings: {
    ca?: string | null;
    identity?: [string, string] | null;
    serverName?: string | null;
    insecure?: boolean | null;
  },
): void {
  if (settings.ca || settings.identity) {
    ask(services.setTls, url, { ca: settings.ca ?? undefined, identity: settings.identity ?? undefined });
  }
  if (settings.serverName) {
    ask(tls.setServerName, url, settings.serverName);
  }
  if (settings.insecure && url.startsWith("https:")) {
    ask(tls.skipVerification, url);
  }
}

export class Reply implements wit.Reply {
  readonly status: number;
  readonly headers: [string, string][];
  readonly body: Uint8Array;

  constructor(status: number, headers: [string, string][], body: Uint8Array) {
    this.status = status;
    this.headers = headers;
    this.body = body;
  }

  static async of(response: Response): Promise<Reply> {
    return new Reply(response.status, [...response.headers], new Uint8Array(await response.arrayBuffer()));
  }

  header(name: string): string | undefined {
    return this.headers.find(([key]) => key === name.toLowerCase())?.[1];
  }

  /** Whether the API itself, and no gateway, says that there is no such object. */
  get isGone(): boolean {
    return (this.status === 404 || this.status === 410) && this.header("tfwasm-verdict") === undefined;
  }

  /** Throws a `ProviderError` with the API's own words, unless the request succeeded. */
  check(): this {
    ask(api.check, this);
    return this;
  }

  /** The body of a success as plain data. Nothing checks that it is a `T`. */
  json<T = Data>(): T {
    return parse(ask(api.readJson, this)) as T;
  }

  /**
   * The object being served. What the reply omits stays as it is known, and a write is checkpointed.
   *
   * `envelope` is the key that the object lies under. With `over`, the reply may be partial, or empty after a write.
   */
  object<S extends AnySchema>(
    schema: S,
    { envelope = [], over }: { envelope?: string | string[]; over?: Planned<S> | State<S> } = {},
  ): State<S> {
    return schema.fromData(parse(ask(api.readObject, this, [envelope].flat(), over && stringify(over))));
  }
}

export interface ClientOptions {
  bearer?: string | null;
  basic?: [user: string, password: string] | null;
  headers?: Record<string, string>;
  /** By default 5. */
  retries?: number;
  /** In milliseconds: for a connection, for an answer, and between the parts of its body. */
  timeout?: number;
}

export interface RequestOptions {
  /** The object being served, which is sent as `requestBody` gives it. */
  object?: object;
  json?: unknown;
  form?: Record<string, string>;
  body?: Uint8Array<ArrayBuffer> | string;
  query?: Record<string, string | number | bigint>;
  headers?: Record<string, string>;
  /** Promises that arriving twice does no harm, so that a POST or PATCH is retried as a PUT is. */
  idempotent?: boolean;
}

/** An API's URL, and what all requests to it share. Making one opens no connection. */
export class Client {
  readonly #url: string;
  readonly #headers: Record<string, string> = { accept: "application/json", "user-agent": "tfwasm" };

  constructor(url: string, { bearer, basic, headers, retries, timeout }: ClientOptions = {}) {
    this.#url = url;
    if (bearer) {
      this.#authorize("Bearer", bearer);
    }
    if (basic) {
      call.addSecret(basic[1]);
      this.#authorize("Basic", btoa(String.fromCharCode(...UTF8.encode(basic.join(":")))));
    }
    if (retries !== undefined) {
      this.#headers["tfwasm-retries"] = String(retries);
    }
    if (timeout !== undefined) {
      this.#headers["tfwasm-timeout"] = String(Math.round(timeout));
    }
    Object.assign(this.#headers, lowercase(headers));
  }

  async get(location: Location, options?: RequestOptions): Promise<Reply> {
    return (await this.send("GET", location, options)).check();
  }

  /** As `get`, but null if the object is gone. */
  async find(location: Location, options?: RequestOptions): Promise<Reply | null> {
    const reply = await this.send("GET", location, options);
    return reply.isGone ? null : reply.check();
  }

  async post(location: Location, options?: RequestOptions): Promise<Reply> {
    return (await this.send("POST", location, options)).check();
  }

  async put(location: Location, options?: RequestOptions): Promise<Reply> {
    return (await this.send("PUT", location, options)).check();
  }

  async patch(location: Location, options?: RequestOptions): Promise<Reply> {
    return (await this.send("PATCH", location, options)).check();
  }

  /** An object that is gone already is no error. */
  async delete(location: Location, options?: RequestOptions): Promise<Reply> {
    const reply = await this.send("DELETE", location, options);
    return reply.isGone ? reply : reply.check();
  }

  /** Gives the last reply, whatever its status. */
  async send(method: string, location: Location, options: RequestOptions = {}): Promise<Reply> {
    const headers = { ...this.#headers };
    let body = options.body ?? null;
    const data = options.object ? requestBody(options.object) : options.json;
    if (data !== undefined) {
      body = stringifyPlain(data);
      headers["content-type"] = "application/json";
    }
    if (options.form) {
      body = new URLSearchParams(options.form).toString();
      headers["content-type"] = "application/x-www-form-urlencoded";
    }
    if (options.idempotent) {
      headers["tfwasm-idempotent"] = "true";
    }
    Object.assign(headers, lowercase(options.headers));
    try {
      return await Reply.of(await fetch(this.#urlOf(location, options.query), { method, headers, body }));
    } catch (error) {
      throw error instanceof NoReply ? new ProviderError(error.summary, { detail: error.detail }) : error;
    }
  }

  #urlOf(location: Location, query: RequestOptions["query"] = {}): string {
    const place: wit.Location =
      typeof location === "string" ? { tag: "path", val: location } : { tag: "segments", val: location.map(segment) };
    const parameters = Object.entries(query).map(([name, value]): [string, string] => [name, `${value}`]);
    return ask(api.url, this.#url, place, parameters);
  }

  #authorize(scheme: string, secret: string): void {
    call.addSecret(secret);
    // A token from a file ends in a newline, which no header can hold.
    this.#headers.authorization = `${scheme} ${secret.trim()}`;
  }
}

function segment(value: unknown): string {
  if (!["string", "number", "bigint"].includes(typeof value)) {
    throw new TypeError(`${String(value)} cannot be part of a URL's path`);
  }
  return String(value);
}

function lowercase(headers: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}
