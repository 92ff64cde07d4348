// A plan modifier, which a manifest can attach to any provider.

import { Decimal, modifier, t } from "tfwasm";

export default modifier({
  description: "Denies a plan that raises a number above a limit.",
  rights: ["deny"],
  settings: t.object({ limit: t.number().describe("The highest number allowed.") }),

  review({ prior, planned }, _action, { limit }) {
    const isNumber = typeof planned === "number" || typeof planned === "bigint" || planned instanceof Decimal;
    if (isNumber && Number(planned) > limit && String(planned) !== String(prior)) {
      return [{ deny: `${planned} is above the limit of ${limit}.` }];
    }
    return [];
  },
});
