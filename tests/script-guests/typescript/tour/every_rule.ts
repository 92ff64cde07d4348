import { hooks, resource, rules, t } from "tfwasm";

const Inner = t.object({ size: t.bigint().default(1n) });

const EveryRule = t
  .object({
    plain: t
      .string()
      .optional()
      .replaceIfConfigured()
      .rules(
        rules.length({ min: 1 }),
        rules.byteLength({ max: 9 }),
        rules.matches("^a"),
        rules.oneOf<string>("a"),
        rules.noneOf<string>("b"),
        rules.oneOfIgnoringCase("A"),
        rules.noneOfIgnoringCase("B"),
        rules.allOf(rules.notNull()),
        rules.anyOf(rules.validAs("host_name")),
        rules.anyOfWithAllWarnings(rules.length({ min: 1 })),
        rules.preferWriteOnly("secret_wo"),
        hooks.checkInPlan("", () => {}),
      ),
    other: t
      .string()
      .optional()
      .deprecated("Use plain.")
      .rules(
        rules.alsoRequires("low"),
        rules.conflictsWith("plain"),
        rules.atLeastOneOf("plain"),
        rules.exactlyOneOf("plain"),
        rules.requiredWhen("low", 7),
        rules.forbiddenWhen("low", 8),
        rules.aliases("others"),
      ),
    secret_wo: t.string().optional().writeOnly(),
    document: t.string().optional().sensitive().dropExtras().rules(rules.format("json")),
    low: t
      .bigint()
      .optional()
      .stateOnly()
      .rules(rules.between({ min: 0, max: 9 }), rules.bits(8)),
    high: t.number().optional().notReturned().rules(rules.compare("at_least", "low"), rules.float32()),
    names: t
      .list(t.string().nullable())
      .optional()
      .rules(rules.size({ min: 1 }), rules.noNullValues(), rules.uniqueValues(), rules.unordered()),
    tags: t
      .map(t.string())
      .optional()
      .emptyIsNull()
      .rules(rules.keys(rules.length({ min: 1 }))),
    inner: Inner.rules(rules.defaultFromChildren()),
    blocks: t.list(Inner).block({ max: 2 }),
    grouped: Inner.group(),
    region: t.string().env("TOUR_REGION", "eu"),
    url: t.string().computed().keepStateUnless("plain").rules(rules.willStartWith("https:")),
    serial: t
      .bigint()
      .nullable()
      .computed()
      .keepNonNullState()
      .rules(rules.willBeWithin({ min: 1 })),
    peers: t
      .list(t.string())
      .computed()
      .rules(rules.willHaveSize({ max: 3 })),
  })
  .rules(rules.group("at_most_one", "plain", "other"));

export const everyRule = resource("tour_every_rule", EveryRule, {
  create: (planned) => ({ ...planned, url: "https://a.test", serial: 1n, peers: [] }),
});
