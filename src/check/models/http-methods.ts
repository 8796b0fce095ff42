import { METHODS } from "node:http";

/** The names of the methods with which a framework may register a route. */
export const HTTP_METHODS: readonly string[] = ["all", ...METHODS.map((method) => method.toLowerCase())];
