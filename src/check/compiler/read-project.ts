// Runs the solver's queries on one project. Results are cached with their file, so that `--watch` can reuse them.
import { dirname, relative } from "node:path";
import type { CallExpression, Node, SourceFile } from "typescript/ast";
import type { API, Project, Symbol, Type } from "typescript/sync";
import { getOrCreate, memoize } from "../memoize.ts";
import type { SummarizedFile } from "../summaries/summarize-file.ts";
import type { FileSummary, Site } from "../summaries/summary.ts";
import type { Candidate, Facts } from "./facts.ts";
import { createImplementationFinder } from "./find-implementations.ts";
import { getOperationName } from "./get-operation-name.ts";
import type { Compiler } from "./load-compiler.ts";
import type { PackageFinder } from "./packages.ts";
import { createErrorReader } from "./read-errors.ts";
import { getUnionMembers, TypeReader } from "./type-reader.ts";

export interface LoadedFile extends SummarizedFile {
  readonly source: SourceFile;
  /** Differs for each file, and changes when its cached results are discarded. */
  version: number;
  /** The compiler's results, by query and by the index of the site. */
  readonly queryResults: Map<string, Map<number, unknown>>;
  /** The path that each specifier resolves to. */
  modules: Map<string, string | undefined> | undefined;
}

