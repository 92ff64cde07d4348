// A provider for Terraform and OpenTofu.

import { http, provider, resource, rules, t, type Planned, type State } from "tfwasm";

const Greeting = t
  .object({
    name: t
      .string()
      .replace()
      .rules(rules.length({ min: 1, max: 64 }))
      .describe("Who is greeted."),
    salutation: t.string().default("Hello").describe("The word to open with."),
    message: t.string().computed().describe("The whole greeting."),
  })
  .describe("A greeting that lives only in the state.");

function greet(planned: Planned<typeof Greeting>): State<typeof Greeting> {
  return { ...planned, message: `${planned.salutation}, ${planned.name}!` };
}

const greeting = resource("__name___greeting", Greeting, { create: greet, update: greet });

const Item = t
  .object({
    id: t.string().computed().keepState().describe("The ID that the API gave it."),
    name: t.string().describe("Its name."),
    description: t.string().optional().emptyIsNull().describe("What it is for."),
  })
  .describe("An object in a REST API.");

// Put your API's URL here, and allow it under `http` in tfwasm.toml.
const api = new http.Client("https://api.example.com");

// The host reads each reply. One that is not the item is an error, and what one omits never erases the ID.
const item = resource("__name___item", Item, {
  import: "id",

  async create(planned) {
    const reply = await api.post("/items", { object: planned });
    return reply.object(Item);
  },

  async read({ id }) {
    const reply = await api.find(["items", id]);
    return reply && reply.object(Item);
  },

  // `over` also accepts an empty or partial reply. For a PATCH, send `{ json: http.requestBody(planned, prior) }`.
  async update(planned, { id }) {
    const reply = await api.put(["items", id], { object: planned });
    return reply.object(Item, { over: planned });
  },

  async delete({ id }) {
    await api.delete(["items", id]);
  },
});

export default provider({ definitions: [greeting, item] });
