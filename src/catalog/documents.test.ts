// OpenAPI documents of real servers, checked against the responses that those servers send.
import swagger from "@fastify/swagger";
import { createAdaptorServer } from "@hono/node-server";
import { createRoute, OpenAPIHono } from "@hono/zod-openapi";
import { Validator } from "@seriousme/openapi-schema-validator";
import addFormats from "ajv-formats";
import { Ajv2020 } from "ajv/dist/2020.js";
import * as fc from "fast-check";
import fastify from "fastify";
import {
  jsonSchemaTransform,
  jsonSchemaTransformObject,
  serializerCompiler,
  validatorCompiler,
} from "fastify-type-provider-zod";
import createError from "http-errors";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { declareErrors, installOnFastify, installOnHono } from "../http/index.ts";
import { defineErrors, GuardRejection, invalidPayload, violation } from "../index.ts";
import { anyData, LIBRARIES, SCHEMA_BUILDERS } from "../testing/data-schemas.ts";
import { listen } from "../testing/listen.ts";
import { addErrorResponses } from "../zod-openapi/index.ts";
import { toOpenApiResponses, transformFastifyRoute } from "./index.ts";

type Version = "3.0" | "3.1";
const VERSIONS: Version[] = ["3.0", "3.1"];
const info = { title: "Shop", version: "1" };
const OK = {
  200: {
    description: "Done.",
    content: { "application/json": { schema: z.object({ id: z.string(), total: z.number() }) } },
  },
};

/** Each generator serves `GET /<index>` for each declaration, whose handler is `fail`. */
const GENERATORS: Record<
  string,
  (declarations: any[], options: any, fail: () => never, version: Version) => Promise<[string, any]>
> = {
  async "@fastify/swagger"(declarations, options, fail, version) {
    const app = fastify();
    installOnFastify(app, options);
    await app.register(swagger, {
      openapi: { openapi: `${version}.0`, info },
      transform: transformFastifyRoute,
    });
    const schema = {
      response: { 200: z.toJSONSchema(OK[200].content["application/json"].schema, { target: "draft-07" }) },
    };
    declarations.forEach((onRequest, i) => app.get(`/${i}`, { onRequest, schema }, fail));
    await app.ready();
    return [await listen(app.server), app.swagger()];
  },
  async "@hono/zod-openapi"(declarations, options, fail, version) {
    const app = new OpenAPIHono();
    installOnHono(app, options);
    declarations.forEach((declaration, i) =>
      app.openapi(
        createRoute(addErrorResponses(declaration, { method: "get", path: `/${i}`, responses: OK })) as any,
        fail,
      ),
    );
    const config = { openapi: `${version}.0`, info };
    return [
      await listen(createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false })),
      version === "3.0" ? app.getOpenAPIDocument(config) : app.getOpenAPI31Document(config),
    ];
  },
  async toOpenApiResponses(declarations, options, fail, version) {
    const [url] = await GENERATORS["@hono/zod-openapi"]!(declarations, options, fail, version);
    const paths = declarations.map((declaration, i) => [
      `/${i}`,
      { get: { responses: toOpenApiResponses(declaration, { version }) } },
    ]);
    return [url, { openapi: `${version}.0`, info, paths: Object.fromEntries(paths) }];
  },
};

const cloneJson = (value: unknown) => JSON.parse(JSON.stringify(value));

async function expectValidDocument(document: any) {
  expect(await validator.validate(cloneJson(document))).toEqual({ valid: true });
}
const validator = new Validator();

/** Returns a function that is true if the document has the status and the media type, and accepts the body. */
function createResponseValidator(document: any) {
  const ajv = new Ajv2020({ strict: false, validateSchema: false });
  addFormats.default(ajv);
  // Ajv rejects `nullable` without `type`, which has no effect in OpenAPI 3.0.3.
  ajv.addSchema(
    JSON.parse(JSON.stringify(document), (_, node) =>
      node?.nullable === true && !node.type ? { ...node, nullable: undefined } : node,
    ),
    "document",
  );
  return (path: string, status: number, mediaType: string, body: unknown) => {
    const { responses } = document.paths[path].get;
    const key = [status, `${String(status)[0]}XX`, "default"].find((name) => name in responses)!;
    const media = responses[key].content[mediaType];
    const pointer = ["paths", path, "get", "responses", key, "content", mediaType, "schema"].map((part) =>
      encodeURIComponent(String(part).replaceAll("/", "~1")),
    );
    return !!media && (!media.schema || ajv.getSchema(`document#/${pointer.join("/")}`)!(body));
  };
}

const format = ({ code, detail, data }: any) => ({ error: { code, message: detail, data: data ?? null } });
const bodySchema = z.object({
  error: z.object({
    code: z.string(),
    message: z.string(),
    data: z.record(z.string(), z.unknown()).nullable(),
  }),
});
const BODIES = {
  "a problem document": {},
  "format alone": { format },
  "format and bodySchema": { format, bodySchema },
};

