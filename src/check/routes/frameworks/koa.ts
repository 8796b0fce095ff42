import { HTTP_METHODS } from "../../models/http-methods.ts";
import { type Framework, formatRouteName, getText, readMethodCall } from "./framework.ts";

export const koa: Framework = {
  packageNames: ["@koa/router", "koa__router", "koa"],
  names: [...HTTP_METHODS, "del", "register", "use", "param"],
  read(call, { name, packageName }, index) {
    if (packageName === "koa" && name !== "use") return [];
    if (name !== "register") return readMethodCall(call, name === "del" ? "delete" : name, index);
    const [path, methods] = call.args;
    const routeName = formatRouteName(getText(index, methods), getText(index, path));
    return [{ kind: "route", call, name: routeName, handlers: call.args.slice(2, 3), mayFallThrough: true }];
  },
};
