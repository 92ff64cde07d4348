// The exceptions that become diagnostics in the author's own words.

/** An attribute's name, or the steps to a value inside one: `["rules", 0, "port"]`. */
export type Place = string | readonly (string | number)[];

/** Fails the operation. In a hook, `at` starts at the hook's own value. */
export class ProviderError extends Error {
  readonly summary: string;
  readonly detail: string;
  readonly at: Place;

  constructor(summary: string, { detail = "", at = [] }: { detail?: string; at?: Place } = {}) {
    super(detail ? `${summary}: ${detail}` : summary);
    this.summary = summary;
    this.detail = detail;
    this.at = at;
  }
}

/** The user has asked to stop, or time has run out. Let it pass, and the last checkpoint is saved. */
export class Stopped extends ProviderError {
  constructor() {
    super("Operation stopped");
  }
}

export function steps(place: Place): string[] {
  return typeof place === "string" ? [place] : place.map(String);
}
