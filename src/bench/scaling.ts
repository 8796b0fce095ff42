// The remaining public functions, on small and large inputs, with the platform equivalent where one exists.
import * as v from "valibot";
import {
  type Contract,
  deadline,
  decodeError,
  defineErrors,
  defineMessages,
  defineText,
  handleError,
  invalidPayload,
  matchError,
  mergeErrors,
  type Messages,
  operation,
  parsePayload,
  parseValue,
  pickErrors,
  type PublicError,
  relayError,
  toLoggable,
  toPublicError,
  type Violation,
  violation,
} from "wirefault";
import { fromConnectError, toConnectError } from "wirefault/connect";
import {
  fromHttp,
  fromResponse,
  sendProblem,
  timeoutFrom,
  timeoutHeaders,
  toProblem,
  toResponse,
} from "wirefault/http";
import { fromStatus, toStatus } from "wirefault/protobuf";
import { fromTrpcError, trpcErrorFormatter } from "wirefault/trpc";
import { broadcast, decodeClose, relayClose, sendFailure } from "wirefault/websocket";
import { Chat } from "../../docs/examples/chat/contract.ts";
import { pickRandom, SCRIPT_NAMES, createRandom, generateTextOfLength } from "../testing/samples.ts";
import { compareSizes, compare, createArray } from "./measure.ts";

const random = createRandom(8);
const generateText = (length: number): string =>
  generateTextOfLength(random, pickRandom(random, SCRIPT_NAMES), length);
const socket = { readyState: 1, bufferedAmount: 0, send: (data: string) => data, close() {} };

const response = {
  headersSent: false,
  writableEnded: false,
  req: {},
  statusCode: 200,
  statusMessage: "",
  getHeaders: () => ({}),
  getHeader() {},
  setHeader() {},
  removeHeader() {},
  end: (body: string) => body,
  destroy() {},
};
const formatter = trpcErrorFormatter({ onError() {} });
const CALL = { ctx: {}, input: 1, path: "join", type: "query" };
/** Wraps `cause` as tRPC does, without the cost of capturing a stack. */
const wrapInTrpcError = (cause: Error): Error =>
  ({ name: "TRPCError", code: "INTERNAL_SERVER_ERROR", message: cause.message, cause }) as Error;
const format = (problem: { code: string; detail: string }): object => ({
  error: { code: problem.code, message: problem.detail },
});
const Identifier = defineText("identifier", { maxBytes: 63 });
const Room = v.object({ room: v.string(), limit: v.number() });

const Items = v.array(v.object({ id: v.number(), text: v.string() }));
const decoder = new TextDecoder();
for (const count of [1, 5000]) {
  const payloads = createArray(10, () =>
    Buffer.from(JSON.stringify(createArray(count, (id) => ({ id, text: generateText(30) })))),
  );
  await compare(`parsePayload, ${count} items`, payloads, {
    wirefault: (bytes) => parsePayload(Items, bytes),
    "JSON.parse and valibot": (bytes) => v.safeParse(Items, JSON.parse(decoder.decode(bytes))),
  });
  await compare(
    `parsePayload, ${count} invalid items`,
    [Buffer.from(JSON.stringify(createArray(count, (id) => ({ id }))))],
    {
      wirefault: (bytes) => parsePayload(Items, bytes),
      "JSON.parse and valibot": (bytes) => v.safeParse(Items, JSON.parse(decoder.decode(bytes))),
    },
  );
}

const define = defineErrors as (createEntries: object) => Contract;
const createEntries = (prefix: string, count: number): object =>
  Object.fromEntries(
    createArray(count, (i) => [`${prefix}_${i}`, { message: generateText(50), close: { code: 4000 } }]),
  );

/** Each function on a contract of 3 codes with short data, and of 3,000 with 100 KB of it. */
const [small, large] = [createCases(0), createCases(2997)];

function createCases(extraCodeCount: number): Case[] {
  const contract = mergeErrors(Chat, define(createEntries("A", extraCodeCount))) as typeof Chat;
  const arms = Object.fromEntries([...Object.keys(contract), "unknown"].map((code) => [code, () => code]));
  const rows = Object.fromEntries(
    Object.keys(contract).map((code) => [code, code === "ROOM_FULL" ? "{room} dolu." : "Olmadı."]),
  );
  const translate = (defineMessages as (contract: Contract, table: object) => Messages)(contract, rows);
  return createArray(20, () => {
    const data = { room: generateText(extraCodeCount ? 50_000 : 10), limit: 50 };
    const error = Chat.ROOM_FULL({ data });
    const options = { contract, onError() {} };
    return {
      contract,
      options,
      arms,
      translate,
      run: operation(contract, (room: string) => room),
      violations: createArray(extraCodeCount ? 20 : 1, () => violation(data.room, error)),
      data,
      error,
      thrown: new Error(data.room),
      json: error.toJSON(),
      status: toStatus(error),
      connect: toConnectError(error),
      decoded: decodeError(contract, error.toJSON()),
      body: JSON.stringify(toProblem(error)),
      legacyError: Object.assign(new Error(data.room), { statusCode: 404, code: "no_room" }),
      issues: createArray(extraCodeCount ? 100_000 : 1, (i) => ({
        message: "",
        type: "min_length",
        requirement: 8,
        path: ["items", i],
      })),
      trpc: { name: "TRPCClientError", shape: formatter({ error: wrapInTrpcError(error), ...CALL }) },
    };
  });
}

