import { createTRPCClient, httpLink, safe } from "@trpc/client";
import type { router } from "./trpc-server.ts";

export async function run(url: string) {
  const client = createTRPCClient<typeof router>({ links: [httpLink({ url })] });
  const results: unknown[] = [];
  for (const count of [1, 3]) {
    const [order, failure] = await safe(client.buy.mutate({ count }));
    if (order) results.push(order.id);
    const error = failure?.data?.error;
    if (error?.code === "SOLD_OUT")
      results.push(error.data.left satisfies number, failure?.data?.httpStatus, error.message);
    if (error?.code === "RATE_LIMITED" || error?.code === "INVALID_PAYLOAD") results.push(error.violations);
    if (error?.code === "CARD_DECLINED") results.pop(); //! have no overlap
  }
  return results;
}
