import { expect, test } from "vitest";
import { assertCompatible, defineErrors, describeErrors } from "../index.ts";
import { toMarkdown, toOpenApiResponses } from "./index.ts";

const SOLD_OUT = { message: "Sold out." } as const;
const First = defineErrors({ SOLD_OUT, NO_STOCK: { message: "No stock.", httpStatus: 409 } });
const Second = defineErrors({
  SOLD_OUT,
  NO_STOCK: { message: "No stock.", httpStatus: 409, deprecated: "Use SOLD_OUT." },
});
const Third = defineErrors({ SOLD_OUT });
const publish = (contract: any) => JSON.parse(JSON.stringify(describeErrors(contract)));

test("a code is deprecated, shown as such, and then removed with no break", () => {
  assertCompatible(publish(First), Second);
  expect(publish(Second)).toMatchObject({
    version: 1,
    errors: { NO_STOCK: { deprecated: "Use SOLD_OUT." } },
  });
  expect(JSON.stringify(publish(First))).not.toContain("deprecated");
  expect(
    (toOpenApiResponses(Second)[409].content["application/problem+json"].schema["oneOf"] as object[])[0],
  ).toMatchObject({
    deprecated: true,
    description: expect.stringContaining("Deprecated: Use SOLD"),
  });
  expect(toMarkdown(Second)).toContain("- **Deprecated:** Use SOLD");
  assertCompatible(publish(Second), Third);
  assertCompatible(Second, Third);
  expect(() => assertCompatible(publish(First), Third)).toThrow("NO_STOCK was removed");
});

test("allowBreaking accepts the breaks of its codes alone, and rejects a code that has none", () => {
  assertCompatible(First, Third, { allowBreaking: ["NO_STOCK"] });
  expect(() => assertCompatible(publish(First), Third, { allowBreaking: ["SOLD_OUT", "OTHER"] })).toThrow(
    [
      "NO_STOCK was removed",
      ...["OTHER", "SOLD_OUT"].map((code) => `${code} has no breaking change; remove it from allowBreaking`),
    ].join("\n"),
  );
});
