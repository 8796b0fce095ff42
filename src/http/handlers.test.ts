// One suite for Hono, Fastify, Express and node:http alike.
import { once } from "node:events";
import { createWriteStream } from "node:fs";
import { createServer, get, request as httpRequest } from "node:http";
import { connect as connectHttp2, createServer as createHttp2Server } from "node:http2";
import { connect } from "node:net";
import { PassThrough, Transform } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ActionError, HandshakeRejection } from "../index.ts";
import {
  createEdgeCaseValues,
  Chat,
  createDatabaseError,
  createReportRecorder,
  getRejection,
  createRoomFullError,
  SECRET,
  createRecorder,
} from "../testing/errors.ts";
import { type Exchange, FRAMEWORKS, serveRoute } from "../testing/frameworks.ts";
import { listen } from "../testing/listen.ts";
import { abortUpload, createSdkError } from "../testing/requests.ts";
import { sendProblem } from "./index.ts";

const rejectWith = (thrown: unknown) => Promise.reject(thrown);
/** Creates a stream that emits one chunk, and is destroyed without an error after `lifetimeMs`. */
function createExpiringStream(lifetimeMs = 20) {
  const source = new PassThrough();
  source.write("the start");
  setTimeout(() => source.destroy(), lifetimeMs).unref();
  return source;
}

