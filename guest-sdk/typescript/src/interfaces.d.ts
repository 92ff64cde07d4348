// The parts of the WIT that this SDK calls. A function that may refuse throws an error whose `payload` says why.

declare module "tfwasm:plugin/types" {
  export type Step = { tag: "attribute" | "key"; val: string } | { tag: "index"; val: number };
  export interface Diagnostic {
    severity: "error" | "warning";
    summary: string;
    detail: string;
    path: Step[];
  }
}

declare module "tfwasm:plugin/json" {
  import type { Step } from "tfwasm:plugin/types";
  export function toJson(value: Uint8Array, valueType: Uint8Array): string;
  export function fromJson(json: Uint8Array, valueType: Uint8Array): Uint8Array;
  export function toPlain(json: Uint8Array): string;
  export function fromPlain(text: string): string;
  export function locate(valueType: string, steps: string[]): [Step[], string];
}

declare module "tfwasm:plugin/call" {
  import type { Diagnostic } from "tfwasm:plugin/types";
  export function providerData(): Uint8Array | undefined;
  export function lookupJson(source: "config" | "prior" | "plan", expression: string): string;
  export function getPrivate(key: string): string | undefined;
  export function setPrivate(key: string, json: string | undefined): void;
  export function recordAliases(vocabulary: string, canonical: string, aliases: string[]): void;
  export function identity(): Uint8Array;
  export function setIdentity(identity: Uint8Array): void;
  export function imported(): boolean;
  export function report(diagnostic: Diagnostic): void;
  export function checkpoint(state: Uint8Array): void;
  export function renewAfter(milliseconds: bigint): void;
  export function addSecret(secret: string): void;
}

declare module "tfwasm:plugin/services" {
  export function sleep(milliseconds: bigint): void;
  export function lock(name: string): void;
  export function unlock(name: string): void;
  export function cached(key: string): Uint8Array | undefined;
  export function cache(key: string, contents: Uint8Array, milliseconds: bigint): void;
  export function throttle(name: string, microseconds: bigint, burst: number): void;
  export function variable(name: string): string | undefined;
  export function runHelper(command: string[]): string;
  export function setTls(url: string, tls: { ca: string | undefined; identity: [string, string] | undefined }): void;
}

declare module "tfwasm:plugin/tls" {
  export function skipVerification(url: string): void;
  export function setServerName(url: string, name: string): void;
}

declare module "tfwasm:plugin/api" {
  export interface Reply {
    status: number;
    headers: [string, string][];
    body: Uint8Array;
  }
  export type Location = { tag: "path"; val: string } | { tag: "segments"; val: string[] };
  export function url(endpoint: string, location: Location, query: [string, string][]): string;
  export function check(reply: Reply): void;
  export function readJson(reply: Reply): string;
  export function readObject(reply: Reply, envelope: string[], over: string | undefined): string;
  export function requestBody(planned: string, prior: string | undefined): string;
}
