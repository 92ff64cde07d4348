// The benchmark's provider: a firewall that calls no API, with its rules as a set or as a list.

import { ProviderError, provider, resource, rules, t, type Definition, type Planned, type State } from "tfwasm";

const Rule = t.object({
  key: t
    .string()
    .rules(rules.length({ min: 1, max: 64 }))
    .describe("The rule's name."),
  port: t
    .integer()
    .rules(rules.between({ min: 1, max: 65535 }))
    .describe("The port to open."),
  protocol: t.enumeration("tcp", "udp").describe("The transport protocol."),
  cidrs: t.list(t.string().nullable()).optional().describe("The networks to admit."),
  description: t.string().optional().describe("What the rule is for."),
  rule_id: t.string().computed().describe("`r-` and the key."),
});

function firewall(name: string, collection: typeof t.list): Definition {
  const Firewall = t
    .object({
      id: t.string().computed().keepState().describe("`fw-` and the name."),
      name: t.string().replace().describe("The firewall's name."),
      priority: t.bigint().default(100n).describe("Its rank among firewalls."),
      tags: t.map(t.string().nullable()).optional().describe("Labels of your choosing."),
      rules: collection(Rule).optional().describe("The traffic to let through."),
    })
    .describe("A firewall that exists only in the state.");

  function withIds(planned: Planned<typeof Firewall>): State<typeof Firewall> {
    const rulesWithIds = planned.rules?.map((rule) => ({ ...rule, rule_id: `r-${rule.key}` }));
    return { ...planned, id: `fw-${planned.name}`, rules: rulesWithIds ?? null };
  }

  return resource(name, Firewall, {
    import: "id",
    create: withIds,
    update: withIds,
    read(state) {
      // After an import, the ID is all there is.
      if (!state.id.startsWith("fw-")) {
        throw new ProviderError("An ID starts with `fw-`");
      }
      return withIds({ ...state, name: state.id.slice("fw-".length) });
    },
  });
}

export default provider({ definitions: [firewall("load_set", t.set), firewall("load_list", t.list)] });