describe.each(FRAMEWORKS)("%s", (framework) => {
  async function fetchRoute(route: (exchange: Exchange) => unknown, init?: RequestInit) {
    const { reportedErrors, onError } = createReportRecorder();
    const response = await fetch(await serveRoute(framework, route, { contract: Chat, onError }), init);
    const text = await response.text();
    expect(text + JSON.stringify([...response.headers])).not.toContain(SECRET);
    return {
      status: response.status,
      headers: response.headers,
      statusText: response.statusText,
      body: text && JSON.parse(text),
      reportedErrors,
    };
  }

  test("a declared error is a problem document, and is not reported", async () => {
    const { status, headers, body, reportedErrors } = await fetchRoute(() =>
      rejectWith(Chat.ROOM_FULL({ data: { room: "ş", limit: 5 }, retryAfterMs: 1 })),
    );
    expect([status, headers.get("retry-after"), reportedErrors]).toEqual([429, "1", []]);
    expect(headers.get("content-type")).toMatch(/^application\/problem\+json/);
    expect(body).toEqual({
      title: "Too Many Requests",
      status,
      detail: "Room ş holds 5 people.",
      code: "ROOM_FULL",
      data: { room: "ş", limit: 5 },
      retryAfterMs: 1,
    });
  });

  test.each([
    ["an unexpected exception", createDatabaseError],
    ["a payment SDK's 401", createSdkError],
    ["an HTTP client's 404", () => Object.assign(new Error(SECRET), { status: 404 })],
    ["a plain error with a status", () => Object.assign(new Error(SECRET), { statusCode: 429 })],
    ["a URIError thrown by the route", () => new URIError(SECRET)],
  ])("%s is a reported 500", async (_, createError) => {
    const thrown = createError();
    const { status, body, reportedErrors } = await fetchRoute(() => rejectWith(thrown));
    expect([status, body.code, reportedErrors.map((error) => error.source())]).toEqual([
      500,
      "INTERNAL",
      [thrown],
    ]);
  });

  test.each([
    [400, "INVALID_PAYLOAD", 0],
    [401, "UNAUTHENTICATED", 0],
    [403, "REQUEST_REFUSED", 0],
    [405, "REQUEST_REFUSED", 0],
    [413, "INVALID_PAYLOAD", 0],
    [415, "INVALID_PAYLOAD", 0],
    [422, "INVALID_PAYLOAD", 0],
    [429, "REQUEST_REFUSED", 0],
    [500, "INTERNAL", 1],
    [502, "INTERRUPTED", 1],
    [503, "INTERRUPTED", 1],
    [504, "DEADLINE_EXCEEDED", 1],
  ])(
    "the framework's own %d keeps its status and its headers, as %s",
    async (thrownStatus, code, reportCount) => {
      const retainedHeaders = { "www-authenticate": 'Basic realm="a"', "retry-after": "7", allow: "GET" };
      const { status, headers, body, reportedErrors } = await fetchRoute(({ createFrameworkError }) =>
        rejectWith(createFrameworkError(thrownStatus, SECRET, { ...retainedHeaders, "x-secret": SECRET })),
      );
      expect([status, body.status, body.code, reportedErrors.length]).toEqual([
        thrownStatus,
        thrownStatus,
        code,
        reportCount,
      ]);
      expect(Object.fromEntries(headers)).toMatchObject(retainedHeaders);
    },
  );

  test.each([undefined, "private, no-cache", "public, max-age=99"])(
    "an error is not stored, after Cache-Control: %s",
    async (cacheControl) => {
      const { headers } = await fetchRoute(
        ({ setHeader }) => (
          cacheControl && setHeader("cache-control", cacheControl),
          rejectWith(createRoomFullError())
        ),
      );
      expect(headers.get("cache-control")).toBe("no-store");
    },
  );

  test("an error that sets its own Cache-Control keeps it", async () => {
    const rejection = HandshakeRejection.rejected(403, "NO", "No.", {
      headers: { "Cache-Control": "max-age=5" },
    });
    expect((await fetchRoute(() => rejectWith(rejection))).headers.get("cache-control")).toBe("max-age=5");
  });

  test.each([
    [426, "upgrade", "websocket"],
    [416, "content-range", "bytes */9"],
  ])("a %d keeps its %s header, and another status does not", async (status, name, value) => {
    const fetchHeader = async (thrownStatus: number) =>
      (
        await fetchRoute(({ createFrameworkError }) =>
          rejectWith(createFrameworkError(thrownStatus, SECRET, { [name]: value })),
        )
      ).headers.get(name);
    expect({ own: await fetchHeader(status), other: await fetchHeader(403) }).toEqual({
      own: value,
      other: null,
    });
  });

  async function getReportedCodes(
    route: (exchange: Exchange) => unknown,
    sendRequest: (url: string) => unknown,
  ) {
    const { reportedErrors, waitUntilHandled, ...options } = createRecorder();
    await sendRequest(await serveRoute(framework, route, options));
    await waitUntilHandled();
    return reportedErrors.map((error) => error.code);
  }

  /** Starts an upload of which 2 MB are sent at once, and which never ends. */
  function startUpload(url: string) {
    const clientRequest = httpRequest(url, {
      method: "POST",
      headers: { "content-type": "application/octet-stream" },
    });
    clientRequest.on("error", () => {}).on("response", (response) => response.on("error", () => {}));
    clientRequest.write(Buffer.alloc(2 ** 21));
    return clientRequest;
  }

  test("a transform that throws in mid-upload is reported", async () => {
    const createFailingTransform = () =>
      new Transform({ transform: (_chunk, _encoding, done) => done(createDatabaseError()) });
    expect(
      await getReportedCodes(
        ({ request, response }) => pipeline(request, createFailingTransform(), response),
        startUpload,
      ),
    ).toEqual(["INTERNAL"]);
  });

  test("a disk error is reported, although the client disconnects during cleanup", async () => {
    let clientRequest: ReturnType<typeof startUpload>;
    const route = ({ request, response }: Exchange) =>
      pipeline(request, createWriteStream("/no/such/directory/file")).finally(() => {
        clientRequest.destroy();
        return (
          response.destroyed ||
          Promise.race([once(response, "close"), once(clientRequest, "close").catch(() => {})])
        );
      });
    expect(await getReportedCodes(route, (url) => void (clientRequest = startUpload(url)))).toEqual([
      "INTERNAL",
    ]);
  });

  test.each<[string, (socket: any) => void]>([
    ["its socket timeout", (socket) => socket.setTimeout(20)],
    ["closeAllConnections()", (socket) => socket.server.closeAllConnections()],
  ])("a request that the server aborts by %s is reported", async (_, close) => {
    function waitForClose({ request, response }: Exchange) {
      const closed = new AbortController();
      response.on("close", () => closed.abort());
      close(request.socket);
      return sleep(60_000, 0, { signal: closed.signal });
    }
    const readBody = ({ request }: Exchange) => {
      const body = request.toArray();
      close(request.socket);
      return body;
    };
    expect({
      waiting: await getReportedCodes(waitForClose, (url) => getRejection(fetch(url))),
      reading: await getReportedCodes(readBody, startUpload),
    }).toEqual({ waiting: ["INTERRUPTED"], reading: ["INTERNAL"] });
  });

  test("HEAD receives the status and no body", async () => {
    const { status, body } = await fetchRoute(() => rejectWith(createRoomFullError()), { method: "HEAD" });
    expect([status, body]).toEqual([429, ""]);
  });

  test("existing headers are retained, except those that describe the unsent body", async () => {
    const retainedHeaders = {
      "access-control-allow-origin": "*",
      "x-ratelimit-limit": "5",
      vary: "Origin",
      "content-security-policy": "default-src 'none'",
      "www-authenticate": "Basic",
    };
    const removedHeaders = {
      "content-encoding": "gzip",
      "content-range": "bytes 0-4/9",
      "content-disposition": "attachment",
      etag: '"1"',
      "last-modified": "x",
      "cdn-cache-control": "max-age=99",
      expires: "x",
    };
    const { status, headers, body } = await fetchRoute(({ setHeader }) => {
      for (const [name, value] of Object.entries({
        ...retainedHeaders,
        ...removedHeaders,
        "cache-control": "public, max-age=99",
        "content-length": "5",
        "content-type": "image/png",
      }))
        setHeader(name, value);
      return rejectWith(ActionError.rejected("UNAUTHENTICATED", "Sign in."));
    });
    expect([status, body.detail, Object.keys(removedHeaders).filter((name) => headers.has(name))]).toEqual([
      401,
      "Sign in.",
      [],
    ]);
    expect(Object.fromEntries(headers)).toMatchObject(retainedHeaders);
  });

  test("no-store and existing cookies are retained with an error's own cookies", async () => {
    const { headers, statusText } = await fetchRoute(({ setHeader, response }) => {
      setHeader("set-cookie", "a=1");
      setHeader("cache-control", "no-store");
      return rejectWith(
        HandshakeRejection.rejected(403, "NO", "No.", { headers: { "Set-Cookie": ["b=2", "c=3"] } }),
      ).finally(() => (response.statusCode = 201));
    });
    expect([headers.getSetCookie(), headers.get("cache-control"), statusText]).toEqual([
      ["a=1", "b=2", "c=3"],
      "no-store",
      "Forbidden",
    ]);
  });

  test.each([
    ["an unexpected exception", createDatabaseError],
    ["a declared error", createRoomFullError],
  ])("after the headers are sent, %s aborts the response and is reported once", async (_, createError) => {
    const { reportedErrors, onError } = createReportRecorder();
    const url = await serveRoute(
      framework,
      ({ response }) => (response.write("the start"), sleep(20).then(() => rejectWith(createError()))),
      { onError },
    );
    const response = await fetch(url);
    await expect(response.text()).rejects.toThrow("terminated");
    expect(reportedErrors).toHaveLength(1);
  });

  test("a client disconnect mid-upload is CANCELED, and is not reported", async () => {
    const { reportedErrors, waitUntilHandled, ...options } = createRecorder();
    let bodyPromise: Promise<unknown> | undefined;
    const url = await serveRoute(framework, ({ request }) => (bodyPromise = request.toArray()), options);
    const clientRequest = httpRequest(url, {
      method: "POST",
      headers: { "content-type": "application/octet-stream" },
    }).on("error", () => {});
    clientRequest.write("the start");
    await vi.waitFor(() => expect(bodyPromise).toBeDefined());
    clientRequest.destroy();
    expect(await getRejection(bodyPromise!)).toMatchObject({ code: "ECONNRESET" });
    await waitUntilHandled();
    expect(reportedErrors).toEqual([]);
  });

  test("an upstream's reset is reported, although the request was reset with the same code and message", async () => {
    const { reportedErrors, onError, mapError, waitUntilHandled } = createRecorder();
    const upstream = await listen(createServer((_, response) => response.write("the start")));
    const route = async ({ request }: Exchange) => {
      await request.toArray().catch(() => {});
      const [response] = await once(get(upstream), "response");
      response.socket.destroy();
      return response.toArray();
    };
    const url = await serveRoute(framework, route, { onError, mapError });
    await abortUpload(`${url}/upstream`, "application/octet-stream");
    await waitUntilHandled();
    expect(reportedErrors.map((error) => error.source())).toMatchObject([
      { code: "ECONNRESET", message: "aborted" },
    ]);
  });

  test("an upstream that fails while it is piped to the client is reported", async () => {
    const upstream = await listen(
      createServer((_, response) =>
        response.write("the start", () => setTimeout(() => response.destroy(), 20)),
      ),
    );
    const { reportedErrors, onError } = createReportRecorder();
    const url = await serveRoute(
      framework,
      async ({ response }) => pipeline((await once(get(upstream), "response"))[0], response),
      { onError },
    );
    await expect((await fetch(url)).text()).rejects.toThrow("terminated");
    await vi.waitFor(() => expect(reportedErrors.map((error) => error.code)).toEqual(["INTERNAL"]));
  });

  test("a source that is destroyed while it is piped to the client is reported", async () => {
    const { reportedErrors, onError } = createReportRecorder();
    const url = await serveRoute(framework, ({ response }) => pipeline(createExpiringStream(), response), {
      onError,
    });
    await expect((await fetch(url)).text()).rejects.toThrow("terminated");
    await vi.waitFor(() => expect(reportedErrors.map((error) => error.code)).toEqual(["INTERNAL"]));
  });

  test("a client disconnect during a download is not reported", async () => {
    const { reportedErrors, waitUntilHandled, ...options } = createRecorder();
    let pipelinePromise!: Promise<unknown>;
    const url = await serveRoute(
      framework,
      ({ response }) => (pipelinePromise = pipeline(createExpiringStream(60_000), response)),
      options,
    );
    await (await fetch(url)).body!.cancel();
    await getRejection(pipelinePromise);
    await waitUntilHandled();
    expect(reportedErrors).toEqual([]);
  });
});

