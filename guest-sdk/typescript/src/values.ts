// Values as the host's marked JSON, which has room for unknowns and for numbers of any length.

import { ask, json } from "./host.ts";

const MARK = "\0tfwasm:";
const MARK_IN_JSON = "\\u0000tfwasm:";

export const UTF8 = new TextEncoder();

/** A value that only the apply will tell. It is never `null`. */
export const UNKNOWN: unique symbol = Symbol("unknown");
export type Unknown = typeof UNKNOWN;

/** The value of a computed attribute that must have one by now. */
export function known<T>(value: T | Unknown): T {
  if (value === UNKNOWN) {
    throw new TypeError("this value is not known yet");
  }
  return value as T;
}

/** A number with all its digits. */
export class Decimal {
  readonly digits: string;

  constructor(digits: string | number | bigint) {
    this.digits = String(digits);
  }

  toString(): string {
    return this.digits;
  }

  valueOf(): number {
    return Number(this.digits);
  }
}

/** Plain data. A number that `number` cannot hold is a `bigint` or a `Decimal`. */
export type Data = null | boolean | number | bigint | Decimal | string | Data[] | { [key: string]: Data };

export function parse(text: string): unknown {
  return text.includes(MARK_IN_JSON) ? JSON.parse(text, withoutMark) : JSON.parse(text);
}

export function stringify(value: unknown): string {
  return JSON.stringify(value ?? null, withMark);
}

/** Reads the host's encoding of a value of a Terraform type. */
export function decode(value: Uint8Array, type: string): unknown {
  return parse(ask(json.toJson, value, UTF8.encode(type)));
}

export function encode(value: unknown, type: string): Uint8Array {
  return ask(json.fromJson, UTF8.encode(stringify(value)), UTF8.encode(type));
}

export function parsePlain(text: string): unknown {
  return parse(ask(json.fromPlain, text));
}

export function stringifyPlain(value: unknown): string {
  return ask(json.toPlain, UTF8.encode(stringify(value)));
}

function withoutMark(_: string, value: unknown): unknown {
  if (typeof value !== "string" || !value.startsWith(MARK)) {
    return value;
  }
  const digits = value.slice(MARK.length);
  if (digits === "unknown") {
    return UNKNOWN;
  }
  return /^-?\d+$/.test(digits) ? BigInt(digits) : new Decimal(digits);
}

function withMark(_: string, value: unknown): unknown {
  if (typeof value === "string" || value === null) {
    return value;
  }
  if (value === UNKNOWN) {
    return `${MARK}unknown`;
  }
  if (typeof value === "bigint" || value instanceof Decimal) {
    return MARK + value.toString();
  }
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new TypeError(`Terraform has no number like ${value}`);
  }
  // JSON would silently make these `{}`.
  if (value instanceof Set || value instanceof Map || value instanceof Promise) {
    throw new TypeError(`a ${value.constructor.name} is no Terraform value; use an array or a plain object`);
  }
  return value;
}
