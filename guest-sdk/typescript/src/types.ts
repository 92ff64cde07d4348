// The schemas of Terraform's types. Each is required until it is told otherwise.

import { Schema, type AnySchema, type Convert, type Node, type Planned, type State } from "./schema.ts";
import { Decimal, type Data } from "./values.ts";

function required<T, P = T>(shape: unknown, type: string, convert?: Convert, more?: Node): Schema<T, P> {
  return new Schema({ type: shape, presence: "required", refinements: { not_null: true }, ...more }, type, convert);
}

function numeric<T>(convert: Convert | undefined, more?: Node): Schema<T> {
  return required("number", '"number"', convert, more);
}

export function boolean(): Schema<boolean> {
  return required("bool", '"bool"');
}

export function string(): Schema<string> {
  return required("string", '"string"');
}

/** A string that is one of these. */
export function enumeration<const Name extends string>(...names: Name[]): Schema<Name> {
  return required("string", '"string"', undefined, { validators: [{ variants: names }] });
}

/** A 64-bit float. The state keeps the user's exact digits. */
export function number(): Schema<number> {
  return numeric(Number, { validators: [{ float: { bits: 64 } }], equality: "float64" });
}

/** A whole number of at most 53 bits with its sign, which `number` holds exactly. The host refuses a larger one. */
export function integer(): Schema<number> {
  return numeric(undefined, { validators: [{ integer: { signed: true, bits: 53 } }] });
}

export function bigint(): Schema<bigint> {
  return numeric(BigInt, { validators: [{ integer: { signed: true, bits: 128 } }] });
}

/** Any number, with all its digits. */
export function decimal(): Schema<Decimal> {
  return numeric((data: number | bigint | Decimal) => new Decimal(String(data)));
}

/** A value whose type the user chooses. */
export function dynamic(): Schema<Data> {
  return required("dynamic", '"dynamic"', undefined, { refinements: {} });
}

function collection<T, P>(kind: string, element: AnySchema, convert: Convert): Schema<T, P> {
  const syntax = element.type.startsWith('["object"') ? "nested" : "value";
  return required({ [kind]: element.node }, `["${kind}",${element.type}]`, element.convert && convert, { syntax });
}

export function list<S extends AnySchema>(element: S): Schema<State<S>[], Planned<S>[]> {
  return collection("list", element, (data: unknown[]) => data.map((part) => element.fromData(part)));
}

/** A Terraform set is an array here, whose order means nothing. */
export function set<S extends AnySchema>(element: S): Schema<State<S>[], Planned<S>[]> {
  return collection("set", element, (data: unknown[]) => data.map((part) => element.fromData(part)));
}

export function map<S extends AnySchema>(element: S): Schema<Record<string, State<S>>, Record<string, Planned<S>>> {
  return collection("map", element, (data: Record<string, unknown>) =>
    Object.fromEntries(Object.entries(data).map(([key, part]) => [key, element.fromData(part)])),
  );
}

export function tuple<const Elements extends AnySchema[]>(
  ...elements: Elements
): Schema<{ -readonly [Index in keyof Elements]: State<Elements[Index]> }> {
  const type = `["tuple",[${elements.map((element) => element.type).join()}]]`;
  const convert = (data: unknown[]): unknown[] => elements.map((element, index) => element.fromData(data[index]));
  return required({ tuple: elements.map((element) => element.node) }, type, convert);
}

/** Its keys are the attributes' names in Terraform. */
export function object<Attributes extends Record<string, AnySchema>>(
  attributes: Attributes,
): Schema<
  { [Name in keyof Attributes]: State<Attributes[Name]> },
  { [Name in keyof Attributes]: Planned<Attributes[Name]> }
> {
  const entries = Object.entries(attributes);
  const nodes = Object.fromEntries(entries.map(([name, schema]) => [name, schema.node]));
  const types = entries.map(([name, schema]) => `${JSON.stringify(name)}:${schema.type}`);
  const converted = entries.filter(([, schema]) => schema.convert !== undefined);
  const nulls = Object.fromEntries(entries.map(([name]) => [name, null]));

  // A data source's reply lacks some attributes of the resource that it is derived from.
  const convert = (data: Record<string, unknown>): unknown => {
    const whole: Record<string, unknown> = { ...nulls, ...data };
    for (const [name, schema] of converted) {
      whole[name] = schema.fromData(whole[name]);
    }
    return whole;
  };
  return required({ object: nodes }, `["object",{${types.join()}}]`, convert, { syntax: "nested" });
}