export function readProject(
  ts: Compiler,
  api: API,
  { checker }: Project,
  files: ReadonlyMap<string, LoadedFile>,
  findPackage: PackageFinder,
): Facts {
  const reader = new TypeReader(ts, checker, findPackage);
  const errorReader = createErrorReader(reader);
  const getFile = (path: string): LoadedFile => files.get(path) as LoadedFile;
  const getNode = ({ file, index }: Site): Node => getFile(file).nodes[index] as Node;
  const getType = memoize((node: Node): Type => checker.getTypeAtLocation(node));
  const findImplementations = createImplementationFinder(api, reader, getNode);
  const symbols = new Map<Node, Symbol | undefined>();

  function runQuery<Result>(query: string, site: Site, compute: (node: Node) => Result): Result {
    const queryResults = getOrCreate(
      getFile(site.file).queryResults,
      query,
      () => new Map<number, unknown>(),
    );
    return getOrCreate(queryResults, site.index, () => compute(getNode(site))) as Result;
  }

  function getNameNode(node: Node): Node {
    return ts.isPropertyAccessExpression(node)
      ? node.name
      : ts.isElementAccessExpression(node)
        ? node.argumentExpression
        : node;
  }

  /** Queries the symbols of `node` and of the methods that its file calls, in one request. */
  function fetchSymbols(node: Node): void {
    const { summary } = getFile(node.getSourceFile().fileName);
    const nodes = new Set([node]);
    if (!symbols.has(node.getSourceFile())) {
      symbols.set(node.getSourceFile(), undefined);
      // An upper-case name is most likely a contract's code, which needs no symbol.
      for (const { callee, calleeSite } of summary.calls)
        if (callee.kind === "access" && callee.object.kind !== "this" && /[a-z]/.test(callee.name ?? ""))
          nodes.add(getNode(calleeSite));
    }
    const results = checker.getSymbolAtLocation(Array.from(nodes, getNameNode));
    [...nodes].forEach((each, i) => symbols.set(each, results[i]));
  }

  function getSymbol(node: Node): Symbol | undefined {
    // A destructured name is a variable of the project, whose type shows what it holds.
    if (ts.isBindingElement(node.parent)) return getType(node).getSymbol();
    if (!symbols.has(node)) fetchSymbols(node);
    const symbol = symbols.get(node);
    return symbol && reader.resolveAlias(symbol);
  }

  const modulePaths = new Map<string, string | undefined>();
  function resolveModules({ summary }: LoadedFile): Map<string, string | undefined> {
    const getKey = (specifier: string): string => `${dirname(summary.path)}\0${specifier}`;
    const missing = [...summary.specifiers].filter(([specifier]) => !modulePaths.has(getKey(specifier)));
    const results =
      missing.length > 0 ? checker.getSymbolAtLocation(missing.map(([, site]) => getNode(site))) : [];
    for (const [i, [specifier]] of missing.entries()) {
      const declaration = results[i]?.declarations.find(({ kind }) => kind === ts.SyntaxKind.SourceFile);
      modulePaths.set(getKey(specifier), declaration && pathsByKey.get(declaration.path));
    }
    return new Map(
      Array.from(summary.specifiers.keys(), (specifier) => [specifier, modulePaths.get(getKey(specifier))]),
    );
  }
  // On a case-insensitive file system, a declaration's path is in lower case.
  const pathsByKey = new Map(Array.from(files, ([path, { source }]) => [source.path as string, path]));

  /** Identifies `candidates` and the text of their files. */
  const getCandidatesKey = memoize((candidates: readonly Candidate[]): string =>
    candidates
      .map(({ site, parentSite }) => `${getFile(parentSite.file).version} ${parentSite.index} ${site.index}`)
      .join(),
  );

  return {
    files: new Map(Array.from(files, ([path, { summary }]): [string, FileSummary] => [path, summary])),
    resolveModule(path, specifier) {
      const file = getFile(path);
      return files.get((file.modules ??= resolveModules(file)).get(specifier) ?? "")?.summary;
    },
    getSymbol: (site) =>
      runQuery("symbol", site, (node) => {
        const symbol = getSymbol(node);
        return symbol && reader.readSymbol(symbol);
      }),
    getSignature: (site) =>
      runQuery("signature", site, (node) => {
        const symbol = getSymbol(node);
        const origin = reader.getOrigin(symbol?.declarations[0]) ?? "project";
        return symbol && origin !== "project"
          ? reader.readSignature(symbol)
          : reader.readSignatureOfType(getType(node));
      }),
    getType: (site) => runQuery("type", site, (node) => reader.readType(getType(node))),
    getCallable: (site) => runQuery("callable", site, (node) => errorReader.readCallable(getType(node))),
    getContract: (site) => runQuery("contract", site, (node) => errorReader.readContract(getType(node))),
    getErrors: (site) => runQuery("errors", site, (node) => errorReader.readErrors(getType(node))),
    hasProperty: (site, name) =>
      runQuery(`has ${name}`, site, (node) => !!checker.getPropertyOfType(getType(node), name)),
    resolvesToResult: (site) =>
      runQuery("result", site, (node) =>
        getUnionMembers(checker.getAwaitedType(getType(node)) ?? getType(node)).some((member) =>
          reader
            .getTypeArguments(member)
            .some((argument) => reader.readType(argument).shapes.includes("error")),
        ),
      ),
    findImplementations(site, name, candidates) {
      const cached = runQuery(`implementations ${name}`, site, () => ({
        key: "",
        indexes: [] as readonly number[],
      }));
      const key = getCandidatesKey(candidates);
      if (cached.key !== key)
        Object.assign(cached, {
          key,
          indexes: findImplementations(getType(getNode(site)), name, candidates),
        });
      return cached.indexes;
    },
    isPlainError: (site) =>
      runQuery("plain error", site, (node) =>
        getUnionMembers(getType(node)).some(
          (member) => reader.getDeclaredName(member, "standard") === "Error",
        ),
      ),
    getArguments: (site) =>
      runQuery("arguments", site, (node) => ({
        file: site.file,
        text: getFile(site.file).source.text,
        ranges: Array.from((node as CallExpression).arguments, (each) => ({
          fullStart: each.pos,
          start: each.getStart(),
          end: each.end,
        })),
      })),
    getOperationName: (site) => getOperationName(ts, getNode(site)),
    getLocation: (site, isAtMethod) =>
      runQuery(isAtMethod ? "method location" : "location", site, (call) => {
        const isMethodCall =
          isAtMethod && ts.isCallExpression(call) && ts.isPropertyAccessExpression(call.expression);
        const node = isMethodCall ? getNameNode(call.expression) : call;
        const { line, character } = getFile(site.file).source.getLineAndCharacterOfPosition(node.getStart());
        return { file: getDisplayPath(site.file), line: line + 1, column: character + 1 };
      }),
  };
}

export function getDisplayPath(path: string): string {
  return relative(".", path).replaceAll("\\", "/");
}
