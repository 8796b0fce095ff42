import { expect, test } from "vitest";
import { applyReplacements, getReplacements } from "./edit-list.ts";

function editList(text: string, removed: string[], added: string[]) {
  const matches = [...text.matchAll(/Shop|\(?(?:<const>)?["'`](\w)["'`](?: as const)?(?:\)(?=\)))?/g)];
  const ranges = matches.map(({ index, 0: { length } }, i) => ({
    fullStart: i === 0 ? 2 : text.indexOf(",", matches[i - 1]!.index) + 1,
    start: index,
    end: index + length,
  }));
  const codes = matches.slice(1).map((match) => match[1]!);
  return applyReplacements(text, getReplacements([{ file: "", text, ranges, codes, removed, added }]));
}

test.each([
  ['f(Shop, ("A"))', "", "B", 'f(Shop, ("A"), "B")'],
  ["f(Shop, <const>'A')", "", "B", "f(Shop, <const>'A', 'B')"],
  ['f(Shop, "A" as const)', "A", "BC", 'f(Shop, "B", "C")'],
  ['f(\n Shop,\n "A", // a\n "C", // c\n)', "C", "B", 'f(\n Shop,\n "A", // a\n // c\n "B",\n)'],
  ['f(\n Shop,\n "A", // a\n "C" // c\n)', "A", "", 'f(\n Shop,\n // a\n "C" // c\n)'],
  ['f(\n Shop,\n "A", // a\n "C"\n)', "C", "", 'f(\n Shop,\n "A" // a\n)'],
  ['f(\n Shop,\n "A" // a\n)', "", "CB", 'f(\n Shop,\n "A", // a\n "B",\n "C"\n)'],
  ['f(\n Shop,\n "A"\n)', "A", "B", 'f(\n Shop,\n "B"\n)'],
  ['f(\n Shop,\n "A",\n)', "A", "", "f(\n Shop,\n)"],
  ['f(Shop,\n "A")', "", "B", 'f(Shop,\n "A",\n "B")'],
])("%j without %j and with %j", (text, removed, added, expected) => {
  expect(editList(text, removed.split(""), added.split(""))).toBe(expected);
});
