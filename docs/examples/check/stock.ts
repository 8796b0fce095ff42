import { Shop } from "./contract.ts";

const STOCK_COUNT = 3;

export function reserveItems(count: number): void {
  if (count > STOCK_COUNT) throw Shop.SOLD_OUT({ data: { left: STOCK_COUNT } });
}