interface Case {
  contract: typeof Chat;
  options: { contract: Contract; onError(): void };
  arms: object;
  translate: Messages;
  run: (room: string) => string;
  violations: Violation[];
  data: { room: string; limit: number };
  error: ReturnType<typeof Chat.ROOM_FULL>;
  thrown: Error;
  json: unknown;
  status: ReturnType<typeof toStatus>;
  connect: unknown;
  decoded: PublicError;
  body: string;
  legacyError: Error;
  issues: { message: string; path: PropertyKey[] }[];
  trpc: unknown;
}

const calls: Record<string, (input: Case) => unknown> = {
  raise: ({ data }) => Chat.ROOM_FULL({ data }),
  "toPublicError, masking": ({ thrown, contract }) => toPublicError(thrown, contract),
  "raise with violations": ({ violations }) => Chat.BANNED({ violations }),
  violation: ({ data }) => violation(data.room, "TAKEN", "In use."),
  "handleError, with a report and an id": ({ thrown, options }) =>
    handleError(thrown, { ...options, requestId: "r-1" }),
  "handleError and toLoggable": ({ thrown, options }) => toLoggable(handleError(thrown, options)),
  "an operation": ({ run, data }) => run(data.room),
  "a translation": ({ translate, error }) => translate(error),
  "a text's fit": ({ data }) => Identifier.fit(data.room),
  parseValue: ({ data }) => parseValue(Room, data),
  sendProblem: ({ error, options }) => sendProblem(response, error, options),
  "sendProblem, with format": ({ error, options }) => sendProblem(response, error, { ...options, format }),
  "sendProblem, with passThrough": ({ legacyError, options }) =>
    sendProblem(response, legacyError, { ...options, passThrough: () => true }),
  withMessage: ({ error }) => Chat.BANNED.withMessage(error.message),
  invalidPayload: ({ issues }) => invalidPayload(issues),
  fromHttp: ({ body, contract }) =>
    fromHttp(contract, { status: 429, headers: { "content-type": "application/json" }, body }),
  relayError: ({ decoded, contract }) => relayError(contract, decoded),
  trpcErrorFormatter: ({ error }) => formatter({ error: wrapInTrpcError(error), ...CALL }),
  fromTrpcError: ({ trpc, contract }) => fromTrpcError(contract, trpc),
  "toStatus, with violations": ({ violations, contract }) => toStatus(Chat.BANNED({ violations }), contract),
  sendFailure: ({ error, options }) => sendFailure(socket, error, options),
  toProblem: ({ error, contract }) => toProblem(error, contract),
  toResponse: ({ error, options }) => toResponse(error, options),
  toStatus: ({ error, contract }) => toStatus(error, contract),
  toConnectError: ({ error, contract }) => toConnectError(error, contract),
  decodeError: ({ json, contract }) => decodeError(contract, json),
  fromStatus: ({ status, contract }) => fromStatus(contract, status),
  fromConnectError: ({ connect, contract }) => fromConnectError(contract, connect),
  decodeClose: ({ contract }) => decodeClose(contract, { code: 4003, reason: "BANNED" }),
  relayClose: ({ data }) => relayClose({ code: 1001, reason: data.room }),
  matchError: ({ error, arms }) => matchError(error, arms as Record<"ROOM_FULL" | "unknown", () => unknown>),
  pickErrors: ({ contract }) => pickErrors(contract, "BANNED", "ROOM_FULL"),
};
for (const [name, call] of Object.entries(calls)) {
  await compare(
    name,
    createArray(20, (i) => i),
    { small: (i) => call(small[i] as Case), large: (i) => call(large[i] as Case) },
    { rounds: 7 },
  );
}
await compare("new Response, baseline", small, {
  platform: ({ json }) =>
    new Response(JSON.stringify(json), {
      status: 429,
      headers: [["Content-Type", "application/problem+json"]],
    }),
});

for (const [size, cases] of Object.entries({ small, large })) {
  const bodies = cases.map(({ violations }) => JSON.stringify(toProblem(Chat.BANNED({ violations }))));
  const createErrorResponse = (body: string): Response => new Response(body, { status: 403 });
  await compare(
    `fromResponse, ${size}`,
    bodies,
    {
      wirefault: (body) => fromResponse(Chat, createErrorResponse(body)),
      "response.json()": (body) => createErrorResponse(body).json(),
    },
    { awaited: true, rounds: 7 },
  );
}
const activeDeadline = deadline({ timeoutMs: 3_600_000 });
await compare("timeout headers", [{ "grpc-timeout": "5S" }], {
  timeoutFrom,
  timeoutHeaders: () => timeoutHeaders(activeDeadline),
});
activeDeadline.dispose();

await compareSizes("defineErrors", [30, 3000], (size) => createEntries("A", size), define);
await compareSizes(
  "mergeErrors",
  [30, 3000],
  (size) => ["A", "B"].map((prefix) => define(createEntries(prefix, size / 2))),
  (parts) => mergeErrors(...parts),
);
await compareSizes(
  "broadcast",
  [10_000, 100_000],
  (size) => createArray(size, () => ({ ...socket })),
  (sockets) => broadcast(sockets, "hi"),
);
