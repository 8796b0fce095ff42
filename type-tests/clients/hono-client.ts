import { hc } from "hono/client";
import type { app, formatApp } from "./hono-server.ts";

export async function run(url: string, formatUrl: string) {
  const results: unknown[] = [];
  for (const count of [1, 3]) {
    const response = await hc<typeof app>(url).orders[":id"].$post({ param: { id: "7" }, json: { count } });
    if (response.ok) {
      results.push((await response.json()).id satisfies string);
    } else if (response.status === 409) {
      const body = await response.json();
      if (body.code === "SOLD_OUT") results.push(body.data.left satisfies number, body.status satisfies 409);
      if (body.code === "REQUEST_REFUSED") body.data satisfies undefined;
      if (body.code === "NO_ORDER") results.pop(); //! have no overlap
    } else {
      const body = await response.json();
      if (body.code === "RATE_LIMITED" || body.code === "EXPIRED") results.push(body.retryAfterMs);
      if (body.code === "CARD_DECLINED") results.pop(); //! have no overlap
    }
  }

  const health = await hc<typeof app>(url).health.$get();
  if (!health.ok && (await health.json()).code === "SOLD_OUT") results.pop(); //! have no overlap

  const formatted = await hc<typeof formatApp>(formatUrl).index.$get();
  if (!formatted.ok) {
    const body = await formatted.json();
    results.push(body.message satisfies string);
    if (body.detail) results.pop(); //! Property 'detail' does not exist
  }
  return results;
}
