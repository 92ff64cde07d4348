// One place in a schema. Each method gives a new schema, and the types of its values follow.

import type { Step } from "tfwasm:plugin/types";
import { steps, type Place } from "./errors.ts";
import { ask, json } from "./host.ts";
import { UNKNOWN, decode, encode, type Unknown } from "./values.ts";

/** A node as `describe` returns it. */
export type Node = Record<string, unknown>;

/** Gives known JSON data its JavaScript type. */
export type Convert = (data: never) => unknown;

// oxlint-disable-next-line typescript/no-explicit-any
export type AnySchema = Schema<any, any>;

/** The values of a schema in the state, where all is known. */
export type State<S extends AnySchema> = S["types"]["state"];

/** The values of a schema in a plan, where what is computed may be `UNKNOWN`. */
export type Planned<S extends AnySchema> = S["types"]["planned"];

/** Something that can be said of values of type `T`. */
export interface Rule<T> {
  apply(schema: AnySchema): AnySchema;
  readonly suits?: (value: T) => void;
}

/** A rule on configuration, which can be combined with others. */
export interface Validator<T> extends Rule<T> {
  describe(schema: AnySchema): unknown;
}

export class Schema<T, P = T> {
  declare readonly types: { state: T; planned: P };
  readonly node: Node;
  /** The Terraform type, as JSON. */
  readonly type: string;
  readonly convert: Convert | undefined;

  constructor(node: Node, type: string, convert?: Convert) {
    this.node = node;
    this.type = type;
    this.convert = convert;
  }

  // Who sets it.

  /** The user may leave it out. With `computed`, the provider then sets it. */
  optional(): Schema<T | null, P | null> {
    return this.nullable().with({ presence: this.#isComputed() ? "optional_computed" : "optional" });
  }

  /** The provider sets it. In `create` and `update` it is `UNKNOWN` until then. */
  computed(): Schema<T, T | Unknown> {
    const presence = this.node.presence === "optional" ? "optional_computed" : "computed";
    return new Schema({ ...this.node, presence }, this.type, this.convert);
  }

  /** A computed value, or the element of a collection, may be null. */
  nullable(): Schema<T | null, P | null> {
    return this.promise({ not_null: false });
  }

  default(value: T): this {
    return this.withDefault({ static: value });
  }

  /** The default is the first of these variables that is set, or else the fallback. */
  env(variables: string | string[], fallback?: T): this {
    return this.withDefault({ environment: { variables: [variables].flat(), fallback } });
  }

  // What it is.

  /** In Markdown. */
  describe(description: string): this {
    return this.with({ description, markdown: true });
  }

  deprecated(advice: string): this {
    return this.with({ deprecated: advice });
  }

  sensitive(): this {
    return this.with({ sensitive: true });
  }

  /** Passes it to `create` and `update`, and never stores it. */
  writeOnly(): this {
    return this.with({ write_only: true });
  }

  /** Writes an object, or a collection of them, as a block. A limit of zero is none. */
  block({ min = 0, max = 0 } = {}): this {
    return this.with({ syntax: "block", min_items: min, max_items: max });
  }

  /** Writes an object as one block, which is an object of nulls when left out. */
  group(): this {
    return this.with({ syntax: "group" });
  }

  /** An ordinary `object` type instead of a nested attribute. */
  plain(): this {
    return this.with({ syntax: "value" });
  }

  /** Validators, equality rules and hooks. */
  rules(...rules: Rule<NonNullable<T>>[]): this {
    return rules.reduce<AnySchema>((schema, rule) => rule.apply(schema), this) as this;
  }

  // How it is planned.

  /** A change replaces the resource. */
  replace(): this {
    return this.append("modifiers", "replace");
  }

  replaceIfConfigured(): this {
    return this.append("modifiers", "replace_if_configured");
  }

  /** A computed value stays as it is through an update. */
  keepState(): this {
    return this.append("modifiers", "keep_state");
  }

  keepNonNullState(): this {
    return this.append("modifiers", "keep_non_null_state");
  }

  /** As `keepState`, unless one of these attributes changes. */
  keepStateUnless(...attributes: string[]): this {
    return this.append("modifiers", { keep_state_unless: attributes });
  }

  /** Identifies an element of a list or set, with the other keys of its object. */
  key(): this {
    return this.with({ key: true });
  }

  // What the API does with it.

  /** What the API calls it. */
  jsonName(name: string): this {
    return this.with({ json_name: name });
  }

  /** Null means the same as `""`, `0`, `false` or no elements. */
  emptyIsNull(): this {
    return this.with({ empty_is_null: true });
  }

  /** The API omits, masks or hashes it, so the planned or stored value stays. */
  notReturned(): this {
    return this.with({ not_returned: true });
  }

  /** The API knows nothing of it. A change updates the state alone. */
  stateOnly(): this {
    return this.with({ state_only: true });
  }

  /** An import can only guess it. See a resource's `satisfies`. */
  guessed(): this {
    return this.with({ guessed: true });
  }

  /** The server adds elements or keys of its own, which go to the computed attribute of this name. */
  extras(sibling: string): this {
    return this.with({ extras: sibling });
  }

  /** As `extras`, but they are left out of the state. */
  dropExtras(): this {
    return this.with({ extras: "" });
  }

  // What the rest of the SDK builds on.

  with(changes: Node): this {
    return new Schema({ ...this.node, ...changes }, this.type, this.convert) as this;
  }

  append(key: "validators" | "modifiers", rule: unknown): this {
    return this.with({ [key]: [...((this.node[key] as unknown[] | undefined) ?? []), rule] });
  }

  promise(refinements: Node): this {
    return this.with({ refinements: { ...(this.node.refinements as Node), ...refinements } });
  }

  withDefault(description: unknown): this {
    return this.with({ default: description, presence: "optional_computed" });
  }

  fromData(data: unknown): T {
    const isAsItShouldBe = this.convert === undefined || data === null || data === UNKNOWN;
    return (isAsItShouldBe ? data : this.convert(data as never)) as T;
  }

  decode(value: Uint8Array): T {
    return this.fromData(decode(value, this.type));
  }

  encode(value: unknown): Uint8Array {
    return encode(value, this.type);
  }

  pathTo(place: Place): Step[] {
    return ask(json.locate, this.type, steps(place))[0];
  }

  #isComputed(): boolean {
    return String(this.node.presence).endsWith("computed");
  }
}
