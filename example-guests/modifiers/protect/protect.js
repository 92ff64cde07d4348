/** @type {typeof import("tfwasm:plugin/plan-rule@0.1.1")} */
export const planRule = {
  describe: () =>
    JSON.stringify({
      description: "Denies destroying or replacing the resources that it is attached to.",
      rights: ["deny"],
      settings: { type: { object: {} } },
    }),

  adjust: () => [],

  // A taint, `-replace` and `replace_triggered_by` show a provider no plan to replace, but their delete comes here too.
  review: ({ resourceType }, action) =>
    action === "delete" || action === "replace"
      ? [{ tag: "deny", val: `This would ${action} a protected ${resourceType}.` }]
      : [],
};
