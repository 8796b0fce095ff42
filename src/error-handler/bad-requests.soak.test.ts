// Seeded bad tokens and bad bodies are each a 4xx, and are not reported unless the cause is ambiguous.
import { createServer } from "node:http";
import fastifyJwt from "@fastify/jwt";
import { createAdaptorServer } from "@hono/node-server";
import express from "express";
import fastify from "fastify";
import { Hono } from "hono";
import { jwt, sign } from "hono/jwt";
import { expect, test } from "vitest";
import * as z from "zod";
import { expressErrorHandler, installOnFastify, installOnHono } from "../http/index.ts";
import { type AnswerOptions, parseValue } from "../index.ts";
import { createReportRecorder } from "../testing/errors.ts";
import { runConcurrently, listen } from "../testing/listen.ts";
import { pickRandom, createRandom, generateTextOfLength } from "../testing/samples.ts";

const KEY = "a key";
const Order = z.object({ item: z.string(), count: z.int().min(1) });

function parseOrder(body: unknown) {
  const parsed = parseValue(Order, body);
  if (!parsed.ok) throw parsed.error;
  return parsed.value;
}

const SERVERS: Record<string, (options: AnswerOptions) => Promise<string>> = {
  Hono(options) {
    const app = new Hono();
    installOnHono(app, options);
    app.post("/token", jwt({ secret: KEY, alg: "HS256" }), (c) => c.text("in"));
    app.post("/body", async (c) => c.json(parseOrder(await c.req.json())));
    return listen(createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }));
  },
  async Fastify(options) {
    const app = fastify();
    installOnFastify(app, options);
    await app.register(fastifyJwt, { secret: KEY, verify: { algorithms: ["HS256"] } });
    await app
      .post("/token", (request) => request.jwtVerify())
      .post("/body", ({ body }) => parseOrder(body))
      .ready();
    return listen(app.server);
  },
  Express(options) {
    const app = express().post(
      "/body",
      express.json(),
      ({ body }, response) => void response.json(parseOrder(body)),
    );
    return listen(createServer(app.use(expressErrorHandler(options))));
  },
};

type Random = ReturnType<typeof createRandom>;
const encodeSegment = (value: unknown) => Buffer.from(JSON.stringify(value)).toString("base64url");

async function generateBadToken(random: Random): Promise<string> {
  const valid = await sign({ sub: random(1000) }, KEY);
  const [header, payload, signature] = valid.split(".");
  const index = random(valid.length - 2);
  const invalidSegment = pickRandom(random, [
    null,
    1,
    "a",
    [],
    {},
    { alg: "none" },
    { alg: 1 },
    { alg: "HS256", crit: 1 },
    { alg: "HS256", typ: 1 },
    { exp: "soon" },
  ]);
  return pickRandom(random, [
    () => valid.slice(0, index),
    () => valid.slice(0, index) + pickRandom(random, ["!", ".", "%", "==", "AA"]) + valid.slice(index + 1),
    () => sign({}, "another key"),
    () => sign({}, KEY, "HS512"),
    () => sign({ exp: 1 + random(1000) }, KEY),
    () => sign({ nbf: 4e9 }, KEY),
    () => `${encodeSegment(invalidSegment)}.${payload}.${signature}`,
    () => `${header}.${encodeSegment(invalidSegment)}.${signature}`,
    () => `${header}.${payload}.`,
  ])();
}

function generateBadBody(random: Random): RequestInit {
  const valid = JSON.stringify({ item: generateTextOfLength(random, "mixed", 5), count: 2 });
  const headers = { "content-type": "application/json" };
  return pickRandom(random, [
    { headers, body: valid.slice(0, random(valid.length)) },
    { headers, body: valid + pickRandom(random, ["}", ",", "\0"]) },
    { headers, body: valid.replace(":2}", pickRandom(random, [":0}", ':"2"}', ":null}", ":1e999}"])) },
    { headers, body: Buffer.from(Array.from({ length: 9 }, () => random(256))) },
    { headers, body: "[".repeat(20_000) },
    { headers: { "content-type": pickRandom(random, ["text/plain", "image/png", ";"]) }, body: "a" },
    {
      headers: { ...headers, "content-encoding": pickRandom(random, ["gzip", "br", "deflate", "odd"]) },
      body: "not compressed",
    },
  ]);
}

test.each([
  ["Hono", "token"],
  ["Fastify", "token"],
  ["Hono", "body"],
  ["Fastify", "body"],
  ["Express", "body"],
])("%s: 1,000 requests with a bad %s", async (server, kind) => {
  const random = createRandom(3);
  const { reportedErrors, onError } = createReportRecorder();
  const url = await SERVERS[server]!({ onError });
  const requests: RequestInit[] = [];
  while (requests.length < 1000)
    requests.push(
      kind === "body"
        ? generateBadBody(random)
        : { headers: { authorization: `Bearer ${await generateBadToken(random)}` } },
    );
  const statusClasses = new Set<string>();
  await runConcurrently(1000, 10, async (i) => {
    const response = await fetch(`${url}/${kind}`, { method: "POST", ...requests[i] });
    statusClasses.add(`${String(response.status)[0]}xx`);
    await response.text();
  });
  // Hono throws a `TypeError` for a `null` payload and wraps it, which is indistinguishable from a server bug.
  const ambiguous = requests.filter(
    ({ headers }: any) => server === "Hono" && headers.authorization?.includes(`.${encodeSegment(null)}.`),
  );
  expect(reportedErrors.map((error) => String((error.source() as Error).cause ?? error.source()))).toEqual(
    ambiguous.map(() => expect.stringMatching(/^TypeError/)),
  );
  expect([...statusClasses]).toEqual(["4xx"]);
});
