import { initTRPC } from "@trpc/server";
import { declareTrpcErrors } from "wirefault/trpc";
import { z } from "zod";
import { createSoldOutError, plainOptions } from "./shop.ts";

interface Context {
  signal: AbortSignal | undefined;
}

const options = { ...plainOptions, signal: (context: Context) => context.signal };
const t = initTRPC.context<Context>().create({ errorFormatter: declareTrpcErrors(options) });

export const router = t.router({
  buy: t.procedure
    .errors(declareTrpcErrors(options, "SOLD_OUT"))
    .input(z.object({ count: z.number() }))
    .mutation(({ input }) => {
      if (input.count > 2) throw createSoldOutError();
      return { id: "7" };
    }),
  pay: t.procedure.errors(declareTrpcErrors(plainOptions, "CARD_DECLINED")).mutation(() => 1),
});
