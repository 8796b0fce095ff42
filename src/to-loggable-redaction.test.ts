import { inspect } from "node:util";
import { DrizzleQueryError } from "drizzle-orm";
import * as fc from "fast-check";
import knex from "knex";
import { expect, test } from "vitest";
import * as z from "zod";
import { decodeError, toLoggable, toPublicError } from "./index.ts";
import { Chat, getRejection, SECRET } from "./testing/errors.ts";

const log = (thrown: unknown) => toLoggable(toPublicError(thrown));
const print = (thrown: unknown) => inspect(log(thrown), { depth: 9 });

test("both errors of a failed await using are kept", async () => {
  const thrown = await getRejection(
    (async () => {
      await using _resource = { [Symbol.asyncDispose]: () => Promise.reject(new Error("Rollback failed.")) };
      throw new Error("Insert failed.");
    })(),
  );
  expect(log(thrown)).toMatchObject({
    errors: [{ message: "Rollback failed." }, { message: "Insert failed." }],
  });
  expect(print(thrown)).toMatch(/Rollback failed[^]*Insert failed/);
});

test("a thrown value that is no Error is described by its type and keys, without its values", () => {
  expect(
    [{ error: SECRET }, new Response(SECRET, { status: 502 }), 7, null].map((value) => log(value).message),
  ).toEqual([
    "The thrown value has the type Object, with the keys error.",
    "The thrown value has the type Response.",
    "The thrown value has the type number.",
    "The thrown value has the type null.",
  ]);
  expect(log(new Response(null, { status: 502 })).failure).toEqual({ status: 502 });
});

test("the members of an AggregateError with its own name are kept", () => {
  const thrown = Object.assign(new AggregateError([new Error("First.")], "All failed."), {
    name: "BatchError",
  });
  expect(log(thrown)).toMatchObject({ name: "BatchError", errors: [{ message: "First." }] });
});

test("an upstream's error keeps its code and request id", () => {
  const decoded = decodeError(Chat, { code: "NO_TEAM", message: "No team.", requestId: "up-1" });
  expect(log(decoded)).toMatchObject({
    code: "INTERNAL",
    failure: { upstreamCode: "NO_TEAM", upstreamRequestId: "up-1" },
  });
});

test("Drizzle's parameters are dropped, and cannot forge a line", () => {
  const thrown = new DrizzleQueryError(
    "select * from users where token = $1",
    [`a\n    at ${SECRET} (a.js:1:1)\x1b`],
    new Error("Closed."),
  );
  expect(log(thrown).message).toBe("Failed query: select * from users where token = $1");
  expect(print(thrown)).not.toContain(SECRET);
});

test.each(["<", ">", '"', "`", " "])("a password that contains %j is dropped", (character) => {
  const { message, stack } = log(new Error(`Cannot reach postgresql://app:AAAA${character}BBBB@db/shop now`));
  expect([message, stack!.split("\n")[0]]).toEqual([
    "Cannot reach postgresql://db/shop now",
    `Error: ${message}`,
  ]);
});

test.each([
  "set a=?,b=?,c=? where",
  "Cannot reach http://db:5432 for a@example.com",
  "color=#fff;a=1",
  "Select a file - it's required",
])("%j is unchanged", (message) => {
  expect(log(new Error(message)).message).toBe(message);
});

test.each([
  [`GET /users?$filter=name eq ${SECRET}&$top=1 failed`, "GET /users failed"],
  [`GET /users?a,b=${SECRET} failed`, "GET /users failed"],
  [`example.com?a,b&key=${SECRET}`, "example.com"],
])("the query of %j is dropped", (message, expected) => {
  expect(log(new Error(message)).message).toBe(expected);
});

test("Drizzle's parameters are dropped from an error that repeats its message", () => {
  const cause = new DrizzleQueryError("select $1", [SECRET], undefined);
  const thrown = new Error(`Cannot load: ${cause.message}`, { cause });
  expect(log(thrown).message).toBe("Cannot load: Failed query: select $1");
  expect(print(thrown)).not.toContain(SECRET);
});

