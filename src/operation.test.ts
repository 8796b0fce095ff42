import { ConnectError } from "@connectrpc/connect";
import { Effect } from "effect";
import { err } from "neverthrow";
import { match } from "ts-pattern";
import { expect, test } from "vitest";
import { fromConnectError } from "./connect/index.ts";
import { ActionError, decodeError, GuardRejection, handleError, operation, pickErrors } from "./index.ts";
import { callMethod, serveConnect } from "./testing/connect-server.ts";
import {
  Chat,
  createDatabaseError,
  createReportRecorder,
  getRejection,
  ROOM_FULL_JSON,
  createRoomFullError,
  getThrown,
} from "./testing/errors.ts";

const Join = pickErrors(Chat, "ROOM_FULL", "BANNED");
const untypedOperation = operation as (contract: unknown, fn: unknown) => any;
const throwValue = (thrown: unknown) => {
  throw thrown;
};

test("passes arguments, this and values, and stays synchronous if its function is", async () => {
  const add = operation(Join, function (this: any, n: number) {
    return this.base + n;
  });
  expect([add.call({ base: 1 }, 2), add.contract, operation(Join, () => null)()]).toEqual([3, Join, null]);
  await expect(operation(Join, async (n: number) => n)(4)).resolves.toBe(4);
  expect(() => untypedOperation({}, () => 1)).toThrow("expected a contract");
  expect(() => untypedOperation(Join, undefined)).toThrow("fn must be a function, received undefined");
});

/** Returns what an operation throws when its function throws or returns `value`, synchronously or not. */
async function collectThrown(value: unknown, includeReturn = true) {
  const fns = [() => throwValue(value), ...(includeReturn ? [() => value] : [])];
  return [
    ...fns.map((fn) => getThrown(untypedOperation(Join, fn))),
    ...(await Promise.all(fns.map((fn) => getRejection(untypedOperation(Join, async () => fn())())))),
  ];
}

test("errors of the contract, of other boundaries and with built-in codes are thrown unchanged", async () => {
  for (const error of [
    createRoomFullError(),
    GuardRejection.error("NO", "No."),
    ActionError.internal(1),
    decodeError(Chat, { code: "DEADLINE_EXCEEDED" }),
  ]) {
    expect((await collectThrown(error)).map((thrown) => thrown === error)).toEqual([true, true, true, true]);
  }
  for (const other of [createDatabaseError(), "text", undefined])
    expect(await collectThrown(other, false)).toEqual([other, other]);
});

test("an undeclared error is masked, and reported once by an adapter whose own contract allows it", async () => {
  const undeclared = Chat.TEXT_REQUIRED();
  for (const thrown of [
    ...(await collectThrown(undeclared)),
    ...(await collectThrown(ConnectError.from(undeclared), false)),
  ]) {
    const { reportedErrors, onError } = createReportRecorder();
    expect([
      handleError(thrown, { contract: Chat, onError }).code,
      reportedErrors.map((error) => error.source()),
    ]).toEqual(["INTERNAL", [undeclared]]);
  }
});

test("as a real Connect handler, unary or streaming, it masks what a helper throws", async () => {
  const requireText = (text: string) => (text ? text : throwValue(Chat.TEXT_REQUIRED()));
  const { client, reportedErrors } = await serveConnect({
    join: operation(Join, async ({ text }) =>
      requireText(text) === "full" ? createRoomFullError() : { text },
    ),
    watch: operation(Join, async function* ({ text }) {
      yield { text: "first" };
      yield { text: requireText(text) };
    }),
  });
  expect(fromConnectError(Chat, await getRejection(client().join({ text: "full" }))).toJSON()).toEqual(
    ROOM_FULL_JSON,
  );
  for (const kind of ["unary", "server stream"] as const) {
    expect((await callMethod(client(), kind, {}, "hi"))?.text).toBe("hi");
    expect([
      fromConnectError(Chat, await getRejection(callMethod(client(), kind))).code,
      reportedErrors.splice(0).length,
    ]).toEqual(["INTERNAL", 1]);
  }
});

test("_tag is the code, is not enumerable, and is what Effect matches on", () => {
  const error = createRoomFullError();
  expect([error._tag, Object.keys(error).includes("_tag"), JSON.stringify(error).includes("_tag")]).toEqual([
    "ROOM_FULL",
    false,
    false,
  ]);
  const getSeatLimit = (json: unknown) =>
    Effect.fail(decodeError(Chat, json)).pipe(
      Effect.catchTag("ROOM_FULL", (full) => Effect.succeed(full.data?.limit)),
      Effect.catch((other) => Effect.succeed(other._tag)),
      Effect.runSync,
    );
  // An error whose data is invalid must not reach the handler that expects that data.
  expect([
    getSeatLimit(ROOM_FULL_JSON),
    getSeatLimit({ code: "ROOM_FULL" }),
    getSeatLimit({ code: "NEWER" }),
  ]).toEqual([50, "unknown", "NEWER"]);
});

test("ts-pattern and neverthrow carry our errors", () => {
  const getSeatLimit = (json: unknown) =>
    err(decodeError(Chat, json)).match(String, (error) =>
      match(error)
        .with({ declared: true, code: "ROOM_FULL" }, ({ data }) => data.limit)
        .otherwise(() => "other"),
    );
  expect([getSeatLimit(ROOM_FULL_JSON), getSeatLimit({ code: "ROOM_FULL" })]).toEqual([50, "other"]);
});
