import type { Contract } from "../core/entry.ts";
import {
  describeErrors,
  type ErrorDescription,
  type KeyDescription,
} from "../description/describe-errors.ts";
import { escapeMarkdown } from "../wire/openapi/escape-markdown.ts";

/**
 * Returns a Markdown reference page for `contract`: a table of its errors, then a section for each.
 *
 * @example
 * writeFileSync("errors.md", toMarkdown(Shop));
 */
export function toMarkdown(contract: Contract): string {
  const errors = Object.entries(describeErrors(contract).errors);
  const rows = errors.map(([code, { httpStatus, status, message }]) => [
    `[\`${code}\`](#${code.toLowerCase()})`,
    String(httpStatus),
    `\`${status}\``,
    escapeMarkdown(message),
  ]);
  const summary = formatTable(["Code", "HTTP status", "Status", "Message"], rows);
  return `${["# Errors", summary, ...errors.flatMap(formatSection)].join("\n\n")}\n`;
}

function formatSection([code, error]: [string, ErrorDescription]): string[] {
  const { description = "", deprecated, message, httpStatus, status, domain, close, data = {} } = error;
  const bullets = [
    deprecated !== undefined && `- **Deprecated:** ${escapeMarkdown(deprecated)}`,
    `- Message: ${escapeMarkdown(message)}`,
    `- HTTP status: ${httpStatus}`,
    `- Connect and gRPC status: \`${status}\``,
    domain && `- Domain: ${escapeMarkdown(domain)}`,
    close &&
      `- WebSocket close: ${close.code}, with ${close.reason ? `the reason ${escapeMarkdown(close.reason)}` : "no reason"}`,
  ].filter(Boolean);
  const rows = Object.entries(data).flatMap(([name, key]) => createKeyRows(name, key));
  const table =
    rows.length > 0 ? formatTable(["Key of `data`", "Type", "Always present", "Checks"], rows) : "";
  return [`## \`${code}\``, escapeMarkdown(description), bullets.join("\n"), table].filter(Boolean);
}

/** Returns a row for `key`, then one for each nested value, such as `items[].sku`. */
function createKeyRows(path: string, key: KeyDescription): string[][] {
  return [
    [path, formatType(key), key.optional ? "no" : "yes", key.checks.join(", ")].map(escapeCell),
    ...(key.items ? createKeyRows(`${path}[]`, key.items) : []),
    ...Object.entries(key.keys ?? {}).flatMap(([name, inner]) => createKeyRows(`${path}.${name}`, inner)),
  ];
}

function formatType({ type, options, nullable }: KeyDescription): string {
  const types = options?.map((option) => JSON.stringify(option)) ?? [type];
  return (nullable ? [...types, "null"] : types).join(" or ");
}

/** A cell must stay on one line. */
function escapeCell(text: string): string {
  return escapeMarkdown(text.replace(/[\r\n]/g, " "));
}

function formatTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
