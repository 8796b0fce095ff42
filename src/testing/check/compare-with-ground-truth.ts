import { generateProgram, RUNNER } from "./generate.ts";
import { OPTIONS, Project } from "./project.ts";

type Truth = Record<string, { canThrow: string[]; undeclared: string[]; paths: number }>;

/** Checks a generated program, runs it down every path, and compares the two. */
export function compareWithGroundTruth(seed: number, count: number) {
  const files = generateProgram(seed, count);
  const project = new Project({
    ...files,
    "run.js": RUNNER,
    "tsconfig.json": { compilerOptions: { ...OPTIONS, outDir: "out" } },
  });
  try {
    const compiled = project.tsc();
    const ran = project.node("run.js");
    if (compiled.status !== 0 || ran.status !== 0)
      throw new Error(`seed ${seed}: ${compiled.stdout}${ran.stderr}`);
    const truth: Truth = JSON.parse(ran.stdout);
    const checked = new Map(project.operations().map((each) => [each.name, each]));
    const tally = {
      misses: [] as string[],
      falseFindings: [] as string[],
      findings: 0,
      unfollowed: 0,
      paths: 0,
    };
    for (const [name, real] of Object.entries(truth)) {
      const found = checked.get(name)!;
      const lacking = (codes: string[], among: string[]) =>
        codes.filter((code) => !among.includes(code)).map((code) => `seed ${seed}, ${name}: ${code}`);
      // An unfollowed place is no excuse here, because the generator writes only what the command claims to follow.
      tally.misses.push(
        ...lacking(real.canThrow, found.canThrow),
        ...lacking(real.undeclared, found.undeclared),
      );
      tally.falseFindings.push(...lacking(found.undeclared, real.undeclared));
      tally.findings += found.undeclared.length;
      tally.unfollowed += found.unfollowed.length;
      tally.paths += real.paths;
    }
    return tally;
  } finally {
    project.remove();
  }
}
