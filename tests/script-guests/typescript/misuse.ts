// tsc must refuse each marked line, as it reports a mark that it did not need.

import { resource, rules, t } from "tfwasm";

// @ts-expect-error A number has no length.
t.integer().rules(rules.length({ max: 8 }));
// @ts-expect-error The default is of another type.
t.integer().default("80");

const Thing = t.object({ id: t.string().computed(), name: t.string(), note: t.string().optional() });

resource("misuse_thing", Thing, {
  // @ts-expect-error The ID is left unknown.
  create: (planned) => planned,
  // @ts-expect-error There is no such attribute.
  import: "uid",
  update(planned, prior) {
    // @ts-expect-error It may be unknown.
    planned.id.toUpperCase();
    // @ts-expect-error It may be null.
    planned.note.toUpperCase();
    // @ts-expect-error There is no such attribute.
    return { ...prior, name: planned.nmae };
  },
});
