// Runs the recipes for clients, gateways, tRPC and GraphQL, with the real libraries.
import { once } from "node:events";
import { createServer } from "node:http";
import { createAdaptorServer } from "@hono/node-server";
import { QueryClient } from "@tanstack/query-core";
import { createTRPCClient, httpLink } from "@trpc/client";
import { createHTTPServer } from "@trpc/server/adapters/standalone";
import axios from "axios";
import { EventSource } from "eventsource";
import { Hono } from "hono";
import ky from "ky";
import createClient from "openapi-fetch";
import { describe, expect, onTestFinished, test } from "vitest";
import { decodeError, handleError } from "wirefault";
import { fromResponse, sendProblem } from "wirefault/http";
import { fromTrpcError } from "wirefault/trpc";
import { WebSocket, WebSocketServer } from "ws";
import {
  createDatabaseError,
  createReportRecorder,
  getRejection,
  SECRET,
  getThrown,
} from "../src/testing/errors.ts";
import { getClosedPortUrl, listen } from "../src/testing/listen.ts";
import { importRecipe } from "../src/testing/recipes.ts";
import { createSocketPair } from "../src/testing/sockets.ts";
import { Shop } from "./examples/shop/contract.ts";

const createOutOfStockError = () => Shop.OUT_OF_STOCK({ data: { item: "tea", left: 2 }, retryAfterMs: 5 });
const DECODED = { declared: true, code: "OUT_OF_STOCK", data: { item: "tea", left: 2 }, retryAfterMs: 5 };
const startFailingServer = (createError: () => unknown) =>
  listen(createServer((_, response) => sendProblem(response, createError(), createReportRecorder())));

describe.each<[string, (url: string, timeout?: number) => Promise<unknown>]>([
  [
    "axios",
    async (url, timeout = 0) =>
      (await importRecipe("function fromAxios")).fromAxios(
        await getRejection(axios.get(url, { proxy: false, timeout })),
      ),
  ],
  [
    "ky",
    async (url, timeout = 60_000) =>
      (await importRecipe("function fromKy")).fromKy(await getRejection(ky(url, { retry: 0, timeout }))),
  ],
  [
    "openapi-fetch",
    async (baseUrl, timeout = 60_000) => {
      const { getData } = await importRecipe("function getData");
      return (createClient({ baseUrl }) as any).GET("/", { signal: AbortSignal.timeout(timeout) }).then(
        (result: unknown) => getThrown(() => getData(result)),
        (caught: unknown) => decodeError(Shop, caught),
      );
    },
  ],
])("the recipe for %s", (_, requestAndDecode) => {
  test("returns the declared error", async () => {
    expect(await requestAndDecode(await startFailingServer(createOutOfStockError))).toMatchObject({
      ...DECODED,
      httpStatus: 409,
    });
  });

  test("distinguishes a proxy's page, a connection failure and a timeout by status", async () => {
    const proxy = createServer((_request, response) =>
      response.writeHead(502, { "Retry-After": "3" }).end("<h1>Bad Gateway</h1>"),
    );
    expect(await requestAndDecode(await listen(proxy))).toMatchObject({
      status: "unavailable",
      retryAfterMs: 3000,
    });
    expect(await requestAndDecode(await getClosedPortUrl())).toMatchObject({
      code: "UNKNOWN",
      status: "unavailable",
    });
    expect(await requestAndDecode(await listen(createServer()), 20)).toMatchObject({
      status: "deadline_exceeded",
    });
  });
});

test("fromResponse says why it cannot read the response of openapi-fetch or of ky", async () => {
  const baseUrl = await startFailingServer(createOutOfStockError);
  for (const { response } of [
    await (createClient({ baseUrl }) as any).GET("/"),
    await getRejection(ky(baseUrl)),
  ])
    expect((await fromResponse(Shop, response)).message).toMatch(/already read.*fromHttp/);
});

test("TanStack Query retries after a rate limit or a connection failure, and not after a declined card or its own bug", async () => {
  const { queryOptions } = await importRecipe("retryDelay");
  async function countAttempts(error: unknown) {
    let count = 0;
    const queryFn = () => (count++, Promise.reject(error));
    await getRejection(
      new QueryClient({ defaultOptions: { queries: queryOptions } }).fetchQuery({
        queryKey: [],
        queryFn,
        gcTime: 0,
      }),
    );
    return count;
  }
  expect({
    limited: await countAttempts(decodeError(Shop, Shop.RATE_LIMITED({ retryAfterMs: 1 }).toJSON())),
    offline: queryOptions.retry(0, decodeError(Shop, await getRejection(fetch(await getClosedPortUrl())))),
    declined: await countAttempts(decodeError(Shop, { code: "CARD_DECLINED" })),
    bug: await countAttempts(decodeError(Shop, new TypeError("x is not a function"))),
  }).toEqual({ limited: 4, offline: true, declined: 1, bug: 1 });
});

