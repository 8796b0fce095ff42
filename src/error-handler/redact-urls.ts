/** A substring without whitespace or the delimiters that no escaped URL contains. */
const TOKEN = /[^\s"<>`]+/g;
/** An unescaped query may contain those. It then extends from its first parameter to the last one on its line. */
const FIRST_PARAMETER = /\?[\w$%.[\]-]{1,64}=/;
const UP_TO_LAST_PARAMETER = /^.*&[\w$%.[\]-]{1,64}=\S*|^\S*/;

const CREDENTIALS = /(?<=:\/\/)[^/?#]*@/g;
/**
 * An unescaped password may contain `/`, `?` or `#`. If an `@` follows one of those, the end of the password is
 * ambiguous, so only the scheme is kept. A port differs from a password in having only digits.
 */
const AMBIGUOUS_PASSWORD = /^[^/?#:@[]*:(?!\d*[/?#])[^/?#]*[/?#].*@/;

/** Credentials whose password has a delimiter of `TOKEN`. A port, and a colon that ends a clause, are excluded. */
const UNESCAPED_CREDENTIALS = /(?<=:\/\/)[^\s/?#:@[]*:(?!\s|\d*[/?#]|\d+["'),:;]{0,3}\s)[^@\n\r]{1,256}@/g;
/** A `?` also ends a sentence and is a placeholder in SQL, so without a scheme or a path a query starts with a parameter. */
const QUERY_START = /[?#][\w$%.[\]&+~/-]{1,256}=/;

/** The characters that may follow a URL in a sentence or a stack frame. */
const URL_SUFFIX = /(?::\d{1,7}:\d{1,7})?[').,;:\]]{0,3}$/;

/** Removes the credentials and the query from every URL or path in `text`, because they often contain a key. */
export function redactUrls(text: string): string {
  if (!/[?#]|:\/\//.test(text)) return text;
  const joined = text.replace(UNESCAPED_CREDENTIALS, (credentials) => credentials.replace(/[\s"<>`]/g, "+"));
  return joined.replace(/.+/g, joinQuery).replace(TOKEN, (token) => {
    const authorityIndex = token.indexOf("://") + 3;
    if (authorityIndex > 2 && AMBIGUOUS_PASSWORD.test(token.slice(authorityIndex)))
      return `${token.slice(0, authorityIndex)}…`;
    const url = token.replace(CREDENTIALS, "");
    const delimiter = url.search(/[?#]/);
    const hasParameter = url.includes("=", delimiter);
    const isUrlQuery =
      url.lastIndexOf("://", delimiter) >= 0
        ? url[delimiter] === "?" || hasParameter
        : hasParameter && (url.lastIndexOf("/", delimiter) >= 0 || url.includes("&", delimiter));
    const start = isUrlQuery ? delimiter : url.search(QUERY_START);
    return start < 0 ? url : url.slice(0, start) + (URL_SUFFIX.exec(url.slice(start).slice(-20))?.[0] ?? "");
  });
}

/** Joins the first query in `line` into one token, so that all of it is redacted. */
function joinQuery(line: string): string {
  const start = line.search(FIRST_PARAMETER);
  if (start < 0) return line;
  // A trailing quote delimits the URL, so it is kept.
  const replaceDelimiters = (query: string): string => query.replace(/\s|["<>`](?![,.:;)]?$)/g, "+");
  return line.slice(0, start) + line.slice(start).replace(UP_TO_LAST_PARAMETER, replaceDelimiters);
}
