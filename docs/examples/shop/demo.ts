// Runs the shop, and prints what a client sees and what the log gets.
import { fromResponse } from "wirefault/http";
import { Shop } from "./contract.ts";
import { createShopServer } from "./server.ts";

const validOrder = { email: "buyer@example.com", card: "4242424242424242", count: 1 };

export const REQUESTS: [title: string, path: string, body: object][] = [
  ["an order", "/orders", validOrder],
  ["a declined card", "/orders", { ...validOrder, card: "4000000000000002" }],
  ["too many teapots", "/orders", { ...validOrder, count: 9 }],
  ["a form with three invalid fields", "/orders", { email: "buyer", count: 0 }],
  ["an address that bounces", "/orders", { ...validOrder, email: "buyer@shop.invalid" }],
  ["a coupon", "/coupons", {}],
  ["another coupon at once", "/coupons", {}],
  ["a bug", "/reports", {}],
];

export async function runShopDemo(): Promise<void> {
  const app = createShopServer((error) =>
    console.log(`  (server log: request ${error.requestId}: ${error.message})`),
  );
  const url = await app.listen({ host: "127.0.0.1", port: 0 });
  for (const [title, path, body] of REQUESTS) {
    const headers = { "content-type": "application/json" };
    const response = await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) });
    const result: unknown = response.ok ? await response.json() : await fromResponse(Shop, response);
    console.log(`${title}: ${response.status} ${JSON.stringify(result)}`);
  }
  await app.close();
}