const anyEntry = fc.record({
  statuses: fc.constantFrom(
    {},
    { status: "not_found" },
    { status: "unavailable" },
    { httpStatus: 401 },
    { httpStatus: 422 },
    { httpStatus: 419 },
    { httpStatus: 500 },
  ),
  common: fc.constantFrom(false, false, true),
  library: fc.constantFrom(...LIBRARIES),
  data: fc.option(anyData, { freq: 3 }),
  isListed: fc.boolean(),
});

describe.each(Object.keys(GENERATORS))("%s", (generator) => {
  test.each(VERSIONS.flatMap((version) => Object.keys(BODIES).map((body) => [version, body] as const)))(
    "every response is in its route's entry, in OpenAPI %s with %s",
    async (version, body) => {
      const codes = new Set<string>();
      const property = fc.asyncProperty(
        fc.array(anyEntry, { minLength: 2, maxLength: 4 }),
        fc.constantFrom(400, 409, 422),
        async (plans, httpStatus) => {
          const entries = plans.map(({ statuses, common, library, data }, i) => [
            `E${i}`,
            { message: "x", ...statuses, common, ...(data && { data: SCHEMA_BUILDERS[library](data[0]) }) },
          ]);
          let contract: any;
          try {
            contract = (defineErrors as any)({
              ...Object.fromEntries(entries),
              INVALID_PAYLOAD: { message: "x", httpStatus },
            });
          } catch (thrown) {
            fc.pre(!String(thrown).includes("to stay within 1024 bytes"));
            throw thrown;
          }
          const options = {
            contract,
            onError() {},
            requestId: "r-1",
            ...BODIES[body as keyof typeof BODIES],
          };
          const declarations = [true, false].map((isListed) =>
            declareErrors(
              options,
              ...plans.flatMap((plan, i) => (plan.isListed === isListed ? [`E${i}`] : [])),
            ),
          );
          let current: unknown;
          const fail = () => {
            throw current;
          };
          const [url, document] = await GENERATORS[generator]!(declarations, options, fail, version);
          await expectValidDocument(document);
          const isDocumented = createResponseValidator(document);
          const details = { retryAfterMs: 5, violations: [violation("a", "A", "a")] };
          for (current of [
            ...plans.map(({ data }, i) => contract[`E${i}`]({ data: data?.[1], ...details })),
            ...[401, 404, 413, 422, 503].map((status) => createError(status)),
            invalidPayload([{ message: "x", path: ["a"] }]),
            GuardRejection.error("NOT_A_MEMBER", "Join first."),
            new Error(),
          ])
            for (const path of ["/0", "/1"]) {
              const response = await fetch(url + path);
              const json: any = await response.json();
              const mediaType = response.headers.get("content-type")!.split(";")[0]!;
              codes.add((json.error ?? json).code);
              expect([path, json, isDocumented(path, response.status, mediaType, json)]).toEqual([
                path,
                json,
                true,
              ]);
              // A schema that accepts everything would pass too.
              const isUnconstrained = body === "format alone";
              expect(
                isDocumented(path, response.status, mediaType, { ...json, code: "OTHER", error: 1 }),
              ).toBe(isUnconstrained);
            }
        },
      );
      await fc.assert(property, {
        seed: version.length + body.length + generator.length,
        numRuns: 4,
        endOnFailure: true,
      });
      expect([...codes]).toEqual(expect.arrayContaining(["E0", "E1", "INTERNAL", "INVALID_PAYLOAD"]));
    },
  );
});

const Shop = defineErrors({
  SOLD_OUT: {
    message: "Only {left} left.",
    httpStatus: 409,
    data: v.object({ left: v.pipe(v.number(), v.gtValue(-1)), kind: v.nullable(v.literal("a")) }),
  },
  NO_ORDER: { message: "No such order.", httpStatus: 404 },
  SIGNED_OUT: { message: "Sign in.", httpStatus: 401, common: true },
});
const failNever = (): never => expect.unreachable();

test.each(["@fastify/swagger", "@hono/zod-openapi"])(
  "%s: error schemas are under half of a document of eight routes",
  async (generator) => {
    const declarations = Array.from({ length: 8 }, (_, i) =>
      declareErrors(Shop, i % 2 ? "SOLD_OUT" : "NO_ORDER"),
    );
    const [, document] = await GENERATORS[generator]!(declarations, { onError() {} }, failNever, "3.1");
    const inlined = Object.values<any>(document.paths)
      .flatMap(({ get }) => Object.values<any>(get.responses))
      .map(({ content }) => content["application/problem+json"]?.schema);
    expect(
      JSON.stringify([inlined, document.components]).length / JSON.stringify(document).length,
    ).toBeLessThan(0.5);
    expect(document.paths["/0"].get.responses[401].headers).toEqual({
      "WWW-Authenticate": { description: "How to authenticate.", schema: { type: "string" } },
    });
  },
);