test.each<[string, (socket: WebSocket) => void, boolean]>([
  ["a lost connection", (socket) => socket.terminate(), true],
  ["a restart", (socket) => socket.close(1012), true],
  ["a normal close", (socket) => socket.close(1000), false],
  ["a policy violation", (socket) => socket.close(1008), false],
  ["a ban", (socket) => socket.close(4003), false],
])("whether to reconnect after %s", async (_, close, expected) => {
  const { shouldReconnect } = await importRecipe("shouldReconnect");
  const { client, server } = await createSocketPair();
  close(server);
  const [code, reason] = await once(client, "close");
  expect(shouldReconnect({ code, reason })).toBe(expected);
});

test("server-sent events carry an error to a real EventSource", async () => {
  const [{ streamEvents }, { onFailure }] = [
    await importRecipe("streamSSE(c"),
    await importRecipe("source: EventSource"),
  ];
  const app = new Hono().get("/", (c) =>
    streamEvents(c, () => Promise.reject(createOutOfStockError()), createReportRecorder()),
  );
  const source = new EventSource(
    await listen(createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false })),
  );
  expect(await new Promise((resolve) => onFailure(source, resolve))).toMatchObject(DECODED);
  expect(source.readyState).toBe(source.CLOSED);
});

// The example is a test itself, so importing it adds that test to this file.
await importRecipe("tea is out of stock");

test("the gateway's recipe relays what it picked, and nothing else", async () => {
  const { reserveStock } = await importRecipe("function reserveStock");
  const relayUpstreamError = async (createError: () => unknown) =>
    handleError(await getRejection(reserveStock(await startFailingServer(createError))), {
      ...createReportRecorder(),
      contract: Shop,
    });
  expect(await relayUpstreamError(createOutOfStockError)).toMatchObject(DECODED);
  expect((await relayUpstreamError(Shop.CARD_DECLINED)).code).toBe("INTERNAL");
});

test("the tRPC recipe", async () => {
  const { shopRouter: router } = await importRecipe("shopRouter");
  const url = await listen(
    createHTTPServer({ router, createContext: ({ info }) => ({ signal: info.signal }) }),
  );
  const client: any = createTRPCClient({ links: [httpLink({ url })] });
  expect(await client.buy.mutate({ item: "tea", count: 1 })).toEqual({ bought: 1 });
  expect(fromTrpcError(Shop, await getRejection(client.buy.mutate({ item: "tea", count: 3 }))).data).toEqual(
    DECODED.data,
  );
});

test.each(["GraphQL Yoga", "graphql-ws"])(
  "the recipe for %s keeps declared errors and GraphQL's own, and masks the rest",
  async (transport) => {
    const [{ createSchema }, { useServer }, { createClient: connect }] = [
      await import("graphql-yoga"),
      await import("graphql-ws/use/ws"),
      await import("graphql-ws"),
    ];
    const { createYogaServer, createSocketOptions } = await importRecipe("createYoga(");
    const schema = createSchema({
      typeDefs:
        "type Query { declared: ID, bug: ID, wrong: ID, echo(n: Int): Int } type Subscription { ticks: ID }",
      resolvers: {
        Query: {
          declared: () => Promise.reject(createOutOfStockError()),
          bug: () => Promise.reject(createDatabaseError()),
          wrong: () => ({ SECRET }),
        },
        Subscription: {
          ticks: {
            async *subscribe() {
              yield { ticks: 1 };
              throw createDatabaseError();
            },
          },
        },
      },
    });
    const { reportedErrors, onError } = createReportRecorder();
    const server = createServer(createYogaServer(schema, { contract: Shop, onError }));
    useServer(createSocketOptions(schema, { contract: Shop, onError }), new WebSocketServer({ server }));
    const url = `${await listen(server)}/graphql`;
    const client = connect({ url, webSocketImpl: WebSocket, retryAttempts: 0 });
    onTestFinished(() => client.dispose());

    async function runQuery(query: string) {
      const [request, results] = [{ query, variables: { n: "x" } }, [] as unknown[]];
      const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
      if (transport === "GraphQL Yoga")
        return (await fetch(url, { method: "POST", headers, body: JSON.stringify(request) })).text();
      try {
        for await (const result of client.iterate(request)) results.push(result);
      } catch (errors) {
        results.push(errors);
      }
      return JSON.stringify(results);
    }
    const [{ message, extensions }] = [JSON.parse(await runQuery("{ declared }"))].flat()[0].errors;
    expect(decodeError(Shop, { message, ...extensions })).toMatchObject(DECODED);
    expect(await runQuery("{ missing }")).toContain("Cannot query field");
    expect(await runQuery("query ($n: Int) { echo(n: $n) }")).toContain("invalid value");
    expect(reportedErrors).toEqual([]);
    for (const query of ["{ bug }", "{ wrong }", "subscription { ticks }"]) {
      const responseText = await runQuery(query);
      expect(responseText).toContain('"code":"INTERNAL"');
      expect(responseText).not.toContain(SECRET);
    }
    expect(reportedErrors).toHaveLength(3);
  },
);
