import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { assertCompatible, describeErrors } from "wirefault";
import { Shop } from "./contract.ts";

test("the contract is compatible with its lock file", async () => {
  const file = fileURLToPath(new URL("errors.lock.json", import.meta.url));
  if (existsSync(file)) assertCompatible(JSON.parse(readFileSync(file, "utf8")), Shop);
  await expect(JSON.stringify(describeErrors(Shop), null, 2)).toMatchFileSnapshot(file);
});
