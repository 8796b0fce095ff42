import { isDeepStrictEqual } from "node:util";
import { type } from "arktype";
import * as fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import * as z from "zod";
import { fromConnectError, toConnectError } from "../connect/index.ts";
import { fromHttp, toProblem } from "../http/index.ts";
import {
  decodeError,
  defineErrors,
  GuardRejection,
  handleError,
  isPublicMessage,
  relayError,
} from "../index.ts";
import { fromStatus, toStatus } from "../protobuf/index.ts";
import { anyUploadData, UPLOAD_ENTRIES } from "../testing/data-schemas.ts";
import { createReportRecorder } from "../testing/errors.ts";
import { replyFor } from "../websocket/index.ts";

const copyJson = (value: unknown) => JSON.parse(JSON.stringify(value));

function raise(schema: unknown, data: unknown) {
  const contract = (defineErrors as any)({ A: { message: "x", data: schema } });
  const { reportedErrors, onError } = createReportRecorder();
  const { data: sent, truncated } = handleError(contract.A({ data }), { onError }).toJSON();
  return { sent, truncated, reportCount: reportedErrors.length };
}

const SIGNED_URL = `https://files.example.com/a?signature=${"a".repeat(1131)}`;

test.each([
  ["v.url", v.object({ url: v.pipe(v.string(), v.url()) })],
  ["v.brand", v.object({ url: v.pipe(v.string(), v.brand("Url")) })],
  [
    "v.check",
    v.object({
      url: v.optional(
        v.pipe(
          v.string(),
          v.check((url) => url !== ""),
        ),
      ),
    }),
  ],
  ["z.url", z.object({ url: z.url() })],
  ["refine", z.object({ url: z.string().refine(Boolean).nullable() })],
  ["startsWith", z.object({ url: z.string().startsWith("https") })],
  ["a pattern in ArkType", type({ url: /^https/ })],
  ["narrow", type({ url: type("string").narrow(Boolean) })],
])("a string under %s is never truncated or repaired: the data is dropped and reported", (_, schema) => {
  for (const url of [SIGNED_URL, "https://example.com/\ud800"])
    expect(raise(schema, { url })).toEqual({ sent: undefined, truncated: undefined, reportCount: 1 });
});

test.each([
  v.object({ url: v.pipe(v.string(), v.nonEmpty(), v.maxLength(5000)) }),
  z.object({ url: z.string().min(1).max(5000) }),
  type({ url: "1 <= string <= 5000" }),
])("a string with only length checks is truncated and marked (%#)", (schema) => {
  expect(raise(schema, { url: SIGNED_URL })).toEqual({
    sent: { url: expect.stringMatching(/a…$/) },
    truncated: true,
    reportCount: 0,
  });
});

test("a tab is sent as it is, and a truncated array is marked", () => {
  expect(raise(v.object({ id: v.string() }), { id: "dir/a\tb.txt" })).toEqual({
    sent: { id: "dir/a\tb.txt" },
    truncated: undefined,
    reportCount: 0,
  });
  const ids = Array.from({ length: 500 }, (_, index) => `id-${index}`);
  expect(raise(v.object({ ids: v.array(v.string()) }), { ids })).toMatchObject({
    truncated: true,
    reportCount: 0,
  });
});

test("on every wire, decoded data equals what was raised, or is marked, or was dropped and reported", async () => {
  const Upload = defineErrors(UPLOAD_ENTRIES);
  const outcomes = new Set<string>();
  const property = fc.property(
    fc.constantFrom("IN_VALIBOT", "IN_ZOD", "IN_ARKTYPE"),
    anyUploadData,
    (code, data) => {
      const { reportedErrors, onError } = createReportRecorder();
      const error = handleError(Upload[code]({ data }), { onError });
      const decodedErrors = [
        decodeError(Upload, copyJson(replyFor(error)).error),
        fromHttp(Upload, { status: 400, body: JSON.stringify(toProblem(error)) }),
        fromStatus(Upload, toStatus(error)),
        fromConnectError(Upload, toConnectError(error)),
        decodeError(Upload, copyJson(relayError(Upload, fromStatus(Upload, toStatus(error))))),
      ];
      for (const { declared, truncated, data: decoded, message } of decodedErrors) {
        const isEqual = isDeepStrictEqual(decoded, { ...data });
        const outcome = isEqual ? "equal" : declared ? "truncated" : "dropped";
        expect({
          truncated,
          reportCount: reportedErrors.length,
          isValidMessage: isPublicMessage(message),
        }).toEqual({
          truncated: outcome === "truncated" || undefined,
          reportCount: outcome === "dropped" ? 1 : 0,
          isValidMessage: true,
        });
        outcomes.add(outcome);
      }
    },
  );
  await fc.assert(property, { seed: 29, numRuns: 400 });
  expect([...outcomes].sort()).toEqual(["dropped", "equal", "truncated"]);
});

test("a guard's ack has no mark, because it has no data", () => {
  const { A } = defineErrors({ A: { message: "x", data: v.object({ text: v.string() }) } });
  const ack = (GuardRejection.ack as any)(A({ data: { text: "a".repeat(2000) } }));
  expect(ack.toJSON()).toEqual({ code: "A", message: "x" });
});

test("data that is reused from a decoded error keeps its truncated mark", () => {
  const Api = defineErrors({ LONG: { message: "Long.", data: v.object({ text: v.string() }) } });
  const decoded = decodeError(Api, Api.LONG({ data: { text: "x".repeat(5000) } }).toJSON());
  expect(Api.LONG(decoded as never).toJSON()).toMatchObject({ code: "LONG", truncated: true });
  expect(Api.LONG(Api.LONG({ data: { text: "x" } }) as never).truncated).toBeUndefined();
});
