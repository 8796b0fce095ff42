import { expect, test } from "vitest";
import {
  bundleModule,
  getBundleSize,
  CLIENT_SOURCE,
  DEADLINE_SOURCE,
  DESCRIBED_CLIENT_SOURCE,
  VALUE_CONSTRUCTORS_SOURCE,
} from "./bundle-size.ts";

test("the four literal constructors stay within 740 bytes", () => {
  expect(getBundleSize(VALUE_CONSTRUCTORS_SOURCE)).toBeLessThanOrEqual(740);
});

test("a client and a deadline stay within their size budgets", () => {
  expect(getBundleSize(CLIENT_SOURCE)).toBeLessThanOrEqual(10_850);
  expect(getBundleSize(DESCRIBED_CLIENT_SOURCE)).toBeLessThanOrEqual(6750);
  expect(getBundleSize(DEADLINE_SOURCE)).toBeLessThanOrEqual(3750);
});

test.each([
  ["describeErrors", "", "{version:"],
  ["assertCompatible", "", "old clients cannot read"],
  ["contractFrom", "", "must be 1 or 2"],
  ["parseMessages", "", "the row is missing"],
  ["defineText", "", "from 1 to 4096"],
  ["operation", "", "AsyncGenerator"],
  ["toOpenApiResponses", "/catalog", "Any other problem"],
  ["toMarkdown", "/catalog", "# Errors"],
  ["honoErrorHandler", "/http", "x-hono-already-sent"],
])("%s is in a bundle only if it is imported", (name, path, marker) => {
  const others = `${CLIENT_SOURCE} ${DEADLINE_SOURCE} export { fromResponse, toResponse } from "wirefault/http";`;
  expect(bundleModule(others)).not.toContain(marker);
  expect(bundleModule(`${others} export { ${name} } from "wirefault${path}";`)).toContain(marker);
});

test("a client whose contract is written in zod ships no valibot", () => {
  const client = `${CLIENT_SOURCE} export { fromResponse } from "wirefault/http"; export { object } from "zod";`;
  expect(bundleModule(client)).not.toContain('vendor:"valibot"');
  expect(bundleModule(`${client} export { string } from "valibot";`)).toContain('vendor:"valibot"');
});

test.each(["LIMIT_FILE_SIZE", "instancePath"])(
  "%s is in a bundle of handleError, and not of sendFailure",
  (marker) => {
    expect(bundleModule(`export { handleError } from "wirefault";`)).toContain(marker);
    expect(bundleModule(`export { sendFailure } from "wirefault/websocket";`)).not.toContain(marker);
  },
);
