import { hc } from "hono/client";
import { app } from "./server.ts";

// A real client imports only the type of `app`. This one calls it directly, so that it needs no port.
const client = hc<typeof app>("http://localhost", { fetch: app.request });

const response = await client.orders[":count"].$post({ param: { count: "9" } });
if (!response.ok) {
  const problem = await response.json();
  if (problem.code === "SOLD_OUT") console.log(`${response.status}: ${problem.data.left} left`);
}
