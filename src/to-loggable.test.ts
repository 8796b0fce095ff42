import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { PassThrough } from "node:stream";
import { format, inspect } from "node:util";
import * as Sentry from "@sentry/node";
import axios from "axios";
import got from "got";
import pino from "pino";
import { expect, test } from "vitest";
import winston from "winston";
import { fromResponse } from "./http/index.ts";
import {
  ActionError,
  ConnectionError,
  decodeError,
  handleError,
  isPublicError,
  pickErrors,
  type PublicError,
  toLoggable,
} from "./index.ts";
import { Chat, createReportRecorder, getRejection, SECRET } from "./testing/errors.ts";
import { getClosedPortUrl, listen } from "./testing/listen.ts";
import { pickRandom, createRandom } from "./testing/samples.ts";

function connectToDatabase() {
  return Object.assign(new RangeError(`connect ${SECRET}`), { code: "ECONNREFUSED" });
}
function readProfile() {
  return new TypeError("profile is undefined");
}

const resolveThrown = (thrown: unknown) =>
  handleError(thrown, {
    ...createReportRecorder(),
    requestId: "r-1",
    contract: pickErrors(Chat, "ROOM_FULL"),
  });

function getPinoRecord(error: Error) {
  let line = "";
  pino({}, { write: (text) => void (line = text) }).error(error);
  return JSON.parse(line);
}

let onEnvelope: (text: string) => void;
const client = new Sentry.NodeClient({
  dsn: "http://key@127.0.0.1/1",
  stackParser: Sentry.defaultStackParser,
  integrations: [Sentry.linkedErrorsIntegration(), Sentry.extraErrorDataIntegration({ depth: 10 })],
  transport: () => ({
    send: async (envelope) => (onEnvelope(JSON.stringify(envelope)), {}),
    flush: async () => true,
  }),
});
client.init();

/** Returns the output of console.error, pino, winston and Sentry for `error`. */
async function getLoggerOutputs(error: Error): Promise<string[]> {
  const sentry = new Promise<string>((resolve) => {
    onEnvelope = resolve;
    client.captureException(error, { originalException: error });
  });
  const printed = [
    format(error),
    inspect(error, { depth: null, showHidden: true }),
    JSON.stringify(getPinoRecord(error)),
    await sentry,
  ];
  const stream = new PassThrough();
  winston
    .createLogger({ format: winston.format.json(), transports: [new winston.transports.Stream({ stream })] })
    .error(error);
  return [...printed, String(await once(stream, "data"))];
}

