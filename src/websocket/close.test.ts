import * as fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { defineErrors, isClientCloseCode, isCloseCode, isCloseReason, mergeErrors } from "../index.ts";
import { createEdgeCaseValues, Chat } from "../testing/errors.ts";
import { waitForClose, createSocketPair } from "../testing/sockets.ts";
import { decodeClose, relayClose, replyFor } from "./index.ts";

describe("relayClose", () => {
  test.each([
    [1000, 1000, 1000],
    [1005, 1000, 1000],
    [1001, 1001, 4901],
    [1014, 1014, 4914],
    [3000, 3000, 3000],
    [4999, 4999, 4999],
    ...[1004, 1006, 1015, 2999, 5000, 1000.5, "1000", "ECONNRESET", undefined].map((code) => [
      code,
      1011,
      4911,
    ]),
  ])("%j is %d, or %d for a client", (code, server, client) => {
    expect([relayClose({ code }), relayClose({ code }, { client: true })]).toEqual([
      { code: server, reason: "" },
      { code: client, reason: "" },
    ]);
  });

  test("accepts the reason as a string or bytes", () => {
    const relayReason = (reason: unknown) => relayClose({ code: 1000, reason }).reason;
    const bytes = new TextEncoder().encode("\ufeffhoşça\nkal");
    expect(
      ["\ufeffhoşça\nkal", bytes, bytes.buffer, Buffer.from("x\ufeffhoşça\nkal").subarray(1)].map(
        relayReason,
      ),
    ).toEqual(Array(4).fill("\ufeffhoşça kal"));
    expect(relayReason(Uint8Array.of(0x61, 0xff))).toBe("a\ufffd");
    for (const byteCount of [120, 121, 122, 123])
      expect(relayReason(Buffer.from(`${"a".repeat(byteCount)}😀😀`))).toBe("a".repeat(byteCount));
  });

  test("always returns a close that can be sent", async () => {
    const received = fc.record({
      code: fc.oneof(fc.nat(5100), fc.anything()),
      reason: fc.oneof(fc.uint8Array({ maxLength: 200, size: "max" }), fc.anything()),
    });
    await fc.assert(
      fc.property(fc.oneof(received, fc.anything()), (close: any) => {
        const { code, reason } = relayClose(close);
        expect([
          isCloseCode(code),
          isCloseReason(reason),
          isClientCloseCode(relayClose(close, { client: true }).code),
        ]).toEqual([true, true, true]);
        expect(decodeClose(Chat, close).declared).toBe(false);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test("a proxy relays 1006 as 1011, and the other side closes", async () => {
    const [upstream, downstream] = [await createSocketPair(), await createSocketPair()];
    upstream.client.on("close", (code, reason) => {
      const close = relayClose({ code, reason });
      downstream.server.close(close.code, close.reason);
    });
    upstream.server.terminate();
    expect(await waitForClose(downstream.client)).toEqual({ code: 1011, reason: "" });
  });
});

describe("decodeClose", () => {
  const Closes = defineErrors({
    PLAIN: { message: "Plain." },
    RESTART: {
      message: "Back in {seconds} s.",
      data: v.object({ seconds: v.number() }),
      close: { code: 1012, reason: "back soon" },
    },
    TWIN_A: { message: "A.", close: { code: 4000, reason: "twin" } },
    TWIN_B: { message: "B.", close: { code: 4000, reason: "twin" } },
  });

  test("recovers an error when code and reason match, without data", () => {
    expect(decodeClose(Chat, { code: 4003, reason: Buffer.from("BANNED") })).toMatchObject({
      declared: true,
      code: "BANNED",
      status: "permission_denied",
      mayHaveRun: true,
    });
    for (const code of [1012, 4912]) {
      expect(decodeClose(Closes, { code, reason: "back soon" })).toMatchObject({
        declared: true,
        code: "RESTART",
        message: "Back in … s.",
        data: undefined,
      });
    }
  });

  test.each([
    [{ code: 1012, reason: "RESTART" }, "RESTART"],
    [{ code: 1013, reason: "back soon" }, "UNKNOWN"],
    [{ code: "1012", reason: "back soon" }, "UNKNOWN"],
    [{ code: 4000, reason: "twin" }, "UNKNOWN"],
    [{ code: 1011, reason: "INTERNAL" }, "INTERNAL"],
    [{ code: 1006, reason: "" }, "UNKNOWN"],
  ])("%j is undeclared", (close, code) =>
    expect(decodeClose(Closes, close)).toMatchObject({ declared: false, code }),
  );
});

test("decodeClose matches the literal parts of a reason with placeholders", () => {
  const data = v.object({ a: v.string(), b: v.string() });
  const Kicks = defineErrors({
    KICKED: { message: "x", data, close: { code: 1008, reason: "Kicked by {a} from {b}." } },
    MOVED: { message: "x", data, close: { code: 1008, reason: "{a} moved (.*)" } },
    BRACE: { message: "x", close: { code: 1008, reason: "{{a}}" } },
  });
  const decodeCode = (reason: string, code = 1008) => decodeClose(Kicks, { code, reason }).code;
  const sent = replyFor(Kicks.KICKED({ data: { a: "😀".repeat(99), b: " from ." } })) as any;
  expect([
    decodeCode(sent.reason),
    decodeCode("Kicked by  from .", 4908),
    decodeCode("x moved (.*)"),
    decodeCode("{a}"),
  ]).toEqual(["KICKED", "KICKED", "MOVED", "BRACE"]);
  const others = ["Kicked by x.", "Kicked by x from y", "by x from y.", "x moved (y)", "Kicked by from ."];
  expect([...others.map((reason) => decodeCode(reason)), decodeCode(sent.reason, 4000)]).toEqual(
    Array(6).fill("UNKNOWN"),
  );

  const Ambiguous = mergeErrors(
    Kicks,
    defineErrors({ ANY: { message: "x", data, close: { code: 1008, reason: "{a}." } } }),
  );
  expect(decodeClose(Ambiguous, { code: 1008, reason: sent.reason }).declared).toBe(false);
});

test("an event whose getters throw is an unknown close", () => {
  for (const event of createEdgeCaseValues() as any[]) {
    expect({ decoded: decodeClose(Chat, event).code, relayed: relayClose(event).code }).toEqual({
      decoded: "UNKNOWN",
      relayed: 1011,
    });
  }
});

test("a standard close has the corresponding status, unless its reason is a built-in code", () => {
  const decodeStatus = (code: number, reason = "") => decodeClose(Chat, { code, reason }).status;
  expect([1001, 1006, 1012, 1013, 1014].map((code) => decodeStatus(code))).toEqual(
    Array(5).fill("unavailable"),
  );
  expect([1008, 1009, 1011, 1000, 4999].map((code) => decodeStatus(code, "OTHER"))).toEqual([
    "permission_denied",
    "resource_exhausted",
    "internal",
    "unknown",
    "unknown",
  ]);
  expect(decodeStatus(1011, "DEADLINE_EXCEEDED")).toBe("deadline_exceeded");
});

test("a close in 3000-4999 is matched by its code alone, if one entry has it and the reason names no other error", () => {
  const Rooms = defineErrors({
    KICKED: { message: "Out.", close: { code: 4001, reason: "Go away" } },
    A: { message: "A.", close: { code: 4002 } },
    B: { message: "B.", close: { code: 4002 } },
    POLICY: { message: "No.", close: { code: 1008 } },
  });
  const decodeCode = (code: number, reason: string) => decodeClose(Rooms, { code, reason }).code;
  expect(["", "Other words", "KICKED", "OTHER"].map((reason) => decodeCode(4001, reason))).toEqual([
    "KICKED",
    "KICKED",
    "KICKED",
    "OTHER",
  ]);
  expect([decodeCode(4002, ""), decodeCode(1008, ""), decodeCode(4908, "")]).toEqual([
    "UNKNOWN",
    "UNKNOWN",
    "UNKNOWN",
  ]);
});

test("4901-4914 and IANA's codes have the status of the close that they stand for, unless the contract declares them", () => {
  const closes = [
    ...[1012, 1008, 1011].map((code) => relayClose({ code, reason: "" }, { client: true })),
    ...[3000, 3003, 3008].map((code) => ({ code, reason: "" })),
  ];
  expect(closes.map((close) => decodeClose(Chat, close).status)).toEqual([
    "unavailable",
    "permission_denied",
    "internal",
    "unauthenticated",
    "permission_denied",
    "deadline_exceeded",
  ]);
  const Own = defineErrors({
    A: { message: "x", close: { code: 4912 } },
    B: { message: "x", close: { code: 4912 } },
  });
  expect(decodeClose(Own, { code: 4912, reason: "" }).status).toBe("unknown");
});

test("a code above 4999 is not read as a relayed standard close", () => {
  expect(decodeClose(Chat, { code: 6900, reason: "" }).status).toBe("unknown");
});
