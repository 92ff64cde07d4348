// Write a Terraform or OpenTofu provider as a WebAssembly component.

export { Context } from "./context.ts";
export { ProviderError, Stopped, type Place } from "./errors.ts";
export * as hooks from "./hooks.ts";
export * as http from "./http.ts";
export { modifier, type Action, type Default, type Edit, type Finding, type Target } from "./modifier.ts";
export { convert, dataSource, dataSourceOf, ephemeral, func, provider, resource } from "./provider.ts";
export type { Definition } from "./provider.ts";
export * as rules from "./rules.ts";
export type { Planned, Rule, Schema, State } from "./schema.ts";
export * as t from "./types.ts";
export { Decimal, UNKNOWN, known, type Data, type Unknown } from "./values.ts";
