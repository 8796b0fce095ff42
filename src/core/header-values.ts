// Validation of the header values that are sent with an error.
import type { Digit } from "../values/tables.ts";

/** True for 1 to 4096 characters of printable ASCII that are not all spaces. */
export function isHeaderValue(value: unknown): value is string {
  return typeof value === "string" && /^(?! *$)[ -~]{1,4096}$/.test(value);
}

type Weekday = "Mon" | "Tue" | "Wed" | "Thu" | "Fri" | "Sat" | "Sun";
type Month = "Jan" | "Feb" | "Mar" | "Apr" | "May" | "Jun" | "Jul" | "Aug" | "Sep" | "Oct" | "Nov" | "Dec";
type TwoDigits = `${Digit}${Digit}`;

type AllDigits<S> = S extends `${infer First}${infer Rest}`
  ? First extends Digit
    ? AllDigits<Rest>
    : false
  : true;

/** Whether a literal is an integer number of seconds, or has the form of an HTTP date: `Mon, 04 Jan 2027 09:30:00 GMT`. */
export type IsRetryAfter<S extends string> =
  S extends `${infer DayName}, ${infer Day} ${infer MonthName} ${infer Y1}${infer Y2}${infer Year} ${infer H}:${infer M}:${infer Sec} GMT`
    ? [DayName, MonthName, Day | `${Y1}${Y2}` | Year | H | M | Sec] extends [Weekday, Month, TwoDigits]
      ? true
      : false
    : AllDigits<S>;

export function isRetryAfter(value: string): boolean {
  return /^(?:\d+|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun), \d\d (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) \d{4} \d\d:\d\d:\d\d GMT)$/.test(
    value,
  );
}
