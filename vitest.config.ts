import { defineConfig } from "vitest/config";

const BROWSER = "docs/examples/chat/browser.test.ts";
const DATABASES = "src/{error-handler/dependency-failures,integrations/redact-query}.test.ts";
const HONO_4 = [
  "src/http/hono/*.test.ts",
  "src/http/{handlers,adoption,declare-errors}.test.ts",
  "src/error-handler/mask-error.test.ts",
];
const SOAKS = "{src,docs}/**/*.soak.test.ts";

export default defineConfig({
  // graphql has several builds whose classes differ. The other GraphQL packages load this one under vitest.
  resolve: { alias: [{ find: /^graphql$/, replacement: "/node_modules/graphql/__dev__/index.mjs" }] },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
    execArgv: ["--expose-gc"],
    projects: [
      {
        extends: true,
        test: { name: "runtime", include: ["{src,docs}/**/*.test.ts"], exclude: [BROWSER, DATABASES, SOAKS] },
      },
      {
        extends: true,
        resolve: { alias: [{ find: /^hono(?=$|\/)/, replacement: "hono-4" }] },
        test: { name: "hono-4", include: HONO_4 },
      },
      { extends: true, test: { name: "databases", include: [DATABASES] } },
      { extends: true, test: { name: "soak", include: [SOAKS] } },
      { extends: true, test: { name: "compilers", include: ["type-tests/*.test.ts"] } },
      {
        extends: true,
        test: {
          name: "older-compilers",
          include: ["type-tests/*.test.ts"],
          exclude: ["type-tests/editor.test.ts"],
          env: { COMPILERS: "5.9,6" },
        },
      },
      { extends: true, test: { name: "browser", include: [BROWSER] } },
      { extends: true, test: { name: "install", include: [".ci/*.test.ts"] } },
    ],
  },
});
