// A provider for an API that renames colours, confuses null with empty, and adds elements of its own.
//
// There is no code here to compare or filter values. The schema declares each habit, and the host does the rest.

import { dataSourceOf, http, provider, resource, rules, t, type Context, type State } from "tfwasm";

const Config = t
  .object({
    endpoint: t.string().describe("The API's URL."),
    token: t.string().optional().sensitive().describe("Sent as a bearer token."),
  })
  .describe("Manages things in an API with bad habits.");

const ApiKey = t.object({
  api_key_id: t.string().key().describe("The key's ID."),
  role_names: t.set(t.string()).describe("What the key may do."),
});

const Thing = t
  .object({
    id: t.string().computed().keepState().describe("The ID that the API gave it."),
    name: t.string().replace().describe("Its name."),
    color: t
      .string()
      .optional()
      .emptyIsNull()
      .rules(rules.aliases("color"))
      .describe("Its colour, by any name that the API knows."),
    description: t.string().optional().emptyIsNull().describe("What it is for."),
    weight: t.bigint().optional().emptyIsNull().describe("How much it weighs."),
    labels: t.set(t.string()).optional().emptyIsNull().describe("Labels of your choosing."),
    api_keys: t.set(ApiKey).block().extras("server_api_keys").describe("The API keys that may use it."),
    server_api_keys: t.set(ApiKey).computed().describe("The API keys that someone else has given access."),
  })
  .describe("A thing.");

/** What a reply holds beside the thing. */
interface Remarks {
  status: string;
  color_aliases?: string[];
}

function api(cx: Context): http.Client {
  const { endpoint, token } = cx.provider(Config);
  return new http.Client(endpoint, { bearer: token });
}

function readThing(reply: http.Reply, cx: Context): State<typeof Thing> {
  const thing = reply.object(Thing);
  if (thing.color) {
    cx.recordAliases("color", thing.color, reply.json<Remarks>().color_aliases ?? []);
  }
  return thing;
}

const thing = resource("quirks_thing", Thing, {
  import: "id",

  async create(planned, cx) {
    const reply = await api(cx).post("/things", { object: planned });
    const created = readThing(reply, cx);
    if (reply.json<Remarks>().status !== "pending") {
      return created;
    }
    return cx.waitUntil(async () => {
      const later = await api(cx).get(["things", created.id]);
      return later.json<Remarks>().status === "ready" && readThing(later, cx);
    });
  },

  async read({ id }, cx) {
    const reply = await api(cx).find(["things", id]);
    return reply && readThing(reply, cx);
  },

  async update(planned, { id }, cx) {
    return readThing(await api(cx).put(["things", id], { object: planned }), cx);
  },

  async delete({ id }, cx) {
    await api(cx).delete(["things", id]);
  },
});

export default provider({
  config: Config,
  definitions: [thing, dataSourceOf(thing, ["id"])],
  asks: { http: ["${provider.endpoint}"] },
});
