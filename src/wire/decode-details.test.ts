// The protobuf reader is consistent with @bufbuild/protobuf.
import { create, toBinary } from "@bufbuild/protobuf";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decodeDetails } from "./decode-details.ts";
import { BadRequestSchema, ErrorInfoSchema, RequestInfoSchema, RetryInfoSchema } from "./rpc_pb.ts";

const anyString = fc.string({ unit: "binary", maxLength: 200 });
const decodeDetail = (name: string, value: Uint8Array) =>
  decodeDetails([{ type: `google.rpc.${name}`, value }], (detail) => detail);
/** Fields that no detail has yet, of each type: a varint, 8 bytes, a string and 4 bytes. */
const UNKNOWN_FIELDS = [0x78, 0xff, 1, 0x79, ...Array(8).fill(9), 0x7a, 1, 9, 0x7d, 9, 9, 9, 9];

test.each<[any, fc.Arbitrary<object>]>([
  [
    ErrorInfoSchema,
    fc.record({ reason: anyString, domain: anyString, metadata: fc.dictionary(anyString, anyString) }),
  ],
  [RequestInfoSchema, fc.record({ requestId: anyString })],
  [
    BadRequestSchema,
    fc.record({
      fieldViolations: fc.array(fc.record({ field: anyString, description: anyString, reason: anyString })),
    }),
  ],
])("decodes what @bufbuild/protobuf encodes (%#), and skips unknown fields", async (schema, values) => {
  const property = fc.property(values, (value) => {
    const bytes = Uint8Array.from([...toBinary(schema, create(schema, value)), ...UNKNOWN_FIELDS]);
    expect(decodeDetail(schema.name, bytes)).toEqual([{ name: schema.name, ...value }]);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("decodes a delay of any length, and a negative delay as NaN", () => {
  const roundTripDelay = (seconds: bigint, nanos: number) =>
    decodeDetail(
      "RetryInfo",
      toBinary(RetryInfoSchema, create(RetryInfoSchema, { retryDelay: { seconds, nanos } })),
    )[0]?.retryAfterMs;
  expect([
    roundTripDelay(0n, 0),
    roundTripDelay(1n, 5e8),
    roundTripDelay(315_576_000_000n, 0),
    roundTripDelay(-1n, 0),
    roundTripDelay(0n, -1),
  ]).toEqual([0, 1500, 315_576e9, NaN, NaN]);
});

test("a malformed detail is skipped", async () => {
  for (const bytes of [[0x0a], [0x0a, 5, 1], [0x0a, 1, 0xff], [0x08, 1], [0x0b], Array(11).fill(0xff)])
    expect(decodeDetail("RequestInfo", Uint8Array.from(bytes))).toEqual([]);
  await fc.assert(
    fc.property(fc.uint8Array(), (bytes) => decodeDetail("ErrorInfo", bytes).length <= 1),
    { seed: 1, numRuns: 2000 },
  );
});
