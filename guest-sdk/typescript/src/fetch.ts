// Gives the global `fetch` the host's retries, and errors that say what went wrong.

const RETRIES = "tfwasm-retries";

/** A `TypeError`, as libraries expect of a `fetch` that fails. */
export class NoReply extends TypeError {
  readonly summary: string;
  readonly detail: string;

  constructor(message: string) {
    super(message);
    const [summary = "", ...detail] = message.split(": ");
    this.summary = summary;
    this.detail = detail.join(": ");
  }
}

export function improveFetch(): void {
  const fetchOnce = globalThis.fetch;
  globalThis.fetch = async (input, init): Promise<Response> => {
    const headers = new Headers(init?.headers ?? (input instanceof Request ? input.headers : undefined));
    if (!headers.has(RETRIES)) {
      headers.set(RETRIES, "default");
    }
    const response = await fetchOnce(input, { ...init, headers });
    if (response.headers.get("tfwasm-verdict") === "no-reply") {
      throw new NoReply(await response.text());
    }
    return response;
  };
}
