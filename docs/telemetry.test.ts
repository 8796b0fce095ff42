// Runs the manual's OpenTelemetry recipe with the real SDK.
import { createClient, type Interceptor } from "@connectrpc/connect";
import { connectNodeAdapter, createConnectTransport } from "@connectrpc/connect-node";
import { createServer } from "node:http";
import { context, metrics, SpanStatusCode, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import {
  AggregationTemporality,
  InMemoryMetricExporter,
  MeterProvider,
  PeriodicExportingMetricReader,
} from "@opentelemetry/sdk-metrics";
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import fastify from "fastify";
import { Hono } from "hono";
import { afterAll, expect, test, vi } from "vitest";
import { CodecError } from "wirefault";
import { errorInterceptor, withErrorBoundary } from "wirefault/connect";
import { installOnFastify, installOnHono } from "wirefault/http";
import { createReportRecorder } from "../src/testing/errors.ts";
import { listen } from "../src/testing/listen.ts";
import { importRecipe } from "../src/testing/recipes.ts";
import { createPostInit } from "../src/testing/requests.ts";
import { ChatService } from "./examples/rpc/chat_pb.ts";

const spans = new InMemorySpanExporter();
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
trace.setGlobalTracerProvider(
  new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter: spans })] }),
);
const counts = new InMemoryMetricExporter(AggregationTemporality.DELTA);
const reader = new PeriodicExportingMetricReader({ exporter: counts });
metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
afterAll(() => reader.shutdown());

const tracer = trace.getTracer("test");
const runInSpan = <T>(task: () => Promise<T>) =>
  tracer.startActiveSpan("request", (span) => task().finally(() => span.end()));
const crash = () => Promise.reject(new RangeError("A bug."));

/** Each sends one invalid request, and then one that crashes its handler. */
const SERVERS: Record<string, (options: any) => Promise<void>> = {
  async Hono(options) {
    const app = new Hono();
    installOnHono(app, options);
    app.use((_, next) => runInSpan(next)).post("/", (c) => c.req.json().then(crash));
    for (const body of ["{", "{}"]) await app.request("/", createPostInit(body));
  },
  async Fastify(options) {
    const app = fastify();
    installOnFastify(app, options);
    app.addHook("onRequest", (_, reply, done) =>
      tracer.startActiveSpan("request", (span) => (reply.raw.on("close", () => span.end()), done())),
    );
    await app.post("/", crash).ready();
    const url = await listen(app.server);
    for (const body of ["{", "{}"]) await fetch(url, createPostInit(body));
  },
  async Connect(options) {
    const tracing: Interceptor = (next) => (request) => runInSpan(() => next(request));
    const routes = (router: any) =>
      router.rpc(ChatService.method.join, ({ room }: any) =>
        room ? crash() : Promise.reject(CodecError.decode(undefined)),
      );
    const handler = connectNodeAdapter(
      withErrorBoundary({ routes, interceptors: [tracing, errorInterceptor(options)] }, options),
    );
    const client = createClient(
      ChatService,
      createConnectTransport({ baseUrl: await listen(createServer(handler)), httpVersion: "1.1" }),
    );
    for (const room of ["", "lobby"]) await client.join({ room }).catch(() => {});
  },
};

test.each(Object.keys(SERVERS))(
  "on %s, failures are counted by code, and the active span is marked",
  async (name) => {
    const { onFailure } = await importRecipe("getActiveSpan");
    const { reportedErrors, onError } = createReportRecorder();
    spans.reset();
    counts.reset();
    await SERVERS[name]!({ onError, onFailure });

    await vi.waitFor(() => expect(spans.getFinishedSpans()).toHaveLength(2));
    expect(
      spans
        .getFinishedSpans()
        .map(({ attributes, status, events }) => [
          attributes["error.type"],
          status.code,
          events[0]?.attributes?.["exception.type"],
        ]),
    ).toEqual([
      ["INVALID_PAYLOAD", SpanStatusCode.UNSET, undefined],
      ["INTERNAL", SpanStatusCode.ERROR, "RangeError"],
    ]);
    await reader.forceFlush();
    const points = counts.getMetrics().at(-1)!.scopeMetrics[0]!.metrics[0]!.dataPoints;
    expect(
      Object.fromEntries(points.map(({ attributes, value }) => [attributes["error.type"], value])),
    ).toEqual({ INVALID_PAYLOAD: 1, INTERNAL: 1 });
    expect(reportedErrors).toHaveLength(1);
  },
);
