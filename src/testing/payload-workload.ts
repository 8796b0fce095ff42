// Run by issue-limit.test.ts in a process with a small heap. Prints the result of each invalid payload as JSON.
import { type } from "arktype";
import * as v from "valibot";
import * as z from "zod";
import { parsePayload, parseValue, type SynchronousSchema } from "../index.ts";
import { createRandom, pickRandom } from "./samples.ts";

type Library = "valibot" | "zod" | "arktype";
/** One schema in each library, and a function that returns the JSON of an invalid value of about `size` bytes. */
type Workload = Record<Library, any> & { name: string; createJson: (size: number) => string };

const KEYS = Array.from({ length: 10 }, (_, index) => `key${index}`);
const createShape = (schema: unknown): any => Object.fromEntries(KEYS.map((key) => [key, schema]));
const repeat = (size: number, itemSize: number, createItem: (index: number) => string) =>
  Array.from({ length: Math.floor(size / (itemSize + 1)) }, (_, index) => createItem(index)).join();

const ITEMS: Workload[] = [
  {
    name: "email",
    valibot: v.pipe(v.string(), v.email(), v.minLength(3), v.includes("x"), v.endsWith("y")),
    zod: z.email().min(3).includes("x").endsWith("y"),
    arktype: type("string.email >= 3").and(/x/),
    createJson: () => '""',
  },
  {
    name: "object",
    valibot: v.object(createShape(v.string())),
    zod: z.object(createShape(z.string())),
    arktype: type(createShape("string")),
    createJson: () => "{}",
  },
  {
    name: "parsed number",
    valibot: v.pipe(v.string(), v.transform(Number), v.minValue(5), v.multipleOf(7)),
    zod: z.string().transform(Number).pipe(z.number().min(5).multipleOf(7)),
    arktype: type("string.numeric.parse").to("number % 7 >= 5"),
    createJson: () => '"1"',
  },
  {
    name: "refined number",
    valibot: v.pipe(
      v.number(),
      v.check((value) => value > 0),
      v.minValue(1),
    ),
    zod: z.number().refine(Boolean).min(1),
    arktype: type("number").narrow(Boolean),
    createJson: () => "0",
  },
];

const CONTAINERS: ((item: Workload) => Workload)[] = [
  ({ name, valibot, zod, arktype, createJson }) => ({
    name: `array of ${name}`,
    valibot: v.array(valibot),
    zod: z.array(zod),
    arktype: arktype.array(),
    createJson: (size) => `[${repeat(size, createJson(0).length, () => createJson(0))}]`,
  }),
  ({ name, valibot, zod, arktype, createJson }) => ({
    name: `record of ${name}`,
    valibot: v.record(v.string(), valibot),
    zod: z.record(z.string(), zod),
    arktype: type({ "[string]": arktype }),
    createJson: (size) =>
      `{${repeat(size, createJson(0).length + 8, (index) => `"k${index.toString(36)}":${createJson(0)}`)}}`,
  }),
];

const WRAPPERS: ((inner: Workload) => Workload)[] = [
  (inner) => inner,
  ({ name, valibot, zod, arktype, createJson }) => ({
    name: `JSON string of ${name}`,
    valibot: v.pipe(v.string(), v.parseJson(), valibot),
    zod: z
      .string()
      .transform((text) => JSON.parse(text))
      .pipe(zod),
    arktype: type("string.json.parse").to(arktype),
    // Escaping makes the outer string up to 1.7 times as long.
    createJson: (size) => JSON.stringify(createJson(size / 1.7)),
  }),
  ({ name, valibot, zod, arktype, createJson }) => ({
    name: `union with ${name}`,
    valibot: v.message(v.union([v.boolean(), valibot]), "Invalid."),
    zod: z.union([z.boolean(), zod]),
    arktype: arktype.or("boolean"),
    createJson,
  }),
  ({ name, valibot, zod, arktype, createJson }) => ({
    name: `lazy field with ${name}`,
    valibot: v.object({ field: v.lazy(() => valibot) }),
    zod: z.object({ field: z.lazy(() => zod.clone()) }),
    arktype: type({ field: arktype }),
    createJson: (size) => `{"field":${createJson(size)}}`,
  }),
];

function measure(schema: SynchronousSchema, json: string, isParsed: boolean) {
  const value = isParsed && JSON.parse(json);
  const start = performance.now();
  const result = isParsed ? parseValue(schema, value) : parsePayload(schema, json);
  return {
    code: result.ok ? "valid" : result.error.code,
    httpStatus: !result.ok && result.error.httpStatus,
    ms: performance.now() - start,
  };
}

const library = process.argv[2] as Library;
const random = createRandom(Number(process.argv[3]));
// Each item meets each wrapper. The seed selects the container and the entry point.
const results = ITEMS.flatMap((item) =>
  WRAPPERS.map((wrap) => {
    const workload = wrap(pickRandom(random, CONTAINERS)(item));
    const isParsed = random(2) === 0;
    const [small, large] = [100_000, 1024 * 1024 - 100].map((size) =>
      measure(workload[library], workload.createJson(size), isParsed),
    );
    return { name: workload.name, small, large };
  }),
);
console.log(JSON.stringify(results));
