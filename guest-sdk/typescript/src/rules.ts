// The rules that are data. The host runs them, and the generated docs state them.
//
// Limits are inclusive. Other attributes are named by path expressions, such as `port`, `../region` or `/rules[*].key`.

import type { AnySchema, Rule, Validator } from "./schema.ts";
import type { Decimal } from "./values.ts";

type Numeric = number | bigint | Decimal;
type Collection = readonly unknown[] | Record<string, unknown>;

interface Range<Limit> {
  min?: Limit;
  max?: Limit;
}

export type Format =
  | "json"
  | "case_insensitive"
  | "rfc3339"
  | "duration"
  | "ip_address"
  | "ipv4_address"
  | "ipv6_address"
  | "ip_prefix"
  | "ipv4_prefix"
  | "ipv6_prefix"
  | "mac_address"
  | "host_name"
  | "trimmed"
  | "yaml"
  | "size"
  | "rfc3339_seconds";

/** For the rest of the SDK. */
export function validator<T>(describe: (schema: AnySchema) => unknown): Validator<T> {
  return { describe, apply: (schema) => schema.append("validators", describe(schema)) };
}

function data<T>(description: unknown): Validator<T> {
  return validator(() => description);
}

function combination<T, Inner>(name: string, validators: Validator<Inner>[]): Validator<T> {
  return validator((schema) => ({ [name]: validators.map((inner) => inner.describe(schema)) }));
}

// Strings.

/** In Unicode code points. */
export const length = (range: Range<number>): Validator<string> => data({ length: range });
export const byteLength = (range: Range<number>): Validator<string> => data({ byte_length: range });
/** The host's regular expressions have Rust's syntax. `message` is shown in its place: "must start with a letter". */
export const matches = (pattern: string, message?: string): Validator<string> =>
  data({ matches: { pattern, message } });
/** Checks the format, but compares exactly. */
export const validAs = (format: Format): Validator<string> => data({ format });
export const oneOfIgnoringCase = (...values: string[]): Validator<string> => data({ one_of_ignoring_case: values });
export const noneOfIgnoringCase = (...values: string[]): Validator<string> => data({ none_of_ignoring_case: values });

// Any value.

export const oneOf = <T>(...values: T[]): Validator<T> => data({ one_of: values });
export const noneOf = <T>(...values: T[]): Validator<T> => data({ none_of: values });
/** Set, and for a collection of blocks not empty. */
export const notNull = (): Validator<unknown> => data("not_null");

// Numbers.

export const between = (range: Range<Numeric>): Validator<Numeric> => data({ range });
/** A whole number that fits the API's type. */
export const bits = (bits: number, { signed = true } = {}): Validator<Numeric> => data({ integer: { signed, bits } });

/** This number against another attribute, or against the total of several. */
export function compare(
  relation: "at_least" | "at_most" | "equal",
  others: string | string[],
  total: "sum" | "product" = "sum",
): Validator<Numeric> {
  return data({ compare: { relation, total, of: [others].flat() } });
}

// Collections.

export const size = (range: Range<number>): Validator<Collection> => data({ size: range });
export const noNullValues = (): Validator<Collection> => data("no_null_values");
export const uniqueValues = (): Validator<readonly unknown[]> => data("unique_values");
export const keys = (...validators: Validator<string>[]): Validator<Record<string, unknown>> =>
  combination("keys", validators);

// Other attributes.

export const alsoRequires = (...others: string[]): Validator<unknown> => data({ also_requires: others });
export const conflictsWith = (...others: string[]): Validator<unknown> => data({ conflicts_with: others });
/** Of this attribute and these. */
export const atLeastOneOf = (...others: string[]): Validator<unknown> => data({ at_least_one_of: others });
/** Of this attribute and these. */
export const exactlyOneOf = (...others: string[]): Validator<unknown> => data({ exactly_one_of: others });
export const requiredWhen = (attribute: string, ...values: unknown[]): Validator<unknown> =>
  data({ required_when: { attribute, values } });
export const forbiddenWhen = (attribute: string, ...values: unknown[]): Validator<unknown> =>
  data({ forbidden_when: { attribute, values } });
export const preferWriteOnly = (other: string): Validator<unknown> => data({ prefer_write_only: other });

/** On an object: how many of these attributes may be set. */
export function group(
  count: "at_least_one" | "at_most_one" | "exactly_one" | "all_or_none",
  ...of: string[]
): Validator<object> {
  return data({ group: { count, of } });
}

// Combinations.

export const allOf = <T>(...validators: Validator<T>[]): Validator<T> => combination("all", validators);
export const anyOf = <T>(...validators: Validator<T>[]): Validator<T> => combination("any", validators);
export const anyOfWithAllWarnings = <T>(...validators: Validator<T>[]): Validator<T> =>
  combination("any_with_all_warnings", validators);

// Equality.

function equality<T>(description: unknown): Rule<T> {
  return { apply: (schema) => schema.with({ equality: description }) };
}

/** Checks the format, and compares by meaning. */
export const format = (format: Format): Rule<string> => ({
  apply: (schema) => schema.rules(validAs(format), equality({ format })),
});
export const unordered = (): Rule<readonly unknown[]> => equality("unordered");
/** For an API that rounds the number to 32 bits. */
export const float32 = (): Rule<number> => equality("float32");
/** Two names mean the same once `Context.recordAliases` has said so. */
export const aliases = (vocabulary: string): Rule<string> => equality({ aliases: vocabulary });

// Defaults, and promises about a value that is planned as unknown.

/** An object that is left out is one of its attributes' defaults. */
export const defaultFromChildren = (): Rule<object> => ({ apply: (schema) => schema.withDefault("children") });

export const willStartWith = (prefix: string): Rule<string> => ({ apply: (schema) => schema.promise({ prefix }) });

export function willBeWithin({ min, max }: Range<Numeric>): Rule<Numeric> {
  const [lower, upper] = [min, max].map((limit) => (limit === undefined ? null : { limit, inclusive: true }));
  return { apply: (schema) => schema.promise({ lower, upper }) };
}

export const willHaveSize = ({ min, max }: Range<number>): Rule<Collection> => ({
  apply: (schema) => schema.promise({ min_size: min, max_size: max }),
});
