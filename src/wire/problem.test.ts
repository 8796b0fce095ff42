import { once } from "node:events";
import { createServer } from "node:http";
import { inspect } from "node:util";
import { describe, expect, test, vi } from "vitest";
import { WebSocket } from "ws";
import { type HttpOptions, toResponse } from "../http/index.ts";
import { Chat, createDatabaseError, createReportRecorder, SECRET } from "../testing/errors.ts";
import { FRAMEWORKS, serveRoute } from "../testing/frameworks.ts";
import { listen } from "../testing/listen.ts";
import { rejectUpgrade } from "../websocket/index.ts";

const formatEnvelope = ({ code, detail }: any) => ({ error: { code: code.toLowerCase(), message: detail } });

describe.each([...FRAMEWORKS, "toResponse", "rejectUpgrade"] as const)("format on %s", (adapter) => {
  async function getResponse(thrown: unknown, options: HttpOptions): Promise<Response> {
    if (adapter === "toResponse") return toResponse(thrown, options);
    if (adapter !== "rejectUpgrade")
      return fetch(await serveRoute(adapter, () => Promise.reject(thrown), options));
    const server = createServer().on("upgrade", (_, socket) => rejectUpgrade(socket, thrown, options));
    const [, response] = await once(new WebSocket(await listen(server)), "unexpected-response");
    return new Response(Buffer.concat(await response.toArray()), {
      status: response.statusCode,
      headers: response.headers,
    });
  }

  test("replaces the body, and keeps the status and the headers", async () => {
    const error = Chat.ROOM_FULL({ data: { room: "şölen", limit: 2 }, retryAfterMs: 1500 });
    const response = await getResponse(error, { ...createReportRecorder(), format: formatEnvelope });
    expect(await response.json()).toEqual({
      error: { code: "room_full", message: "Room şölen holds 2 people." },
    });
    expect({ status: response.status, ...Object.fromEntries(response.headers) }).toMatchObject({
      status: 429,
      "content-type": expect.stringMatching(/^application\/json/),
      "retry-after": "2",
      "cache-control": "no-store",
    });
  });

  test("receives only the masked document", async () => {
    const format = vi.fn<(...args: any[]) => unknown>((...args) => args);
    await getResponse(createDatabaseError(), { ...createReportRecorder(), format });
    await getResponse(Chat.BANNED({ cause: createDatabaseError() }), { ...createReportRecorder(), format });
    expect(format.mock.calls.map((args) => [args[0].code, ...args.slice(1)])).toEqual([
      ["INTERNAL", undefined],
      ["BANNED", undefined],
    ]);
    expect(inspect(format.mock.calls, { depth: null, showHidden: true })).not.toContain(SECRET);
  });

  test.each<[string, (problem: any) => unknown]>([
    [
      "throws",
      () => {
        throw createDatabaseError();
      },
    ],
    ["mutates the document and then throws", (problem) => ((problem.detail = SECRET), JSON.parse(SECRET))],
    ["returns undefined", () => undefined],
    ["returns a BigInt", () => ({ id: 1n })],
    ["returns a cycle", (problem) => (problem.self = problem)],
    ["returns a Response", () => new Response(SECRET)],
    ["returns an Error", createDatabaseError],
    ["is asynchronous", () => Promise.reject(createDatabaseError())],
  ])("that %s is reported, and the problem document is sent", async (_, format) => {
    const { reportedErrors, onError } = createReportRecorder();
    const response = await getResponse(Chat.BANNED(), { onError, format, requestId: "r-1" });
    expect(response.headers.get("content-type")).toMatch(/^application\/problem\+json/);
    expect(await response.json()).toMatchObject({ status: 403, code: "BANNED", detail: "You are banned." });
    expect(reportedErrors).toMatchObject([{ code: "INTERNAL", requestId: "r-1" }]);
  });
});
