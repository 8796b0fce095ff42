import { expect, test } from "vitest";
import { expressErrorHandler, fastifyErrorHandler, honoErrorHandler } from "./index.ts";

test.each([expressErrorHandler, fastifyErrorHandler, honoErrorHandler])(
  "a handler requires onError (%#)",
  (handler: any) => {
    expect(() => handler({})).toThrow(`${handler.name} needs an onError function`);
  },
);
