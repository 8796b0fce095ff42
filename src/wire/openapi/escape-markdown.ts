/**
 * Escapes `text` for CommonMark, so that it renders literally: never as markup, HTML, a link or a table delimiter.
 * A line break becomes a hard break, which is valid in a paragraph but not in a table cell.
 */
export function escapeMarkdown(text: string): string {
  return text
    .trim()
    .split(/\r\n?|\n/)
    .map((line) =>
      line
        .trim()
        .replace(/[\\`*[\]<>|&~#$@{}]|_(?![\p{L}\d])|(?<![\p{L}\d])_|:(?=\S)|(?<=www)\./giu, "\\$&")
        // At the start of a line, these would begin a list or underline a heading.
        .replace(/^[-+=]/, "\\$&")
        .replace(/^(\d+)([.)])/, "$1\\$2"),
    )
    .join("\\\n");
}
