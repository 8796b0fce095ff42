// Writes a random app for one framework, whose routes have empty declarations. `state.site` selects the
// `throw` that a request reaches, so that `APP_RUNNER` can provoke every error of every route.
import { createRandom } from "./generate.ts";

export const APP_FRAMEWORKS = ["hono", "express", "fastify", "trpc"] as const;
const CODES = ["A", "B", "C", "D", "E", "F", "G", "H"];
const ROUTERS = [0, 1];

/** Starts the app, and prints the codes that each path sends and the number of masked errors. */
export const APP_RUNNER = `import { createServer } from "node:http";
import { listener, paths, siteCount } from "./app.ts";
import { masked, state } from "./shared.ts";
const server = createServer(listener).listen(0, "127.0.0.1", async () => {
  const sent = {};
  for (const path of paths) {
    const codes = new Set();
    for (state.site = 0; state.site < siteCount; state.site++) {
      const response = await fetch(\`http://127.0.0.1:\${server.address().port}\${path}\`);
      const body = await response.json();
      if (!response.ok) codes.add(body.code ?? body.error.data.error.code);
    }
    sent[path.split(/[/.]/).at(-1)] = [...codes].sort();
  }
  console.log(JSON.stringify({ sent, masked }));
  process.exit();
});`;

export function generateApp(
  framework: (typeof APP_FRAMEWORKS)[number],
  seed: number,
  routeCount: number,
): Record<string, string> {
  const random = createRandom(seed);
  const oneOf = (...options: (() => string)[]) => options[random(options.length)]!();
  let siteCount = 1;
  const declarations: string[] = [];
  const declare = (value: string) => {
    declarations.push(`export const h${declarations.length} = ${value};`);
    return `other.h${declarations.length - 1}`;
  };
  const error = () => `Shop.${CODES[random(CODES.length)]}()`;
  const fail = () => `if (state.site === ${siteCount++}) throw ${error()};`;
  const stored = {
    hono: "c.var.audit()",
    express: "req.audit()",
    fastify: "req.server.audit()",
    trpc: "c.ctx.audit()",
  }[framework];
  const body = () =>
    oneOf(
      fail,
      () => `${fail()} ${stored};`,
      () => `await retry(async () => { ${fail()} });`,
      () => `try { ${fail()} } catch {}`,
    );
  const signal = (sink: string) => `if (state.site === ${siteCount++}) return void ${sink}(${error()});`;
  const types = {
    hono: "MiddlewareHandler<Env>",
    express: "RequestHandler",
    fastify: "preHandlerHookHandler",
    trpc: "",
  }[framework];
  const parameters = { hono: "(c, next)", express: "(req, res, next)", fastify: "(req, reply)", trpc: "(c)" }[
    framework
  ];
  const proceed = { hono: "await next();", express: "next();", fastify: "", trpc: "return c.next();" }[
    framework
  ];
  const respond = {
    hono: "return c.json({}, 200);",
    express: "res.json({});",
    fastify: "return {};",
    trpc: "return 1;",
  }[framework];
  const typed = (code: string) => (types ? `(${code}) satisfies ${types}` : `t.middleware(${code})`);
  const inline = () => `async ${parameters} => { ${body()} ${proceed} }`;
  const special = {
    hono: () =>
      oneOf(
        () => `validator("query", () => { ${fail()} })`,
        () => `zValidator("query", z.object({}), () => { ${fail()} })`,
        () => `createMiddleware<Env>(async (c, next) => { c.get("audit")(); await next(); })`,
      ),
    express: () =>
      oneOf(
        () =>
          `async (req: Request, res: unknown, next: NextFunction) => { try { ${fail()} } catch (e) { return next(e); } next(); }`,
        () => `asyncHandler(${inline()})`,
      ),
    fastify: () =>
      oneOf(
        () => `(req, reply, done) => { ${signal("done")} done(); }`,
        () => `(req, reply, done) => { ${signal("reply.send")} done(); }`,
      ),
    trpc: () => `t.middleware(${inline()})`,
  }[framework];
  const middleware = () =>
    oneOf(
      () => (framework === "express" ? typed(inline()) : inline()),
      special,
      () => declare(typed(inline())),
      () => `guard(() => { ${fail()} })`,
    );
  const handler = () => {
    const code = `async ${parameters} => { ${body()} ${respond} }`;
    return framework === "trpc" || framework === "fastify" || random(2)
      ? framework === "express"
        ? typed(code)
        : code
      : declare(typed(code));
  };
  const route = (name: string) => {
    const all = Array.from({ length: random(3) }, middleware);
    return {
      hono: () => `.get("/${name}", declareErrors(Shop), ${[...all, handler()].join()})`,
      express: () => `.get("/${name}", declareErrors(Shop), [${all.join()}], ${handler()})`,
      fastify: () =>
        oneOf(
          () =>
            `.get("/${name}", { onRequest: declareErrors(Shop), preHandler: [${all.join()}] }, ${handler()})`,
          () =>
            `.route({ method: "GET", url: "/${name}", preHandler: [declareErrors(Shop), ${all.join()}], handler: ${handler()} })`,
        ),
      trpc: () =>
        `${name}: limited.errors(declareTrpcErrors(options))${all.map((each) => `.use(${each})`).join("")}.query(${handler()}),`,
    }[framework]();
  };
  const names = ROUTERS.map((router) =>
    Array.from({ length: routeCount / ROUTERS.length }, (_, i) => `r${router}x${i}`),
  );
  const routers = names.map((each) => each.map(route).join("\n"));
  const limit = "if (state.site === 0) throw Shop.LIMITED();";
  const audit = `() => { ${fail()} }`;
  const [imports, shared, app] = {
    hono: [
      `import { Hono, type MiddlewareHandler } from "hono"; import { createMiddleware } from "hono/factory"; import { validator } from "hono/validator";
import { zValidator } from "@hono/zod-validator"; import { z } from "zod"; import { getRequestListener } from "@hono/node-server"; import type { Env } from "./shared.ts";`,
      `export interface Env { Variables: { audit: () => void } }`,
      `const app = new Hono<Env>(); installOnHono(app, options);
app.use(async (c, next) => { ${limit} c.set("audit", ${audit}); await next(); });
${routers.map((routes, i) => `app.route("/s${i}", new Hono<Env>()${routes});`).join("\n")}
export const listener = getRequestListener(app.fetch);`,
    ],
    express: [
      `import express, { type NextFunction, type Request, type RequestHandler } from "express";`,
      `declare global { namespace Express { interface Request { audit: () => void } } }`,
      `const asyncHandler = (run: RequestHandler): RequestHandler => (req, res, next) => void Promise.resolve(run(req, res, next)).catch(next);
export const listener = express().use((req, res, next) => { ${limit} req.audit = ${audit}; next(); });
${routers.map((routes, i) => `listener.use("/s${i}", express.Router()${routes});`).join("\n")}
listener.use(expressErrorHandler(options));`,
    ],
    fastify: [
      `import fastify, { type preHandlerHookHandler } from "fastify";`,
      `declare module "fastify" { interface FastifyInstance { audit(): void } }`,
      `const app = fastify(); installOnFastify(app, options); app.decorate("audit", ${audit});
app.addHook("onRequest", async () => { ${limit} });
${routers.map((routes, i) => `app.register(async (plugin) => { plugin${routes}; }, { prefix: "/s${i}" });`).join("\n")}
await app.ready(); export const listener = app.routing;`,
    ],
    trpc: [
      `import { createHTTPHandler } from "@trpc/server/adapters/standalone"; import { t } from "./shared.ts";`,
      `import { initTRPC } from "@trpc/server"; import { declareTrpcErrors } from "wirefault/trpc";
export const t = initTRPC.context<{ audit: () => void }>().create({ errorFormatter: declareTrpcErrors(options) });`,
      `const limited = t.procedure.use((c) => { ${limit} return c.next(); });
const router = t.router({ ${routers.map((routes, i) => `s${i}: { ${routes} }`).join()} });
export const listener = createHTTPHandler({ router, createContext: () => ({ audit: ${audit} }) });`,
    ],
  }[framework] as [string, string, string];
  const head = `${imports}
import { declareErrors, expressErrorHandler, installOnFastify, installOnHono } from "wirefault/http"; import { declareTrpcErrors } from "wirefault/trpc";
import { options, retry, Shop, state } from "./shared.ts";`;
  const separator = framework === "trpc" ? "." : "/";
  return {
    "shared.ts": `import { defineErrors, type PublicError } from "wirefault";
export const Shop = defineErrors({ ${CODES.map((code) => `${code}: { message: "No." }`).join()}, LIMITED: { message: "No.", common: true } });
export const state = { site: 0 };
export const masked: string[] = [];
export const options = { contract: Shop, onError: (error: PublicError) => masked.push(String(error.source())) };
export async function retry(work: () => Promise<void>) { try { await work(); } catch { await work(); } }
${shared}`,
    "other.ts": `${head}\n${declarations.join("\n")}`,
    "app.ts": `${head}
import * as other from "./other.ts";
const guard = (check: () => void) => ${typed(`async ${parameters} => { check(); ${proceed} }`)};
${app}
export const paths = ${JSON.stringify(names.flatMap((each, i) => each.map((name) => `/s${i}${separator}${name}`)))};
export const siteCount = ${siteCount};`,
  };
}
