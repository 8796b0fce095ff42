import { type inferRouterOutputs, initTRPC } from "@trpc/server";
import { defineErrors, operation, relayError } from "wirefault";
import { fromTrpcError, trpcErrorFormatter } from "wirefault/trpc";
import * as z from "zod";

const Shop = defineErrors({ SOLD_OUT: { message: "Sold out.", data: z.object({ left: z.number() }) } });
const t = initTRPC.context<{ id: string }>().create({
  errorFormatter: trpcErrorFormatter({ onError() {}, requestId: (context) => context.id }),
});
initTRPC.context<{ id: string }>().create({ errorFormatter: trpcErrorFormatter({ onError() {}, signal: (context) => context.signal }) }); //! Property 'signal' does not exist
trpcErrorFormatter({ onError() {}, format: () => ({}) }); //! 'format' does not exist

export const router = t.router({
  buy: t.procedure.input(z.number()).mutation(operation(Shop, async ({ input }) => (input ? { v: 4 } : Shop.SOLD_OUT({ data: { left: 0 } })))),
  kind: t.procedure.output(z.literal("a")).query(operation(Shop, () => "a")),
});
declare const outputs: inferRouterOutputs<typeof router>;
export const mistyped: string = outputs.buy.v; //! Type 'number' is not assignable to type 'string'

const error = relayError(Shop, fromTrpcError(Shop, undefined));
export const left: string = error.declared ? error.data.left : ""; //! Type 'number' is not assignable to type 'string'
