// A provider to try the modifier on.

import { provider, resource, t } from "tfwasm";

const Cluster = t
  .object({ size: t.integer().describe("How many machines it has.") })
  .describe("A cluster that lives only in the state.");

export default provider({ definitions: [resource("demo_cluster", Cluster, { create: (planned) => planned })] });
