// Seeded text in several scripts, for tests and benchmarks.

/** Creates a seeded pseudorandom generator that returns integers below `bound`. */
export function createRandom(seed: number): (bound: number) => number {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

const SCRIPTS = {
  ascii: Array.from("abcdefghijklmnopqrstuvwxyzABCXYZ0189    .,'"),
  turkish: Array.from("şğıİöüçŞĞaeklmnr "),
  japanese: Array.from("部屋は満員ですしばらくお待ちくださいサーバー接続。"),
  emoji: Array.from("😀🎉🚀🔥𝄞🧪"),
  // The first and last code point of each width, and characters that a table could get wrong.
  mixed: Array.from(
    ' ~\xa0\u07ff\u0800\ud7ff\ue000\uffff\u{10000}\u{10ffff}aş部😀"\\`$|\u0301\u200d\u2028\ufeff\ufffd',
  ),
};
export type Script = keyof typeof SCRIPTS;
export const SCRIPT_NAMES = Object.keys(SCRIPTS) as Script[];

export const getByteLength = (text: string): number => new TextEncoder().encode(text).length;

type Random = ReturnType<typeof createRandom>;

export function pickRandom<T>(random: Random, items: readonly T[]): T {
  return items[random(items.length)] as T;
}

export function generateTextOfLength(random: Random, script: Script, characters: number): string {
  return Array.from({ length: characters }, () => pickRandom(random, SCRIPTS[script])).join("");
}

/** Returns well-formed text of exactly `bytes` bytes, padded with ASCII where a character of `script` does not fit. */
export function generateTextOfBytes(random: Random, script: Script, bytes: number): string {
  let text = "";
  for (let remainingBytes = bytes; remainingBytes > 0;) {
    const character = pickRandom(random, SCRIPTS[script]);
    const next = getByteLength(character) <= remainingBytes ? character : "x";
    text += next;
    remainingBytes -= getByteLength(next);
  }
  return text;
}
