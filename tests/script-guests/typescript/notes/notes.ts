// The resources of the Rust guest `notes` that the tests of odd replies use. No code here guards against one.

import { dataSourceOf, http, provider, resource, rules, t, type Context, type Schema } from "tfwasm";

const Config = t.object({ endpoint: t.string(), token: t.string().sensitive().env("NOTES_TOKEN") });

function api(cx: Context) {
  const { endpoint, token } = cx.provider(Config);
  return new http.Client(endpoint, { bearer: token, retries: 0 });
}

function fixed<T extends { id: string }, P extends object>(collection: string, schema: Schema<T, P>) {
  return {
    import: "id" as const,
    create: async (planned: P, cx: Context) => (await api(cx).post([collection], { object: planned })).object(schema),
    read: async ({ id }: T, cx: Context) => (await api(cx).find([collection, id]))?.object(schema) ?? null,
    delete: ({ id }: T, cx: Context) => api(cx).delete([collection, id]),
  };
}

function editable<T extends { id: string }, P extends object>(collection: string, schema: Schema<T, P>) {
  const update = async (planned: P, { id }: T, cx: Context) =>
    (await api(cx).put([collection, id], { object: planned })).object(schema);
  return { ...fixed(collection, schema), update };
}

const id = t.string().computed().keepState();
const unsigned = (bits: number) => t.bigint().rules(rules.bits(bits, { signed: false }));

const Note = t.object({
  id,
  title: t.string().replace(),
  text: t.string().optional().emptyIsNull(),
  color: t.string().default("yellow").rules(rules.format("case_insensitive")),
});

const Account = t.object({
  id,
  name: t.string(),
  region: t.string().replace(),
  role: t.enumeration("admin", "editor", "viewer"),
  quota: unsigned(8),
  comment: t.string().optional(),
  storage: t.object({ zone: t.string().replace(), gigabytes: unsigned(32) }).optional(),
  secret: t.string().computed().sensitive(),
  recovery_code: t.string().nullable().computed().sensitive().keepState(),
  serial: unsigned(64).computed(),
});

const Grant = t.object({
  id,
  name: t.string(),
  scope: t.string(),
  days: t.integer(),
  renewable: t.boolean(),
  hosts: t.list(t.string()),
  reason: t.string().optional(),
});

const Volume = t.object({ id, name: t.string(), encrypted: t.boolean().default(true).replace() });

const Machine = t.object({ name: t.string().key(), address: t.string().computed() });
const Cluster = t.object({
  id,
  name: t.string(),
  size: t.integer(),
  leader: Machine,
  workers: t.list(Machine),
  spares: t.map(Machine),
});

const note = resource("notes_note", Note, editable("notes", Note));

export default provider({
  config: Config,
  definitions: [
    note,
    dataSourceOf(note, ["id"]),
    resource("notes_account", Account, editable("accounts", Account)),
    resource("notes_grant", Grant, fixed("grants", Grant)),
    resource("notes_volume", Volume, {
      ...editable("volumes", Volume),
      identity: ["id"],
      import: { form: "volumes/ID", parse: (text) => ({ id: text.replace("volumes/", "") }) },
    }),
    resource("notes_cluster", Cluster, {
      ...fixed("clusters", Cluster),
      async update(planned, prior, cx) {
        await api(cx).put(["clusters", prior.id], { object: planned });
        cx.checkpoint(planned);
        return (await api(cx).get(["clusters", prior.id])).object(Cluster);
      },
    }),
  ],
});
