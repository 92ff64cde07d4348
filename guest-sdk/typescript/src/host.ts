// The host's interfaces. A modifier has only `json`.

// An import could not bring in declarations of other modules.
// oxlint-disable-next-line typescript/triple-slash-reference
/// <reference path="./interfaces.d.ts" />

import { ProviderError, Stopped } from "./errors.ts";

export * as api from "tfwasm:plugin/api";
export * as call from "tfwasm:plugin/call";
export * as json from "tfwasm:plugin/json";
export * as services from "tfwasm:plugin/services";
export * as tls from "tfwasm:plugin/tls";

type Reason = string | { summary: string; detail: string } | { tag: "stopped" } | { tag: "failed"; val: string };

/** Calls a function of the host that may refuse, which is then a `ProviderError`. */
export function ask<Arguments extends unknown[], Result>(
  question: (...given: Arguments) => Result,
  ...given: Arguments
): Result {
  try {
    return question(...given);
  } catch (error) {
    // It comes from another realm, so `instanceof` would not know it.
    if (typeof error === "object" && error !== null && "payload" in error) {
      throw asError(error.payload as Reason);
    }
    throw error;
  }
}

function asError(reason: Reason): ProviderError {
  if (typeof reason === "string") {
    return reason === "stopped" ? new Stopped() : new ProviderError(reason);
  }
  if ("summary" in reason) {
    return new ProviderError(reason.summary, { detail: reason.detail });
  }
  return reason.tag === "failed"
    ? new ProviderError("The helper program failed", { detail: reason.val })
    : new Stopped();
}
