import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { type OpenApiResponses, toOpenApiResponses } from "wirefault/catalog";
import { Shop } from "./contract.ts";
import { REQUESTS, runShopDemo } from "./demo.ts";
import { createShopServer } from "./server.ts";

test("the demo shows a 402, a 429 with its retry time, violations, and a bug whose id is in the log", async () => {
  using log = vi.spyOn(console, "log").mockImplementation(() => {});
  await runShopDemo();
  const lines = log.mock.calls.map(String);
  const id = /server log: request ([\w-]+): SELECT/.exec(lines.at(-2)!)![1];
  expect(lines.at(-1)).toBe(
    `a bug: 500 {"code":"INTERNAL","message":"An internal error occurred.","requestId":"${id}"}`,
  );
  expect(lines[1]).toContain('402 {"code":"CARD_DECLINED"');
  expect(lines[3]!.match(/"field"/g)).toHaveLength(3);
  expect(lines[6]).toMatch(/429 .*"retryAfterMs":\d{5}/);
});

test("Ajv accepts the shop's real error bodies under its OpenAPI responses, and rejects invalid data", async () => {
  const app = createShopServer(() => {});
  const url = await app.listen({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => app.close());
  const responses: OpenApiResponses = toOpenApiResponses(Shop);
  const ajv = new Ajv2020({ strict: true });
  const isValidBody = (status: number, body: unknown) =>
    ajv.validate(
      (responses[status] ?? responses["default"])!.content["application/problem+json"].schema,
      body,
    );

  const problems: any[] = [];
  for (const [, path, body] of REQUESTS) {
    const response = await fetch(url + path, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    if (!response.ok) problems.push(await response.json());
  }
  expect(problems.map((problem) => [problem.status, isValidBody(problem.status, problem)])).toEqual(
    [402, 409, 400, 422, 429, 500].map((status) => [status, true]),
  );
  const invalidOverrides = [
    { data: { item: "a", left: -1 } },
    { data: { item: 1, left: 1 } },
    { data: undefined },
    { code: "CARD_DECLINED" },
  ];
  expect(invalidOverrides.map((override) => isValidBody(409, { ...problems[1], ...override }))).toEqual([
    false,
    false,
    false,
    false,
  ]);
});