test.each<[string, () => unknown]>([
  ["an unwrapped exception", connectToDatabase],
  ["a wrapped one", () => new Error("loading failed", { cause: connectToDatabase() })],
  ["ActionError.internal", () => ActionError.internal(connectToDatabase())],
  ["the cause of an undeclared error", () => Chat.BANNED({ cause: connectToDatabase() })],
  [
    "a public error inside an exception",
    () => new Error("outer", { cause: ActionError.internal(connectToDatabase()) }),
  ],
])("pino shows the first cause and its line for %s", (_, createThrown) => {
  const error = resolveThrown(createThrown());
  const { err } = getPinoRecord(toLoggable(error));
  expect(err).toMatchObject({
    code: "INTERNAL",
    stage: "action",
    requestId: "r-1",
    message: expect.stringContaining(SECRET),
  });
  expect(err.stack).toMatch(/at connectToDatabase \(.*to-loggable\.test\.ts:\d+/);
  expect(isPublicError(toLoggable(error))).toBe(false);
  expect(JSON.stringify(getPinoRecord(error)) + inspect(error, { depth: null })).not.toContain(SECRET);
});

test("Sentry shows the first cause and its line, and distinguishes two bugs", async () => {
  const events: any[] = [];
  Sentry.init({
    dsn: "http://key@127.0.0.1/1",
    defaultIntegrations: false,
    integrations: [Sentry.linkedErrorsIntegration(), Sentry.dedupeIntegration()],
    transport: () => ({
      send: async ([, items]: any) => (
        events.push(...items.filter(([{ type }]: any) => type === "event").map(([, event]: any) => event)),
        {}
      ),
      flush: async () => true,
    }),
  });
  const errors = [resolveThrown(Chat.BANNED({ cause: connectToDatabase() })), resolveThrown(readProfile())];
  for (const error of [...errors.map(toLoggable), errors[0]]) Sentry.captureException(error);
  await Sentry.close();

  // Sentry lists the first cause first, and groups by the last exception's type and frames.
  const summarizeException = (value: any) => [
    value.type,
    value.value,
    value.stacktrace.frames.at(-1).function,
    value.stacktrace.frames.at(-1).lineno > 0,
  ];
  const database = ["RangeError", `connect ${SECRET}`, "connectToDatabase", true];
  const profile = ["TypeError", "profile is undefined", "readProfile", true];
  expect(
    events
      .slice(0, 2)
      .map(({ exception }) => [exception.values[0], exception.values.at(-1)].map(summarizeException)),
  ).toEqual([
    [database, database],
    [profile, profile],
  ]);
  expect(JSON.stringify(events[2])).not.toContain(SECRET);
});

test("a failure that is not an Error is shown too", () => {
  const receipt = { targeted: 2, sent: 1, closed: 1, backpressured: 0, failed: 0 };
  const getLogged = (error: PublicError) => getPinoRecord(toLoggable(error)).err;
  expect(getLogged(resolveThrown("a string"))).toMatchObject({ message: "a string" });
  expect(getLogged(resolveThrown({ name: "Postgrest", message: "a row" })).stack).toMatch(
    /^Postgrest: a row/,
  );
  expect(getLogged(ConnectionError.partial(receipt))).toMatchObject({
    code: "PARTIAL_BROADCAST",
    stage: "fan-out",
    failure: receipt,
  });
  expect(getLogged(ActionError.internal("why")).stack).toMatch(/^Error: why\n +at .*to-loggable\.test\.ts/);
  expect(toLoggable(resolveThrown(Chat.BANNED()))).toMatchObject({
    message: "You are banned.",
    code: "INTERNAL",
    maskedCode: "BANNED",
  });
  expect(Object.keys(toLoggable(Chat.BANNED()))).toEqual(["code", "stage"]);
});

test("each cause is a copy with the allowlisted fields, and source() still returns the original", () => {
  const inner = ActionError.internal(connectToDatabase());
  const outer = Object.assign(new Error("outer", { cause: inner }), { table: "users", row: SECRET });
  const error = resolveThrown(outer);
  const loggable = toLoggable(error);
  expect(loggable).toMatchObject({ message: "outer", failure: { table: "users", code: "ECONNREFUSED" } });
  expect({ ...(loggable.cause as object) }).toEqual({ code: "ECONNREFUSED" });
  expect(loggable.cause).not.toBe(inner.source());
  expect([error.source() === outer, outer.cause === inner]).toEqual([true, true]);
});

test("each logger shows the failure's message, and pino shows it once under its own type", async () => {
  const loggable = toLoggable(resolveThrown(new TypeError("db is down")));
  const { err } = getPinoRecord(loggable);
  expect(err).toMatchObject({ type: "TypeError", message: "db is down" });
  expect([err.stack, format(loggable)].map((text) => text.split("db is down").length - 1)).toEqual([1, 1]);
  for (const output of await getLoggerOutputs(loggable)) expect(output).toContain("db is down");
});

test("a refused connection to a name with two addresses shows both", async () => {
  const port = Number(new URL(await getClosedPortUrl()).port);
  const addresses = ["127.0.0.1", "127.0.0.2"];
  const lookup: any = (_name: string, _options: object, done: any) =>
    done(
      null,
      addresses.map((address) => ({ address, family: 4 })),
    );
  const [thrown] = await once(connect({ host: "localhost", port, lookup, autoSelectFamily: true }), "error");
  const { err } = getPinoRecord(toLoggable(resolveThrown(thrown)));
  expect(err).toMatchObject({
    type: "AggregateError",
    aggregateErrors: addresses.map((address) => ({ address, port })),
  });
  expect(err.message).toBe(addresses.map((address) => `connect ECONNREFUSED ${address}:${port}`).join("; "));
});

test.each<[string, (url: string) => unknown]>([
  [
    "axios's error",
    (url) =>
      getRejection(
        axios.post(
          `${url}/?key=${SECRET}`,
          { SECRET },
          { proxy: false, headers: { authorization: `Bearer ${SECRET}` } },
        ),
      ),
  ],
  [
    "got's error",
    (url) =>
      getRejection(got(`${url}/?key=${SECRET}`, { retry: { limit: 0 }, headers: { authorization: SECRET } })),
  ],
  ["a decoded response", async (url) => fromResponse(Chat, await fetch(`${url}/?key=${SECRET}`))],
  ["a plain object", () => ({ message: "failed", headers: { authorization: SECRET } })],
  ["a plain object with no message", () => ({ headers: { authorization: SECRET } })],
  ["a bad URL", () => getRejection(fetch(`/orders?key=${SECRET}`))],
])("no logger shows the credentials in %s", async (_, createThrown) => {
  const url = await listen(
    createServer((_request, response) => response.writeHead(500, { "set-cookie": SECRET }).end()),
  );
  for (const output of await getLoggerOutputs(toLoggable(resolveThrown(await createThrown(url)))))
    expect(output).not.toContain(SECRET);
});

test.each([
  ["postgres://app:p@ss/w?rd@db:5432/shop failed", "postgres://… failed"],
  ["postgres://app:p@ss@db:5432/shop,redis://:x@cache", "postgres://…"],
  ["postgres://app:p@ss@db:5432/shop", "postgres://db:5432/shop"],
  ["postgres://app:pa/ss#1@db/shop", "postgres://…"],
  [
    "GET https://api.example.com:8443/a?to=a@b.example&key=1, then",
    "GET https://api.example.com:8443/a, then",
  ],
  ["(https://example.com/cb#token=1)", "(https://example.com/cb)"],
  [
    "at f (file:///app/node_modules/@scope/a.js?v=1:10:5)",
    "at f (file:///app/node_modules/@scope/a.js:10:5)",
  ],
  [
    "Is it up? Try select * from t where id=? or issue #5",
    "Is it up? Try select * from t where id=? or issue #5",
  ],
])("the message %j is logged as %j", (input, expected) => {
  expect(toLoggable(resolveThrown(new Error(input))).message).toBe(expected);
});

test("a secret at a random path in a thrown value reaches no logger", async () => {
  const random = createRandom(19);
  const generateUrl = () =>
    pickRandom(random, [
      `https://app:${SECRET}@api.example.com/a`,
      `http://api.example.com/a?b=1&key=${SECRET}`,
      `redis://:${SECRET}@cache:6379`,
      `/a?${SECRET}=1`,
    ]);
  const KEYS = [
    "config",
    "request",
    "headers",
    "detail",
    "data",
    "body",
    "parameters",
    "url",
    "toJSON",
    "errors",
    "originalError",
    "code",
    "status",
    "table",
  ];
  const generateContainer = (): unknown =>
    pickRandom(random, [
      { deep: { SECRET } },
      [SECRET],
      new Map([[1, SECRET]]),
      () => SECRET,
      new URL(`http://a.example/?${SECRET}`),
    ]);
  function generateThrown(depth: number): any {
    const message = `failed at ${random(2) ? generateUrl() : "noon"}.`;
    const generateMembers = () => Array.from({ length: depth && random(3) }, () => generateThrown(depth - 1));
    const value = pickRandom(random, [
      () => new Error(message),
      () => new AggregateError(generateMembers(), random(2) ? message : ""),
      () => ({ message }),
      () => ({}),
    ])();
    for (let i = random(4); i >= 0; i--) {
      const key = pickRandom(random, KEYS);
      // An allowlisted field is copied only if it is a string or a number, so there the secret is nested in an object.
      if (!(key in value))
        Object.assign(value, {
          [key]: /code|status|table/.test(key) || random(2) ? generateContainer() : SECRET,
        });
    }
    if (depth > 0 && random(3))
      Object.assign(value, { cause: random(9) ? generateThrown(depth - 1) : value });
    return pickRandom(random, [
      value,
      value,
      value,
      ActionError.internal(value),
      Chat.BANNED({ cause: value }),
      decodeError(Chat, { extra: value }),
    ]);
  }
  for (let i = 0; i < 300; i++) {
    const outputs = await getLoggerOutputs(toLoggable(resolveThrown(generateThrown(3))));
    expect({ i, leaks: outputs.filter((output) => output.includes(SECRET)) }).toEqual({ i, leaks: [] });
  }
});

test("pino also shows the failure's own code, or an upstream's status, and none of its objects", async () => {
  const getFailureFields = (thrown: unknown) => getPinoRecord(toLoggable(resolveThrown(thrown))).err.failure;
  const driver = Object.assign(connectToDatabase(), { port: 5432, config: { password: SECRET } });
  for (const thrown of [driver, Chat.BANNED({ cause: driver })])
    expect(getFailureFields(thrown)).toEqual({ code: "ECONNREFUSED", port: 5432 });
  expect(getFailureFields(await fromResponse(Chat, new Response("", { status: 502 })))).toMatchObject({
    code: "UNKNOWN",
    httpStatus: 502,
  });
  expect([getFailureFields(Chat.BANNED()).code, getFailureFields(readProfile())]).toEqual([
    "BANNED",
    undefined,
  ]);
});

test("a source that has no frames gets those of the location where it was wrapped", () => {
  expect(toLoggable(ActionError.internal(Chat.BANNED())).stack).toMatch(
    /^PublicError: You are banned\.\n +at .*to-loggable\.test\.ts/,
  );
});

test.each([
  `/search?filter={"a":1}&key=${SECRET}`,
  `/search?q=red shoes&key=${SECRET}`,
  `/search?q="${SECRET}"x`,
])("an unescaped query is redacted entirely: %s", async (url) => {
  const { message } = toLoggable(handleError(await getRejection(fetch(url)), createReportRecorder()));
  expect(message).toBe("Failed to parse URL from /search");
});
