// Opens a project and those that it references, and summarizes their files.
import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { API, Project, Snapshot } from "typescript/sync";
import { assertHeapAvailable } from "../heap.ts";
import { createSummarizer } from "../summaries/summarize-file.ts";
import { UsageError } from "../usage-error.ts";
import type { Facts } from "./facts.ts";
import type { Compiler } from "./load-compiler.ts";
import { createPackageFinder, isSourceFile } from "./packages.ts";
import { getDisplayPath, type LoadedFile, readProject } from "./read-project.ts";

export type ProgressListener = (activity: string) => void;

export interface LoadedProject {
  readonly config: string;
  readonly references: readonly string[];
  readonly facts: Facts;
}

/** The compiler's diagnostics for a project that has no files of its own. */
const NO_INPUTS = new Set([18002, 18003]);

/** Returns the absolute path of the tsconfig that `path` names or contains. */
export function resolveConfig(path: string): string {
  const file = resolve(existsSync(path) && statSync(path).isDirectory() ? join(path, "tsconfig.json") : path);
  if (!existsSync(file))
    throw new UsageError(`${getDisplayPath(file)} does not exist. Name the project's tsconfig with -p.`);
  return file.replaceAll("\\", "/");
}

export class Workspace implements Disposable {
  readonly #ts: Compiler;
  #api: API;
  readonly #config: string;
  readonly #summarize: ReturnType<typeof createSummarizer>;
  readonly #filesByConfig = new Map<string, Map<string, LoadedFile>>();
  #snapshot: Snapshot | undefined;
  #versionCount = 0;

  constructor(ts: Compiler, config: string) {
    this.#ts = ts;
    this.#api = new ts.API({ cwd: process.cwd() });
    this.#config = config;
    this.#summarize = createSummarizer(ts);
  }

  [Symbol.dispose](): void {
    this.#api.close();
  }

  /** Returns the projects, each before those that it references. */
  load(onProgress: ProgressListener): LoadedProject[] {
    const references = new Map<string, string[]>();
    const order: string[] = [];
    const open = (config: string): void => {
      if (references.has(config)) return;
      onProgress(`Loading ${getDisplayPath(config)}`);
      const paths = (this.#openProject(config).program.getProjectReferences() ?? []).map(({ path }) =>
        resolveConfig(path),
      );
      references.set(config, paths);
      paths.forEach(open);
      order.unshift(config);
    };
    open(this.#config);
    const findPackage = createPackageFinder(order);
    return order.map((config) => {
      const project = this.#snapshot?.getConfiguredProject(config) as Project;
      const files = this.#loadFiles(config, project, () => onProgress(`Reading ${getDisplayPath(config)}`));
      return {
        config,
        references: references.get(config) ?? [],
        facts: readProject(this.#ts, this.#api, project, files, findPackage),
      };
    });
  }

  #openProject(config: string): Project {
    if (!this.#snapshot?.getConfiguredProject(config)) {
      const previous = this.#snapshot;
      this.#snapshot =
        previous?.update({ openProjects: [config] }) ?? this.#api.createSnapshot({ openProjects: [config] });
      previous?.dispose();
    }
    const project = this.#snapshot.getConfiguredProject(config);
    if (!project) throw new UsageError(`${getDisplayPath(config)} cannot be read as a tsconfig.`);
    const diagnostic = project.program
      .getConfigFileParsingDiagnostics()
      .find(({ code }) => !NO_INPUTS.has(code));
    if (diagnostic)
      throw new UsageError(
        `${getDisplayPath(config)} is invalid: ${diagnostic.text.replaceAll(/\s+/g, " ")}`,
      );
    return project;
  }

  #loadFiles(config: string, { program }: Project, onProgress: () => void): Map<string, LoadedFile> {
    const previousFiles = this.#filesByConfig.get(config) ?? new Map<string, LoadedFile>();
    const files = new Map<string, LoadedFile>();
    let haveTypesChanged = false;
    for (const path of program.getSourceFileNames().filter(isSourceFile)) {
      const previous = previousFiles.get(path);
      const source = program.getSourceFile(path);
      if (!source) continue;
      const isSame = previous?.source === source;
      const file = isSame
        ? previous
        : {
            ...this.#summarize(source),
            source,
            version: this.#versionCount++,
            queryResults: new Map(),
            modules: undefined,
          };
      haveTypesChanged ||= !isSame && (!previous || getTypeSurface(previous) !== getTypeSurface(file));
      files.set(path, file);
      onProgress();
      if (!isSame) assertHeapAvailable();
    }
    for (const file of haveTypesChanged || files.size !== previousFiles.size ? files.values() : []) {
      file.queryResults.clear();
      file.modules = undefined;
    }
    this.#filesByConfig.set(config, files);
    return files;
  }

  /** Makes the next `load` read `paths` again, or every file if that is `undefined`. */
  update(paths: readonly string[] | undefined): void {
    const isKnown = (path: string): boolean =>
      this.#filesByConfig.values().some((files) => files.has(path.replaceAll("\\", "/")));
    const isEdit = !!paths?.every((path) => isKnown(path) && existsSync(path));
    const previous = this.#snapshot;
    if (paths && isEdit) {
      this.#snapshot = previous?.update({ fileNotifications: { changed: [...paths] }, ensurePrograms: true });
      previous?.dispose();
      return;
    }
    // Any other change may affect which files a project has and how its imports resolve, so the compiler starts again.
    this.#api.close();
    this.#api = new this.#ts.API({ cwd: process.cwd() });
    this.#snapshot = undefined;
    this.#filesByConfig.clear();
  }

  /** Returns a source file that has a syntax error, if there is one. */
  findSyntaxError(): string | undefined {
    return this.#filesByConfig
      .entries()
      .flatMap(
        ([config, files]) => this.#getProgram(config)?.getSyntacticDiagnostics([...files.keys()]) ?? [],
      )
      .find(() => true)?.fileName;
  }

  #getProgram(config: string): Project["program"] | undefined {
    return this.#snapshot?.getConfiguredProject(config)?.program;
  }

  /** Returns the source files and the tsconfigs, with those that they extend. */
  getInputs(): Set<string> {
    const configs = [this.#config, ...this.#filesByConfig.keys()];
    return new Set(
      configs
        .flatMap((config) => [
          config,
          ...(this.#getProgram(config)?.getConfigFileNames() ?? []),
          ...(this.#filesByConfig.get(config)?.keys() ?? []),
        ])
        .map((path) => resolve(path)),
    );
  }

  /** Returns each directory that holds a tsconfig or a source file, and whether new files may appear below it. */
  getDirectories(): [directory: string, isRecursive: boolean][] {
    const sources = new Set(Array.from(this.getInputs(), (path) => dirname(path)));
    const roots = [this.#config, ...this.#filesByConfig.keys()].map((config): [string, boolean] => [
      resolve(dirname(config)),
      true,
    ]);
    return [...roots, ...Array.from(sources, (directory): [string, boolean] => [directory, false])];
  }
}

/** Returns the text of `file` that can affect a type in another file. */
function getTypeSurface({ source: { text }, summary: { opaqueRanges } }: LoadedFile): string {
  const bounds = [0, ...opaqueRanges, text.length];
  return bounds.flatMap((start, i) => (i % 2 ? [] : text.slice(start, bounds[i + 1]))).join("\0");
}
