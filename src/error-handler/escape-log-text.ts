/** C0 and C1 controls, and the line and paragraph separators. */
const CONTROL = /[^ -~\xa0-\u2027\u202a-\uffff]/g;
const ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Escapes the control characters of `text`, so that it cannot forge a log line, and truncates it to `maxLength`. */
export function escapeLogText(text: string, maxLength: number): string {
  const escaped = text.slice(0, maxLength + 1).replace(CONTROL, escapeControl);
  return escaped.length > maxLength ? `${escaped.slice(0, maxLength - 1).toWellFormed()}…` : escaped;
}

function escapeControl(control: string): string {
  return ESCAPES[control] ?? `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
