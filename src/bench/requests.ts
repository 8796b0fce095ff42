// End-to-end requests on loopback. Each server has its own process. `wrk`, which must be on the PATH, generates the load.
// Set FRAMEWORK to measure only one.
import assert from "node:assert";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { getMedian } from "./measure.ts";

/** Two processes of one server can differ by several percent, so the servers are started several times. */
const START_COUNT = 5;
const ROUNDS = Number(process.env.ROUNDS ?? 10);
const WARM_UP_ROUNDS = 4;
const RUN_MS = 150;
const PEERS = { Fastify: "@fastify/error", Hono: "HTTPException", Express: "http-errors" };
const SERVER = fileURLToPath(new URL("request-server.ts", import.meta.url));

async function startServer(framework: string, library: string): Promise<[ChildProcess, string]> {
  const child = spawn(process.execPath, [...process.execArgv, SERVER, framework, library], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const port = /\d{4,5}/.exec(String(await once(child.stdout, "data")))?.[0];
  return [child, `http://127.0.0.1:${port}`];
}

async function measureRequestRate(url: string): Promise<number> {
  // wrk's shortest duration is a second, but it prints its results when it is interrupted.
  const options = { timeout: RUN_MS, killSignal: "SIGINT" } as const;
  const output = await text(spawn("wrk", ["-t1", "-c32", "-d10s", url], options).stdout);
  return Number(/Requests\/sec:\s+([\d.]+)/.exec(output)?.[1]);
}

/** Starts the three servers of `framework`, and returns the request rate of each URL in each round. */
async function measureRounds(framework: string): Promise<number[][]> {
  const servers = await Promise.all(
    ["wirefault", "peer", "minimum"].map((library) => startServer(framework, library)),
  );
  try {
    const urls = [
      ...servers.map(([, url]) => `${url}/fail/lobby`),
      ...[0, 2].map((i) => `${servers[i]?.[1]}/ok/lobby`),
      ...["declared", "middleware"].map((path) => `${servers[0]?.[1]}/${path}`),
    ];
    assert.deepEqual(
      await Promise.all(urls.map(async (url) => (await fetch(url)).status)),
      [429, 429, 429, 200, 200, 200, 200],
    );
    const rounds = await Array.fromAsync({ length: WARM_UP_ROUNDS + ROUNDS }, () =>
      Array.fromAsync(urls, measureRequestRate),
    );
    return rounds.slice(WARM_UP_ROUNDS);
  } finally {
    for (const [child] of servers) child.kill();
  }
}

for (const [framework, peer] of Object.entries(PEERS)) {
  if (process.env.FRAMEWORK && process.env.FRAMEWORK !== framework) continue;
  const rounds = (await Array.fromAsync({ length: START_COUNT }, () => measureRounds(framework))).flat();
  // Each ratio is taken within a round, so that drift in CPU speed cancels out.
  const getRoundMedian = (getValue: (round: number[]) => number | undefined): number =>
    getMedian(rounds.map((round) => getValue(round) ?? NaN));
  const formatRate = (i: number): string => `wirefault ${Math.round(getRoundMedian((round) => round[i]))}`;
  const formatRatio = (i: number, j: number): string =>
    `${getRoundMedian((round) => (round[i] ?? NaN) / (round[j] ?? NaN)).toFixed(2)}x`;
  console.log(
    `${framework}, failing requests per second: ${formatRate(0)}, ${formatRatio(0, 1)} ${peer}, ${formatRatio(0, 2)} the hand-written minimum`,
  );
  console.log(
    `${framework}, succeeding requests per second: ${formatRate(3)}, ${formatRatio(3, 4)} no library`,
  );
  console.log(`${framework}, a declared route: ${formatRate(5)}, ${formatRatio(5, 6)} an empty middleware`);
}
