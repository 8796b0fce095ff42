// The installed package on real workerd, the runtime of Cloudflare Workers.
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { useTarball, getPinnedSpecifier, createProject, tarball } from "../src/testing/install.ts";
import { getClosedPortUrl, listen } from "../src/testing/listen.ts";

const WORKER = `
  import { Hono } from "hono";
  import { HTTPException } from "hono/http-exception";
  import * as v from "valibot";
  import { deadline, defineErrors, parsePayload, toLoggable } from "wirefault";
  import { fromResponse, installOnHono } from "wirefault/http";

  const Shop = defineErrors({ SOLD_OUT: { message: "Only {left} left.", httpStatus: 409, data: v.object({ left: v.number() }) } });
  const reports = [];
  const app = new Hono();
  installOnHono(app, { contract: Shop, onError: (error) => reports.push(toLoggable(error).code) });
  app.get("/reports", (c) => c.json(reports));
  app.get("/declared", () => { throw Shop.SOLD_OUT({ data: { left: 2 } }); });
  app.get("/decoded", async (c) => c.json((await fromResponse(Shop, await app.request("/declared"))).data));
  app.get("/payload", () => { throw parsePayload(v.object({ a: v.string() }), "{}").error; });
  app.get("/bug", () => { throw "hunter2"; });
  app.get("/fetch", (c) => fetch(c.req.query("url"), { signal: deadline({ timeoutMs: 50 }).signal }));
  app.get("/call", (c) => fetch(c.req.query("url"), { signal: deadline({ timeoutMs: 50 }).callOptions().signal }));
  app.get("/run", () => deadline({ timeoutMs: 50 }).run(() => new Promise((resolve) => setTimeout(resolve, 5000))));
  app.get("/auth", (c) => fetch(c.req.query("url")).catch((cause) => { throw new HTTPException(401, { cause }); }));
  export default app;`;

useTarball();
let projectDirectory: string;
beforeAll(() => {
  projectDirectory = createProject(
    "workerd",
    tarball,
    "valibot",
    getPinnedSpecifier("hono"),
    "workerd@1.20270101.1",
  );
  buildSync({
    stdin: { contents: WORKER, resolveDir: projectDirectory },
    bundle: true,
    format: "esm",
    conditions: ["workerd"],
    outfile: join(projectDirectory, "worker.js"),
  });
}, 600_000);

test.each(["2024-01-01", "2026-12-01"])("with the compatibility date %s", async (date) => {
  const url = await getClosedPortUrl();
  writeFileSync(
    join(projectDirectory, "config.capnp"),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "main", worker = (modules = [(name = "worker.js", esModule = embed "worker.js")], compatibilityDate = "${date}", globalOutbound = "loopback")),
        (name = "loopback", network = (allow = ["127.0.0.0/8"])),
      ],
      sockets = [(name = "http", address = "${new URL(url).host}", http = (), service = "main")],
    );`,
  );
  const workerd = spawn(join(projectDirectory, "node_modules/.bin/workerd"), ["serve", "config.capnp"], {
    cwd: projectDirectory,
    stdio: "ignore",
  });
  onTestFinished(() => void workerd.kill());
  const fetchJson = async (path: string) => (await fetch(url + path)).json();
  await vi.waitFor(() => fetchJson("/reports"), 30_000);

  const [unresponsiveUrl, closedPortUrl] = [await listen(createServer()), await getClosedPortUrl()];
  const responses: Record<string, string> = {};
  for (const name of ["declared", "payload", "nowhere", "bug", "fetch", "call", "run", "auth"]) {
    const { status, code } = await fetchJson(
      `/${name}?url=${name === "auth" ? closedPortUrl : unresponsiveUrl}`,
    );
    responses[name] = `${status} ${code}`;
  }
  const TIMEOUT_CODE = "DEADLINE_EXCEEDED";
  expect(responses).toEqual({
    declared: "409 SOLD_OUT",
    payload: "400 INVALID_PAYLOAD",
    nowhere: "404 REQUEST_REFUSED",
    bug: "500 INTERNAL",
    fetch: `504 ${TIMEOUT_CODE}`,
    call: `504 ${TIMEOUT_CODE}`,
    run: `504 ${TIMEOUT_CODE}`,
    auth: "500 INTERNAL",
  });
  expect(await fetchJson("/decoded")).toEqual({ left: 2 });
  expect(await fetchJson("/reports")).toEqual([
    "INTERNAL",
    TIMEOUT_CODE,
    TIMEOUT_CODE,
    TIMEOUT_CODE,
    "INTERNAL",
  ]);
});
