/** An escape, a character class or one character, with an optional `*` or `+` quantifier. */
const TOKEN = /(\\.|\[(?:\\.|[^\\\]])*\]|.)([*+]?)/gsy;

/**
 * Whether the pattern `source` accepts the same strings with the `u` flag, which JSON Schema validators set.
 * With that flag some escapes are errors, and an emoji is one character where it was two.
 */
export function isPortablePattern(source: string): boolean {
  try {
    new RegExp(source, "u");
  } catch {
    return false;
  }
  if (/[\ud800-\udfff]|\\u[d-f]/i.test(source)) return false;
  // A token that matches half a surrogate pair is safe only with a `*` or `+`, which does not count matches.
  return [...source.matchAll(TOKEN)].every(
    ([, token = "", quantifier]) => quantifier || !/^\.|^\[\^|\\[DSW]/.test(token),
  );
}
