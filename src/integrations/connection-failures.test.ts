import { createServer } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import axios from "axios";
import got from "got";
import ky from "ky";
import nodeFetch from "node-fetch";
import { H2CClient, request } from "undici";
import { describe, expect, onTestFinished, test } from "vitest";
import { decodeError } from "../index.ts";
import { Chat, getRejection } from "../testing/errors.ts";
import { listen } from "../testing/listen.ts";

describe.each([{ "content-length": 99 }, {}])("a truncated response body with the headers %j", (headers) => {
  test.each<[string, (url: string) => Promise<unknown>]>([
    ["fetch", async (url) => (await fetch(url)).text()],
    ["axios", (url) => axios.get(url, { proxy: false })],
    ["got", (url) => got(url, { retry: { limit: 0 } })],
    ["ky", (url) => ky(url, { retry: 0 }).text()],
    ["node-fetch", async (url) => (await nodeFetch(url)).text()],
    ["undici", async (url) => (await request(url)).body.text()],
  ])("is unavailable under %s", async (_, sendRequest) => {
    const url = await listen(
      createServer(({ socket }, response) => response.writeHead(200, headers).write("{", () => socket.end())),
    );
    expect(decodeError(Chat, await getRejection(sendRequest(url))).status).toBe("unavailable");
  });

  test("is unavailable under undici's HTTP/2", async () => {
    const server = createHttp2Server().on("stream", (stream: any) => {
      stream.on("error", () => {}).respond({ ":status": 200, ...headers });
      stream.write("{", () =>
        "content-length" in headers ? stream.end() : stream.destroy(new Error("Failed.")),
      );
    });
    const client = new H2CClient(await listen(server));
    onTestFinished(() => client.destroy());
    const bodyPromise = client.request({ path: "/", method: "GET" }).then(({ body }) => body.text());
    expect(decodeError(Chat, await getRejection(bodyPromise)).status).toBe("unavailable");
  });
});
