import { createTRPCClient, httpBatchLink } from "@trpc/client";
import { initTRPC, TRPCError } from "@trpc/server";
import { createHTTPServer } from "@trpc/server/adapters/standalone";
import { expect, test } from "vitest";
import { z } from "zod";
import { defineErrors, GuardRejection, toLoggable } from "../index.ts";
import { createDatabaseError, createReportRecorder, getRejection, SECRET } from "../testing/errors.ts";
import { listen } from "../testing/listen.ts";
import { declareTrpcErrors } from "./index.ts";

const Shop = defineErrors({
  SOLD_OUT: { message: "Sold out.", httpStatus: 409 },
  CARD_DECLINED: { message: "Declined.", httpStatus: 402 },
  RATE_LIMITED: { message: "Too many requests.", status: "resource_exhausted", common: true },
});

async function serve(thrown: unknown) {
  const { reportedErrors, onError } = createReportRecorder();
  const options = { contract: Shop, onError };
  const t = initTRPC.context<object>().create({ isDev: true, errorFormatter: declareTrpcErrors(options) });
  const fail = () => Promise.reject(thrown);
  const declared = t.procedure.errors(declareTrpcErrors(options, "SOLD_OUT"));
  const router = t.router({
    resolver: declared.query(fail),
    laterMiddleware: declared.use(fail).query(() => 1),
    earlierMiddleware: t.procedure
      .use(fail)
      .errors(declareTrpcErrors(options, "SOLD_OUT"))
      .query(() => 1),
    wrapped: t.procedure
      .use(async ({ next }) => {
        throw new TRPCError({
          code: "INTERNAL_SERVER_ERROR",
          message: "Wrapped.",
          cause: ((await next()) as any).error,
        });
      })
      .errors(declareTrpcErrors(options))
      .query(fail),
    undeclared: t.procedure.query(fail),
    empty: t.procedure.errors(declareTrpcErrors(options)).query(fail),
    input: declared.input(z.object({ count: z.number() })).query(() => 1),
    transform: declared
      .input(z.object({}).transform(() => z.object({ [SECRET]: z.string() }).parse({ [SECRET]: 1 })))
      .query(() => 1),
    parser: declared.input((text) => JSON.parse(text as string)).query(() => 1),
  });
  const url = await listen(createHTTPServer({ router, createContext: ({ req }) => ({ req }) }));
  const client: any = createTRPCClient({ links: [httpBatchLink({ url })] });
  const call = async (name: string, input?: unknown) => (await getRejection(client[name].query(input))).data;
  return { call, reportedErrors };
}

test.each([
  ["resolver", Shop.SOLD_OUT(), "409 SOLD_OUT", 0],
  ["resolver", Shop.RATE_LIMITED(), "429 RATE_LIMITED", 0],
  ["resolver", Shop.CARD_DECLINED(), "500 INTERNAL", 1],
  ["resolver", GuardRejection.error("NOT_A_MEMBER", "Join first."), "500 INTERNAL", 1],
  ["resolver", createDatabaseError(), "500 INTERNAL", 1],
  ["laterMiddleware", Shop.SOLD_OUT(), "409 SOLD_OUT", 0],
  ["earlierMiddleware", Shop.SOLD_OUT(), "500 INTERNAL", 1],
  ["earlierMiddleware", Shop.RATE_LIMITED(), "429 RATE_LIMITED", 0],
  ["wrapped", createDatabaseError(), "500 INTERNAL", 1],
  ["undeclared", Shop.SOLD_OUT(), "500 INTERNAL", 1],
  ["empty", Shop.SOLD_OUT(), "500 INTERNAL", 1],
])("%s, case %#", async (name, thrown, expected, reportCount) => {
  const { call, reportedErrors } = await serve(thrown);
  const data = await call(name);
  expect([`${data.httpStatus} ${data.error.code}`, reportedErrors.length]).toEqual([expected, reportCount]);
  expect(JSON.stringify(data)).not.toContain(SECRET);
});

test("a failed parse after the declaration is classified with the raw input", async () => {
  const { call, reportedErrors } = await serve(undefined);
  expect((await call("input", { count: "1" })).error.violations).toMatchObject([{ field: "count" }]);
  expect(reportedErrors).toEqual([]);
  expect(JSON.stringify([await call("transform", {}), await call("parser", SECRET)])).not.toContain(SECRET);
  expect(reportedErrors).toHaveLength(2);
});

test("one value that fails two procedures of a batch is reported once, with a procedure's name", async () => {
  const { call, reportedErrors } = await serve(Shop.CARD_DECLINED());
  await Promise.all([call("resolver"), call("empty")]);
  expect(reportedErrors.map((error) => ({ ...toLoggable(error) }))).toMatchObject([
    { maskedCode: "CARD_DECLINED", route: expect.stringMatching(/^query (resolver|empty)$/) },
  ]);
});

test("the options need a contract and onError", () => {
  expect(() => declareTrpcErrors({ onError() {} } as never)).toThrow("declareTrpcErrors needs a contract");
  expect(() => declareTrpcErrors({ contract: Shop } as never)).toThrow(
    "declareTrpcErrors needs an onError function",
  );
});
