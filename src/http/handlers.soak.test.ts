import { once } from "node:events";
import { Agent, get } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { ActionError } from "../index.ts";
import {
  Chat,
  createDatabaseError,
  createReportRecorder,
  createRoomFullError,
  SECRET,
} from "../testing/errors.ts";
import { type Exchange, FRAMEWORKS, serveRoute } from "../testing/frameworks.ts";
import { runConcurrently } from "../testing/listen.ts";
import { createSdkError } from "../testing/requests.ts";
import { pickRandom, createRandom } from "../testing/samples.ts";

const rejectWith = (thrown: unknown) => Promise.reject(thrown);

describe.each(FRAMEWORKS)("%s", (framework) => {
  test("10,000 mixed failures cause no crash, no hung request, no leaked message and exactly the expected reports", async () => {
    const scenarios: [
      route: (exchange: Exchange) => unknown,
      outcome: number | "aborted",
      reportCount: number,
    ][] = [
      [() => rejectWith(createRoomFullError()), 429, 0],
      [() => rejectWith(createDatabaseError()), 500, 1],
      [() => rejectWith(createSdkError()), 500, 1],
      [() => rejectWith(ActionError.rejected("OTHER", "hunter2")), 500, 1],
      [() => rejectWith(AbortSignal.abort().reason), 503, 1],
      [({ createFrameworkError }) => rejectWith(createFrameworkError(401, SECRET)), 401, 0],
      [({ createFrameworkError }) => rejectWith(createFrameworkError(502, SECRET)), 502, 1],
      [
        ({ setHeader }) => (setHeader("content-length", "99999"), rejectWith(Chat.BANNED({ cause: SECRET }))),
        403,
        1,
      ],
      [({ response }) => (response.write("the start"), rejectWith(createDatabaseError())), "aborted", 1],
    ];
    const random = createRandom(12);
    const requests = Array.from({ length: 10_000 }, () => pickRandom(random, scenarios));
    const { reportedErrors, onError } = createReportRecorder();
    const url = await serveRoute(
      framework,
      (exchange) => requests[Number(exchange.request.url!.slice(1))]![0](exchange),
      { contract: Chat, onError },
    );
    const agent = new Agent({ keepAlive: true });
    onTestFinished(() => agent.destroy());
    const outcomes: unknown[] = [];
    await runConcurrently(requests.length, 20, async (i) => {
      try {
        const [response] = await once(get(`${url}/${i}`, { agent }), "response");
        const rawResponse = String(await response.toArray()) + response.rawHeaders;
        outcomes[i] = rawResponse.includes(SECRET) ? "leak" : response.statusCode;
      } catch {
        outcomes[i] = "aborted";
      }
    });
    expect(outcomes).toEqual(requests.map(([, outcome]) => outcome));
    expect(reportedErrors.length).toBe(requests.reduce((sum, [, , reportCount]) => sum + reportCount, 0));
  });
});
