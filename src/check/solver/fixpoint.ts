// Solves monotone equations on demand, one strongly connected component at a time (Tarjan's algorithm).
import { assertHeapAvailable } from "../heap.ts";
import { UsageError } from "../usage-error.ts";
import { EMPTY, merge, type Value } from "./value.ts";

export class Cell {
  readonly compute: (previous: Value) => Value;
  /** The value if the component's solution is empty. */
  fallback: Value | undefined;
  value = EMPTY;
  /** Its index on the stack of unsolved cells, or -1 until it is visited. */
  index = -1;
  lowLink = -1;
  isDirty = true;
  isSolved = false;
  dependents: Set<Cell> | undefined;
  /** Cells that it has read, and that have not been visited. */
  pending: Cell[] | undefined;

  constructor(compute: Cell["compute"], fallback?: Value) {
    this.compute = compute;
    this.fallback = fallback;
  }
}

/** Past this nesting, a cell is visited after its reader returns, so that a long chain of calls cannot overflow the stack. */
const MAX_NESTING = 30;
const CHECK_INTERVAL = 256;

export class Fixpoint {
  readonly #stack: Cell[] = [];
  readonly #maxEvaluations: number;
  readonly #onProgress: () => void;
  #evaluationCount = 0;
  #nesting = 0;
  #reader: Cell | undefined;
  /** The cell that is being visited. It differs from `#reader` while its component is iterated. */
  #visited: Cell | undefined;

  constructor(maxEvaluations: number, onProgress: () => void) {
    this.#maxEvaluations = maxEvaluations;
    this.#onProgress = onProgress;
  }

  /** Returns the value of `cell`. Inside another cell's `compute`, it may be incomplete, and that cell is then computed again. */
  read(cell: Cell): Value {
    if (cell.isSolved) return cell.value;
    if (cell.index < 0 && this.#nesting < MAX_NESTING) this.#visit(cell);
    if (!cell.isSolved && this.#reader && this.#visited) {
      (cell.dependents ??= new Set()).add(this.#reader);
      if (cell.index < 0) (this.#visited.pending ??= []).push(cell);
      else this.#visited.lowLink = Math.min(this.#visited.lowLink, cell.lowLink);
    }
    return cell.value;
  }

  #visit(start: Cell): void {
    const path: Cell[] = [];
    const enter = (cell: Cell): void => {
      cell.index = cell.lowLink = this.#stack.push(cell) - 1;
      path.push(cell);
    };
    this.#nesting++;
    enter(start);
    for (let cell = path.at(-1); cell; cell = path.at(-1)) {
      const next = cell.pending?.at(-1);
      if (next && next.index < 0) {
        enter(next);
      } else if (next) {
        cell.pending?.pop();
        if (!next.isSolved) cell.lowLink = Math.min(cell.lowLink, next.lowLink);
      } else if (cell.isDirty) {
        this.#evaluate(cell, cell);
      } else if (cell.lowLink < cell.index || this.#tryComplete(cell)) {
        path.pop();
      }
    }
    this.#nesting--;
  }

  /** Iterates the component of `root` once, callees first. Returns true, and marks it as solved, if nothing was left to do. */
  #tryComplete(root: Cell): boolean {
    const stack = this.#stack;
    let isStable = true;
    for (let i = stack.length - 1; i >= root.index; i--) {
      const member = stack[i] as Cell;
      if (!member.isDirty) continue;
      isStable = false;
      this.#evaluate(member, root);
    }
    for (let i = root.index; isStable && i < stack.length; i++) {
      const member = stack[i] as Cell;
      if (member.fallback && member.value === EMPTY) {
        this.#update(member, member.fallback);
        isStable = false;
      }
    }
    if (!isStable) return false;
    for (const member of stack.splice(root.index)) {
      member.isSolved = true;
      member.dependents = undefined;
    }
    return true;
  }

  #evaluate(cell: Cell, visited: Cell): void {
    if (++this.#evaluationCount % CHECK_INTERVAL === 0 || this.#evaluationCount > this.#maxEvaluations)
      this.#checkLimits();
    const outerReader = this.#reader;
    const outerVisited = this.#visited;
    this.#reader = cell;
    this.#visited = visited;
    cell.isDirty = false;
    const value = cell.compute(cell.value);
    this.#reader = outerReader;
    this.#visited = outerVisited;
    this.#update(cell, value);
  }

  #update(cell: Cell, value: Value): void {
    const merged = merge(cell.value, value);
    if (merged === cell.value) return;
    cell.value = merged;
    if (cell.dependents) for (const dependent of cell.dependents) dependent.isDirty = true;
  }

  #checkLimits(): void {
    this.#onProgress();
    if (this.#evaluationCount > this.#maxEvaluations)
      throw new UsageError(
        `the analysis reached its limit of ${this.#maxEvaluations} evaluations. Check a smaller project with -p.`,
      );
    assertHeapAvailable();
  }
}
