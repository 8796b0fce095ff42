// A real tRPC server on loopback, and its real client.
import {
  createTRPCClient,
  httpBatchLink,
  httpBatchStreamLink,
  httpLink,
  httpSubscriptionLink,
} from "@trpc/client";
import { initTRPC } from "@trpc/server";
import { createHTTPServer } from "@trpc/server/adapters/standalone";
import { EventSource } from "eventsource";
import { trpcErrorFormatter, type TrpcOptions } from "../trpc/index.ts";
import { listen } from "./listen.ts";

const createTrpc = (options: TrpcOptions<any>) =>
  initTRPC.context<any>().create({ isDev: true, errorFormatter: trpcErrorFormatter(options) });

export async function serveTrpc(
  procedures: (procedure: ReturnType<typeof createTrpc>["procedure"]) => any,
  options: TrpcOptions<any>,
  createContext = ({ info }: any): any => ({ signal: info.signal }),
) {
  const t = createTrpc(options);
  const url = await listen(createHTTPServer({ router: t.router(procedures(t.procedure)), createContext }));
  const createClient = (link: any): any => createTRPCClient({ links: [link({ url, EventSource })] });
  return {
    url,
    client: createClient(httpLink),
    batched: createClient(httpBatchLink),
    streamed: createClient(httpBatchStreamLink),
    /** The first error of a subscription. tRPC's client reconnects after a 5xx, and exposes that error in its state. */
    subscriptionError: (name: string) =>
      new Promise<any>((resolve) => {
        const stop = (error: unknown) => error && (resolve(error), subscription.unsubscribe());
        const subscription = createClient(httpSubscriptionLink)[name].subscribe(undefined, {
          onError: stop,
          onConnectionStateChange: ({ error }: any) => stop(error),
        });
      }),
  };
}
