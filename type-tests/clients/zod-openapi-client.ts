import { hc } from "hono/client";
import type { app, formatApp } from "./zod-openapi-server.ts";

export async function run(url: string, formatUrl: string) {
  const results: unknown[] = [];
  for (const count of [1, 3]) {
    const response = await hc<typeof app>(url).orders[":id"].$post({ param: { id: "7" }, json: { count } });
    if (response.ok) {
      results.push((await response.json()).id satisfies string);
    } else if (response.status === 409) {
      const body = await response.json();
      if (body.code === "SOLD_OUT") results.push(body.data.left satisfies number, body.status satisfies 409);
      if (body.code === "NO_ORDER") results.pop(); //! have no overlap
    } else {
      const body = await response.json();
      if (body.code === "RATE_LIMITED" || body.code === "INTERNAL" || body.code === "OWN") results.pop();
      if (body.code === "CARD_DECLINED") results.pop(); //! have no overlap
    }
  }

  const spread = await hc<typeof app>(url).spread.$get();
  if (spread.status === 200) (await spread.json()).id satisfies string;
  if (spread.status !== 404) results.pop();
  else if (results.length === 0) (await spread.json()).id.trim(); //! Property 'id' does not exist

  const formatted = await hc<typeof formatApp>(formatUrl).index.$get();
  if (!formatted.ok) {
    const body = await formatted.json();
    results.push(body.message satisfies string);
    if (body.detail) results.pop(); //! Property 'detail' does not exist
  }
  return results;
}
