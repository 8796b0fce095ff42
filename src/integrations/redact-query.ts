// Removes the bound values from the messages of database libraries. It keeps the shape of the query and the constraint.
import type { ForeignError } from "../core/foreign-error.ts";

const SQL_STATEMENT =
  /^[\s(]{0,64}(?:select|insert|update|delete|replace|merge|with|call|create|alter|truncate|set)\s/i;
/** A sentence may start like a statement, so one of these must follow. An error with no `code` needs the second. */
const SQL_PUNCTUATION = /['"`*=(]/;
const SQL_OPERATOR = /[`*=]|\b(?:from|into) "/;
const DRIZZLE_PREFIX = "Failed query: ";
/** What follows the value in MySQL's messages, such as "Duplicate entry 'x' for key 'users.email'". */
const MYSQL_SUFFIX = / for (?:key|column) '[^']{1,200}'(?: at row \d{1,10})?$/;
/** The start of a MySQL message that quotes only identifiers. */
const MYSQL_IDENTIFIER = /^[^']{0,80}\b(?:column|table|field|constraint|database|user) '/i;

/** Returns `message`, which is that of `error`, without the values of a query. */
export function redactQuery(error: ForeignError, message: string): string {
  const { query, params, sqlMessage, code } = error;
  const drizzleIndex = message.indexOf(DRIZZLE_PREFIX);
  if (drizzleIndex >= 0) {
    const start = drizzleIndex + DRIZZLE_PREFIX.length;
    // An application's error may repeat Drizzle's message without having its fields.
    const end = message.indexOf("\nparams: ", start);
    const sql =
      typeof query === "string" && Array.isArray(params) ? query : end > 0 && message.slice(start, end);
    if (sql) return message.slice(0, start) + redactSql(sql);
  }
  // mysql2. knex puts the query, with its values, before the driver's message.
  if (typeof sqlMessage === "string") {
    const sql = message.endsWith(sqlMessage) ? message.slice(0, message.length - sqlMessage.length) : message;
    return redactSql(sql, true) + redactMysqlMessage(sqlMessage);
  }
  if (typeof error.clientVersion === "string") return redactPrismaMessage(message);
  // MongoDB quotes keys and documents.
  if (error.errorResponse || error.writeErrors) return redactQuoted(redactBetween(message, /\{/, /\}/));
  // PostgreSQL quotes the value in a data exception, which is SQLSTATE class 22, and in a syntax error.
  const quotesValue = typeof error.severity === "string" && /^(?:22|42601)/.test(code as string);
  if (!isKnexMessage(message, code !== undefined)) return quotesValue ? redactQuoted(message) : message;
  const driverIndex = message.indexOf(" - ");
  return quotesValue
    ? redactSql(message.slice(0, driverIndex) + redactQuoted(message.slice(driverIndex)), false)
    : redactSql(message);
}

/** knex puts the query, after its comment, and then " - " before the driver's message. It adds no field. */
function isKnexMessage(message: string, hasCode: boolean): boolean {
  const start = message.startsWith("/*") ? message.indexOf("*/") + 2 : 0;
  const sql = message.slice(start, Math.max(message.lastIndexOf(" - "), 0));
  return SQL_STATEMENT.test(sql) && (hasCode ? SQL_PUNCTUATION : SQL_OPERATOR).test(sql);
}

/**
 * Replaces each literal in `sql` with `?`. An unterminated string extends to the end.
 * @param isMysql Defaults to whether the first quote is MySQL's backtick, because no library names its dialect.
 */
function redactSql(sql: string, isMysql = /['"`]/.exec(sql)?.[0] === "`"): string {
  const tokens = /['"`]|\$\w{0,64}\$|[\w$]+(?:\.\d+)?/g;
  let [result, start] = ["", 0];
  for (let match = tokens.exec(sql); match; match = tokens.exec(sql)) {
    const [token] = match;
    const isQuote = /^['"`]$|^\$\w*\$$/.test(token);
    if (isQuote) {
      const hasEscapes = isMysql
        ? token !== "`"
        : /\bE$/i.test(sql.slice(Math.max(match.index - 2, 0), match.index));
      tokens.lastIndex = findQuoteEnd(sql, token, tokens.lastIndex, hasEscapes);
    }
    const isLiteral = isQuote ? token !== "`" && (isMysql || token !== '"') : /^\d/.test(token);
    if (!isLiteral) continue;
    result += `${sql.slice(start, match.index)}?`;
    start = tokens.lastIndex;
  }
  return result + sql.slice(start);
}

/** Returns the index after the `quote` that closes the string at `start`. A doubled quote is an escape. */
function findQuoteEnd(sql: string, quote: string, start: number, hasEscapes: boolean): number {
  for (let index = start; index < sql.length; index++) {
    if (hasEscapes && sql[index] === "\\") index++;
    else if (sql.startsWith(quote, index) && sql[++index] !== quote) return index + quote.length - 1;
  }
  return sql.length;
}

function redactMysqlMessage(message: string): string {
  if (MYSQL_IDENTIFIER.test(message)) return message;
  const suffix = MYSQL_SUFFIX.exec(message.slice(-256))?.[0] ?? "";
  return redactBetween(message.slice(0, message.length - suffix.length), /'/, /'/) + suffix;
}

/** Prisma prints source code and the arguments between the call that failed and the reason. */
function redactPrismaMessage(message: string): string {
  const call = /^\s{0,2}(Invalid `[^`\n]{1,200}` invocation)/.exec(message)?.[1];
  // After a raw query it repeats the driver's message, which may have a value without quotes.
  const driverIndex = message.indexOf("Message: `");
  const text = redactQuoted(
    driverIndex < 0 ? message : `${message.slice(0, driverIndex)}Message: ?`,
  ).trimEnd();
  return call ? `${call}: ${text.slice(text.lastIndexOf("\n") + 1)}` : text;
}

function redactQuoted(message: string): string {
  return redactBetween(message, /['"]/, /['"]/);
}

/** Replaces the first `opener` through the last `closer`, because a driver does not escape the value between them. */
function redactBetween(message: string, opener: RegExp, closer: RegExp): string {
  const start = message.search(opener);
  if (start < 0) return message;
  let end = message.length - 1;
  while (end > start && !closer.test(message.charAt(end))) end--;
  return `${message.slice(0, start)}?${end > start ? message.slice(end + 1) : ""}`;
}