test.each([
  [
    "mysql2",
    { code: "PROTOCOL_CONNECTION_LOST" },
    "/* a */ select * from `users` where `name` = ? and key = ?",
  ],
  ["pg", {}, '/* a */ select * from "users" where "name" = ? and key = ?'],
])("knex's values are dropped when the connection of %s is lost", async (client, fields, expected) => {
  const database = knex({ client, version: "8", connection: {} });
  // The pool gives a connection whose driver fails every query.
  const query = (...args: any[]) => args.at(-1)(Object.assign(new Error("Connection lost"), fields));
  Object.assign(database.client, { acquireConnection: async () => ({ query }), releaseConnection() {} });
  const thrown = await getRejection(
    database("users").comment("a").where({ name: "O'Brien" }).whereRaw(`key = '${SECRET}'`),
  );
  expect(log(thrown).message.replace("$1", "?")).toBe(`${expected} - Connection lost`);
  await database.destroy();
});

test("a coded error whose sentence starts like a statement is unchanged", () => {
  const message = "Update failed - the user's 3 retries are used up";
  expect(log(Object.assign(new Error(message), { code: "E_APP" })).message).toBe(message);
});

test("the driver's message is dropped from Prisma's error for a raw query", () => {
  const message = `Raw query failed. Code: \`23505\`. Message: \`Key (email)=(${SECRET}) already exists.\``;
  expect(log(Object.assign(new Error(message), { clientVersion: "7" })).message).toBe(
    "Raw query failed. Code: `23505`. Message: ?",
  );
});

test("a ZodError of 3 MB gives a bounded entry", () => {
  const { error } = z.array(z.string()).safeParse(Array(20_000).fill(0));
  expect([error!.message.length > 3_000_000, print(error).length < 12_000]).toEqual([true, true]);
});

const FRAGMENTS = [
  "a@b.c,",
  "@",
  ":1",
  "://",
  "a:",
  "?",
  "?a=",
  "&a=",
  "#",
  " ",
  "\n",
  "    at ",
  "\x1b",
  "\u2028",
  "\x85",
  "'",
  '"',
  "`",
  "$a$",
  "\\",
  "{",
  "a",
  "/",
  "(",
];

test("any message of up to 1 MB gives a bounded entry with no control character, in about linear time", async () => {
  const anyUnit = fc.string({ unit: fc.constantFrom(...FRAGMENTS), minLength: 1, maxLength: 4 });
  const anyFields = fc.constantFrom<(text: string) => object>(
    () => ({}),
    (text) => ({ query: text, params: [] }),
    (text) => ({ sqlMessage: text.slice(text.length / 2) }),
    () => ({ clientVersion: "7" }),
    () => ({ errorResponse: {} }),
    (text) => ({ message: `select ${text}`, code: "22P02", severity: "ERROR" }),
    (text) => ({ message: "Changed after the stack was read.", name: text, table: text }),
  );
  const totalMs = { 100_000: 0, 1_000_000: 0 };
  const property = fc.property(anyUnit, anyFields, (unit, createFields) => {
    for (const length of [100_000, 1_000_000] as const) {
      const text = unit.repeat(length / unit.length);
      const thrown = new Error(text);
      Object.assign(thrown, { stack: thrown.stack }, createFields(text));
      const start = performance.now();
      const { name, message, stack, failure } = log(thrown);
      totalMs[length] += performance.now() - start;
      expect(`${name}${message}${JSON.stringify(failure ?? "")}`).toMatch(/^[^\p{Cc}\u2028\u2029]{0,6000}$/u);
      expect(stack).toMatch(/^[^\p{Cc}]{0,5000}(?:\n[^\p{Cc}]{0,512}){0,100}$/u);
    }
  });
  await fc.assert(property, {
    seed: 29,
    numRuns: 60,
    examples: [["a@b.c,", () => ({ message: "Changed." })]],
  });
  // Quadratic growth would be a factor of 100. The constant absorbs pauses of a busy machine.
  expect(totalMs[1_000_000]).toBeLessThan(totalMs[100_000] * 40 + 2000);
});

test("a message with no URL, query or control character is unchanged", async () => {
  const anyMessage = fc
    .string({
      unit: fc.constantFrom(...Array.from("ab1 ?=,:;@#'\"`<>{}()$\\ş😀")),
      minLength: 1,
      maxLength: 200,
      size: "max",
    })
    .filter((text) => !/[?#][\w$]+=/.test(text));
  await fc.assert(
    fc.property(anyMessage, (message) => {
      expect(log(new Error(message)).message).toBe(message);
    }),
    { seed: 29, numRuns: 2000 },
  );
});
