import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { ROOT } from "../../src/testing/compile.ts";

test("the tour of npm start runs to its end with plain node", () => {
  const { status, stdout, stderr } = spawnSync(process.execPath, ["docs/examples/tour.ts"], {
    cwd: ROOT,
    encoding: "utf8",
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(stdout).toContain("docs/examples/chat/contract.ts compiles");
  expect(stdout).toMatch(/can throw SOLD_OUT.*no overlap.*Edited server\.ts.*No errors.*409: 3 left/s);
  expect(stdout).toContain("gRPC join slow: deadline_exceeded");
});