test("without bodySchema, a response has examples from format and no schema", () => {
  expect(toOpenApiResponses(declareErrors({ contract: Shop, format }, "SOLD_OUT"))[409].content).toEqual({
    "application/json": {
      examples: {
        SOLD_OUT: {
          value: { error: { code: "SOLD_OUT", message: "Only 1 left.", data: { left: 1, kind: "a" } } },
        },
      },
    },
  });
  expect(Object.keys(toOpenApiResponses({ contract: Shop, format }))).toEqual([
    "401",
    "404",
    "409",
    "default",
  ]);
});

test("with bodySchema, a response still has an example for each code", () => {
  const { examples } = toOpenApiResponses({ contract: Shop, format })[409].content["application/json"];
  expect(examples).toBeDefined();
  expect(toOpenApiResponses({ contract: Shop, format, bodySchema })[409].content).toMatchObject({
    "application/json": { schema: { type: "object" }, examples },
  });
});

test("a bodySchema may be recursive, and may have a record and a tuple", async () => {
  const tree: any = z.object({
    fields: z.record(z.string(), z.array(z.string())),
    range: z.tuple([z.number()], z.string()),
    get causes() {
      return z.array(tree);
    },
  });
  const responses = toOpenApiResponses({ contract: Shop, format, bodySchema: tree }, { version: "3.0" });
  const document = { openapi: "3.0.3", info, paths: { "/": { get: { responses } } } };
  await expectValidDocument(document);
  const leaf = { fields: { a: ["b"] }, range: [1, "c"], causes: [] };
  const isDocumented = createResponseValidator(document);
  expect(
    [
      { ...leaf, causes: [leaf] },
      { ...leaf, fields: { a: 1 } },
    ].map((body) => isDocumented("/", 404, "application/json", body)),
  ).toEqual([true, false]);
  expect(() => toOpenApiResponses({ contract: Shop, format, bodySchema: v.string() as never })).toThrow(
    "bodySchema must implement Standard JSON Schema",
  );
});

test("transformFastifyRoute follows a type provider's transform, and keeps a route's own error responses", async () => {
  const app = fastify().setValidatorCompiler(validatorCompiler).setSerializerCompiler(serializerCompiler);
  await app.register(swagger, {
    openapi: { openapi: "3.1.0", info },
    transform: (input) => transformFastifyRoute({ ...input, ...jsonSchemaTransform(input) }),
    transformObject: jsonSchemaTransformObject,
  });
  const response = {
    200: z.object({ id: z.string() }),
    400: z.object({ own: z.string() }),
    "4xx": z.object({ other: z.string() }),
  };
  app.get("/orders", { onRequest: [declareErrors(Shop, "SOLD_OUT")], schema: { response } }, failNever);
  app.get("/bare", { preHandler: declareErrors(Shop) }, failNever);
  app.get("/undeclared", failNever);
  await app.ready();
  const document: any = app.swagger();
  await expectValidDocument(document);
  const isDocumented = createResponseValidator(document);
  const problem = { title: "x", status: 400, detail: "x", code: "INVALID_PAYLOAD" };
  expect([
    isDocumented("/orders", 200, "application/json", { id: "1" }),
    isDocumented("/orders", 400, "application/json", { own: "1" }),
    isDocumented("/orders", 409, "application/json", { other: "1" }),
    isDocumented("/orders", 400, "application/problem+json", problem),
    isDocumented("/orders", 413, "application/problem+json", problem),
  ]).toEqual([true, true, true, true, true]);
  expect(["/bare", "/undeclared"].map((path) => Object.keys(document.paths[path].get.responses))).toEqual([
    ["200", "401", "default"],
    ["200"],
  ]);
});

test("two contracts that define one code differently get a component each", async () => {
  const Other = defineErrors({ SOLD_OUT: { message: "None left.", httpStatus: 409 } });
  for (const generator of ["@fastify/swagger", "@hono/zod-openapi"]) {
    const [, document] = await GENERATORS[generator]!(
      [declareErrors(Shop, "SOLD_OUT"), declareErrors(Other, "SOLD_OUT")],
      { onError() {} },
      failNever,
      "3.1",
    );
    const body = { title: "x", status: 409, detail: "x", code: "SOLD_OUT" };
    expect(
      ["/0", "/1"].map((path) =>
        createResponseValidator(document)(path, 409, "application/problem+json", body),
      ),
    ).toEqual([false, true]);
  }
});

test("the result of toOpenApiResponses for 3.0 can be spread into createRoute", async () => {
  const app = new OpenAPIHono();
  const responses = { ...OK, ...toOpenApiResponses(Shop, { version: "3.0" }) };
  app.openapi(createRoute({ method: "get", path: "/", responses }), failNever);
  await expectValidDocument(app.getOpenAPIDocument({ openapi: "3.0.0", info }));
});
