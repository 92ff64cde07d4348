import { UNKNOWN, modifier, t, type Finding } from "tfwasm";

const has = (map: unknown, key: string) => map instanceof Object && key in map;
const lowercase = (map: unknown) => JSON.stringify(map).toLowerCase();

export default modifier({
  description: "Gives a map an owner, ignores the case of its values, and guards it.",
  rights: ["set-default", "keep-prior", "deny"],
  settings: t.object({ owner: t.string() }),

  defaults: ({ config }, { owner }) =>
    config === UNKNOWN || has(config, "owner") ? [] : [{ value: owner, at: "owner" }],

  adjust: ({ prior, planned }) => (lowercase(prior) === lowercase(planned) ? [{ change: "keep-prior" }] : []),

  review({ resourceType, attribute, prior, planned }, action) {
    const findings: Finding[] = [];
    if (action === "delete" && has(prior, "keep")) {
      findings.push({ deny: `This ${resourceType} is kept.` });
    }
    if (action === "create" && has(planned, "draft")) {
      findings.push({ warn: `${attribute} has a draft.` });
    }
    if (action === "create" && has(planned, "crash")) {
      throw new RangeError("crash");
    }
    return findings;
  },
});
