// One of each thing that the SDK has. `tour.py` is the same provider.

import ky from "ky";
import {
  ProviderError,
  UNKNOWN,
  convert,
  dataSource,
  ephemeral,
  func,
  hooks,
  http,
  provider,
  resource,
  t,
  type Context,
  type Schema,
} from "tfwasm";
import { everyRule } from "./every_rule.ts";

const Config = t.object({
  endpoint: t.string().default("http://127.0.0.1:1"),
  region: t.string().env("TOUR_REGION", "eu"),
});
const Session = t.object({ endpoint: t.string(), greeting: t.string() });

const api = (cx: Context) => new http.Client(cx.provider(Session).endpoint, { bearer: "the-bearer-token" });
const stateOf = (value: unknown) => (value === UNKNOWN ? "unknown" : value === null ? "null" : "known");

function echo<T, P>(name: string, schema: Schema<T, P>) {
  const same = (value: unknown) => value as T;
  return resource(name, schema, { create: same, read: same, update: same });
}

const Values = t.object({
  whole: t.bigint().optional(),
  exact: t.decimal().optional(),
  near: t.number().optional(),
  anything: t.dynamic().optional(),
  pair: t.tuple(t.string(), t.bigint()).optional(),
  grid: t.list(t.list(t.bigint().nullable())).optional(),
  shade: t.enumeration("dark", "light").optional(),
  from: t.string().optional(),
});

const Folder = t.string().rules(hooks.equivalentBy("", (path) => path.replace(/\/+$/, "")));

const Hooked = t
  .object({
    name: t.string(),
    even: t
      .bigint()
      .optional()
      .rules(
        hooks.check("Must be even.", (number, cx) => {
          if (number % 2n) {
            throw new ProviderError("Odd number", {
              detail: `${number} is odd beside ${cx.lookup("config", "name")[0]}.`,
            });
          }
        }),
      ),
    watched: t
      .string()
      .optional()
      .rules(hooks.checkAlways("", (value, cx) => cx.warn(`It is ${stateOf(value)}`))),
    days: t.bigint().rules(
      hooks.defaultWith<bigint>("", () => 30n),
      hooks.replaceIf("", (old, next) => next < old),
    ),
    folders: t.set(Folder).optional(),
    shout: t.string().computed(),
  })
  .rules(
    hooks.modify("", ({ planned }) => {
      if (planned !== null && planned !== UNKNOWN && typeof planned.name === "string") {
        planned.shout = planned.name.toUpperCase();
      }
    }),
  );

const Disk = t.object({
  id: t.string().computed().keepState(),
  zone: t.string().replace(),
  name: t.string().replace(),
  bytes: t.bigint().optional(),
  password_wo: t.string().optional().writeOnly(),
  remark: t.string().nullable().computed(),
});

function describeBadly(disk: { bytes: bigint | null }) {
  return disk.bytes!.toString(); // The line of the fault.
}

function parseDisk(id: string) {
  const [zone, name] = id.split("/");
  return { zone, name };
}

const disk = resource("tour_disk", Disk, {
  import: { form: "ZONE/NAME", parse: parseDisk },
  identity: ["zone", "name"],
  timeouts: { create: "1m" },
  upgrades: {
    0: convert(t.object({ zone: t.string(), name: t.string(), kib: t.bigint() }), Disk, ({ zone, name, kib }) => ({
      zone,
      name,
      bytes: kib * 1024n,
    })),
  },
  moves: [
    {
      from: "terraform_data",
      convert: convert(t.object({ input: t.dynamic() }), Disk, (old) => parseDisk(String(old.input))),
    },
  ],

  async create(planned, cx) {
    const id = `${planned.zone}/${planned.name}`;
    cx.checkpoint({ ...planned, id });
    if (planned.name === "slow") {
      await cx.waitUntil(() => null);
    }
    if (planned.name === "broken") {
      describeBadly(planned);
    }
    if (planned.name === "refused") {
      throw new ProviderError("No room", { detail: "The zone is full.", at: "zone" });
    }
    cx.setPrivate("serial", 2n ** 70n);
    return { ...planned, id, remark: `${planned.password_wo?.length ?? 0} letters, ${cx.provider(Session).greeting}` };
  },
  read: (state) => ({ ...state, id: `${state.zone}/${state.name}` }),
  update: (planned, { id }, cx) => ({
    ...planned,
    id,
    remark: `${cx.private("serial")} changed ${[...cx.changes].toSorted()[0]}`,
  }),
});

const Profile = t.object({
  id: t.string().computed().keepState().jsonName("uid"),
  display_name: t.string().jsonName("displayName"),
  motto: t.string().optional(),
});

const profile = resource("tour_profile", Profile, {
  import: "id",
  async create(planned, cx) {
    const response = await ky.post(`${cx.provider(Session).endpoint}/profiles`, { json: http.requestBody(planned) });
    return (await http.Reply.of(response)).object(Profile, { envelope: "data" });
  },
  async read({ id }, cx) {
    const { data } = await ky.get(`${cx.provider(Session).endpoint}/profiles/${id}`).json<{ data: unknown }>();
    return http.fromData(Profile, data, { written: false });
  },
  async update(planned, prior, cx) {
    const reply = await api(cx).patch(["profiles", prior.id], { json: http.requestBody(planned, prior) });
    return reply.object(Profile, { over: planned });
  },
});

const Request = t.object({
  method: t.string(),
  path: t.string(),
  idempotent: t.boolean().default(false),
  answer: t.dynamic().computed(),
});

const request = dataSource("tour_request", Request, {
  async read(config, cx) {
    console.warn(`asking for ${config.path}`);
    const reply = await api(cx).send(config.method, ["at", config.path], {
      query: { q: "a b" },
      idempotent: config.idempotent,
    });
    return { ...config, answer: reply.json() };
  },
});

const login = dataSource("tour_login", t.object({ token: t.string().computed(), dice: t.bigint().computed() }), {
  async read(_, cx) {
    const logIn = async () => (await api(cx).post("/login", { form: { user: "a b" } })).json<{ token: string }>().token;
    const [token] = await Promise.all([cx.cached("token", 60_000, logIn), cx.cached("token", 60_000, logIn)]);
    return { token, dice: BigInt(Math.floor(Math.random() * 2 ** 48)) };
  },
});

const lease = ephemeral("tour_lease", t.object({ id: t.string().computed() }), {
  async open(_, cx) {
    const { id } = (await api(cx).post("/leases")).json<{ id: string }>();
    cx.setPrivate("id", id);
    return { id };
  },
  close: (cx) => api(cx).delete(["leases", String(cx.private("id"))]),
});

const join = func("join", {
  description: "Joins texts.",
  parameters: { separator: t.string().optional() },
  variadic: ["parts", t.string()],
  returns: t.string(),
  run({ separator }, parts) {
    if (separator === "") {
      throw new ProviderError("It must not be empty", { at: "separator" });
    }
    return parts.join(separator ?? ",");
  },
});

export default provider({
  config: Config,
  configure: ({ endpoint, region }) => ({ endpoint, greeting: `hello from ${region}` }),
  definitions: [
    everyRule,
    echo("tour_values", Values),
    echo("tour_tagged", t.object({ tags: t.map(t.string()).optional().computed() })),
    echo("tour_hooked", Hooked),
    disk,
    profile,
    request,
    login,
    lease,
    join,
    func("state_of", {
      parameters: { value: t.string().optional().computed() },
      returns: t.string(),
      run: ({ value }) => stateOf(value),
    }),
  ],
});