describe("sendProblem", () => {
  test("handles a value that throws on property access, and resets the reason phrase", async () => {
    const values = [undefined, ...createEdgeCaseValues()];
    const { reportedErrors, onError } = createReportRecorder();
    const url = await listen(
      createServer((_, response) =>
        sendProblem(Object.assign(response, { statusMessage: SECRET }), values.pop(), { onError }),
      ),
    );
    const count = values.length;
    for (let i = 0; i < count; i++) expect((await fetch(url)).statusText).toBe("Internal Server Error");
    expect(reportedErrors).toHaveLength(count);
  });

  test("sends no body for HEAD on a server that rejects one, and reports a response whose hook throws", async () => {
    const { reportedErrors, onError } = createReportRecorder();
    const server = createServer({ rejectNonStandardBodyWrites: true }, ({ url }, response) => {
      if (url === "/hook") response.writeHead = () => JSON.parse("{");
      sendProblem(response, createRoomFullError(), { onError });
    });
    const url = await listen(server);
    expect((await fetch(url, { method: "HEAD" })).status).toBe(429);
    await expect(fetch(`${url}/hook`)).rejects.toThrow("fetch failed");
    expect(reportedErrors.map((error) => [error.code, error.source()])).toEqual([
      ["OUTPUT_FAILED", expect.any(SyntaxError)],
    ]);
  });

  test("over HTTP/2, the server's own abort is INTERRUPTED while the client is connected, and Node emits no warning", async () => {
    using warnings = vi.spyOn(process, "emitWarning");
    const { reportedErrors, onError } = createReportRecorder();
    const session = connectHttp2(
      await listen(
        createHttp2Server((_, response) => sendProblem(response, AbortSignal.abort().reason, { onError })),
      ),
    );
    onTestFinished(() => session.destroy());
    expect([
      JSON.parse(String(await session.request().toArray())).code,
      reportedErrors.length,
      warnings.mock.calls,
    ]).toEqual(["INTERRUPTED", 1, []]);
  });

  test("a client disconnect while the request is piped to the response is not reported", async () => {
    const { reportedErrors, onError } = createReportRecorder();
    let isHandled = false;
    const server = createServer((request, response) => {
      pipeline(request, new PassThrough(), response).catch(
        (thrown) => (sendProblem(response, thrown, { onError }), (isHandled = true)),
      );
    });
    const clientRequest = httpRequest(await listen(server), { method: "POST" }).on("error", () => {});
    clientRequest.write("the start");
    (await once(clientRequest, "response"))[0].on("error", () => {});
    clientRequest.destroy();
    await vi.waitFor(() => expect([isHandled, reportedErrors]).toEqual([true, []]));
  });

  test("leaves a finished response intact, and reports the subsequent error", async () => {
    const { reportedErrors, onError } = createReportRecorder();
    const url = await listen(
      createServer((_, response) =>
        sendProblem(response.end("x".repeat(9e6)), createRoomFullError(), { onError }),
      ),
    );
    expect([(await (await fetch(url)).text()).length, reportedErrors.length]).toEqual([9e6, 1]);
  });

  test("omits a framework error's invalid header", async () => {
    const headers = { "Retry-After": "soon", Allow: "GET\r\nX: y", "WWW-Authenticate": ["A", "B"] };
    const frameworkError = Object.assign(new Error(), {
      status: 401,
      statusCode: 401,
      expose: true,
      headers,
    });
    const response = await fetch(
      await listen(
        createServer((_, serverResponse) =>
          sendProblem(serverResponse, frameworkError, createReportRecorder()),
        ),
      ),
    );
    expect(Object.keys(headers).map((name) => response.headers.get(name))).toEqual([null, null, "A, B"]);
  });

  const failAfterHeaders = (_: unknown, response: any) =>
    response.write("the start", () =>
      setTimeout(sendProblem, 20, response, createDatabaseError(), createReportRecorder()),
    );

  test("an HTTP/2 client receives an aborted response as an error, and its session stays open", async () => {
    const session = connectHttp2(await listen(createHttp2Server(failAfterHeaders)));
    onTestFinished(() => session.destroy());
    for (let i = 0; i < 2; i++)
      await expect(session.request().toArray()).rejects.toThrow("NGHTTP2_INTERNAL_ERROR");
  });

  test("over HTTP/2, a source error is reported, and a client cancellation is not", async () => {
    const { reportedErrors, onError } = createReportRecorder();
    let handledCount = 0;
    const server = createHttp2Server(({ url }, response) => {
      pipeline(createExpiringStream(url === "/fails" ? 20 : 60_000), new PassThrough(), response).catch(
        (thrown) => (sendProblem(response, thrown, { onError }), handledCount++),
      );
    });
    const session = connectHttp2(await listen(server));
    onTestFinished(() => session.destroy());
    for (const code of [8, 2]) {
      const stream = session.request().on("error", () => {});
      await once(stream, "data");
      stream.close(code);
    }
    await vi.waitFor(() => expect([handledCount, reportedErrors]).toEqual([2, []]));
    await getRejection(session.request({ ":path": "/fails" }).toArray());
    await vi.waitFor(() => expect(reportedErrors).toHaveLength(1));
  });

  test.each<[string, (stream: any) => void]>([
    ["the stream", (stream) => stream.close()],
    ["the session", (stream) => stream.session.destroy()],
  ])("over HTTP/2, an abort is reported if the server closed %s", async (_, close) => {
    const { reportedErrors, waitUntilHandled, ...options } = createRecorder();
    const server = createHttp2Server((_request, response) => {
      response.on("close", () => sendProblem(response, AbortSignal.abort().reason, options));
      close(response.stream);
    });
    const session = connectHttp2(await listen(server)).on("error", () => {});
    onTestFinished(() => session.destroy());
    session.request().on("error", () => {});
    await waitUntilHandled();
    expect(reportedErrors.map((error) => error.code)).toEqual(["INTERRUPTED"]);
  });

  test("an HTTP/1.0 client, such as a proxy, receives an aborted response as a connection reset", async () => {
    const socket = connect(Number(new URL(await listen(createServer(failAfterHeaders))).port), "127.0.0.1");
    socket.write("GET / HTTP/1.0\r\n\r\n");
    await expect(socket.toArray()).rejects.toThrow("ECONNRESET");
  });
});

test("an aborted signal does not imply a client disconnect, if the socket shows that the server closed it", async () => {
  const { reportedErrors, waitUntilHandled, ...options } = createRecorder();
  const signal = AbortSignal.abort();
  const url = await serveRoute(
    "node:http",
    ({ request }) => (request.socket.destroy(), signal.throwIfAborted()),
    { ...options, signal },
  );
  await getRejection(fetch(url));
  await waitUntilHandled();
  expect(reportedErrors.map(({ code }) => code)).toEqual(["INTERRUPTED"]);
});
