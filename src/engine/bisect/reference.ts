/**
 * The run that other runs are judged against. A later version of the program may refine what was poison or undef, and
 * may use whatever latitude the IR gave it. How much that is, for each element, is found by running the reference again
 * with other choices, which happens only once some element differs.
 */
import { defined } from '../../compiler/support/assert.ts';
import { floatToNumber } from '../../compiler/support/float.ts';
import { toSigned } from '../../compiler/support/integer.ts';
import { Random } from '../../compiler/support/random.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { elementFormat, elementSize, type ElementType } from '../../exec/launch/elements.ts';
import { DEFAULT_STEP_BUDGET, type Launch } from '../../exec/launch/launch.ts';
import { DEFINED, POISONED, UNDEFINED } from '../../exec/launch/memory.ts';
import {
  describeBuffer,
  elementAt,
  elementCount,
  isClose,
  spellElement,
  type BoundBuffer,
  type RunOptions,
  type RunResult,
} from '../../exec/launch/results.ts';
import { RunError, describeFailure, describeLane } from '../../exec/launch/run-error.ts';
import { interpret } from '../../exec/simt/interpret.ts';
import type { Latitude } from '../../exec/simt/latitude.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import type { Verdict } from '../../protocol/index.ts';
import { Doubts } from './doubts.ts';

export interface Judgement extends Pick<Verdict, 'mark' | 'reason' | 'suspects'> {
  /** Set when the mark is unknown because this step budget was too small to tell. */
  readonly spentBudget?: number;
  /** The first element that differs. */
  readonly cell?: Cell;
}

/** One element of one result buffer. */
export interface Cell {
  readonly key: string;
  readonly index: number;
}

const DIRECTIONS: Readonly<Record<Latitude['varies'], readonly Latitude['direction'][]>> = {
  freeze: [-1, 0],
  rounding: [1, -1, 0, 0],
  order: [0],
};

/** A few trials do not find the worst case, so a result may stray this many times as far as they did. */
const SPREAD_FACTOR = 8;

/** Lowering multiplies the steps of a run. One is allowed the ample factor, and is taken to loop past the plausible one. */
const AMPLE_GROWTH = 1000;
const PLAUSIBLE_GROWTH = 100;
const FIXED_ALLOWANCE = 100_000;

export class Reference {
  readonly result: RunResult;
  private readonly readModule: () => Module;
  private readonly launch: Launch;
  private readonly doubts: Doubts;
  private readonly reruns = new Map<Latitude['varies'], RunResult[]>();

  /** Throws if the module cannot be run. `readModule` must give the same program each time. */
  constructor(readModule: () => Module, launch: Launch) {
    this.readModule = readModule;
    this.launch = launch;
    this.result = interpret(readModule(), launch);
    this.doubts = new Doubts(this.result);
  }

  /** Runs a later version of the program, on the launch that `run` is handed, and says how it compares. */
  judge(run: (launch: Launch, options: RunOptions) => RunResult): Judgement {
    const stepBudget = Math.min(this.stepsAt(AMPLE_GROWTH), this.launch.stepBudget ?? DEFAULT_STEP_BUDGET);
    let result: RunResult;
    try {
      // A shader may leave results undefined, and those that it must not are found by comparing.
      result = run({ ...this.launch, stepBudget }, { keepsUndefined: this.launch.shader !== undefined });
    } catch (error) {
      if (error instanceof RunError)
        return this.doubts.excusing(this.judgeFailure(error, stepBudget), error.kind === 'step-budget');
      if (error instanceof InputError) return { mark: 'unknown', reason: error.message };
      throw error;
    }
    return this.doubts.weighing(this.compare(result), result);
  }

  private stepsAt(growth: number): number {
    return FIXED_ALLOWANCE + growth * this.result.steps;
  }

  private judgeFailure(error: RunError, stepBudget: number): Judgement {
    if (error.kind === 'step-budget' && stepBudget >= this.stepsAt(PLAUSIBLE_GROWTH)) {
      const who = error.lane ? describeLane(error.lane) : 'it';
      const where = error.instruction ? `, at '${error.instruction}'` : '';
      const reason = `the run used to end after ${this.result.steps} steps, and now ${who} still runs after ${stepBudget}`;
      return { mark: 'differs', reason: reason + where };
    }
    const reason = describeFailure(error);
    if (error.kind === 'step-budget') return { mark: 'unknown', reason, spentBudget: stepBudget };
    if (error.brokenPromise) return { mark: 'unknown', reason: `${reason}, although ${error.brokenPromise}` };
    return { mark: error.kind === 'unsupported' ? 'unknown' : 'differs', reason };
  }

  private changedCells(result: RunResult): Cell[] {
    return [...this.result.buffers].flatMap(([key, before]) => {
      const after = result.buffers.get(key);
      return after?.region.size === before.region.size
        ? changedElements(before, after).map((index) => ({ key, index }))
        : [];
    });
  }

  private compare(result: RunResult): Judgement {
    const unexcused = this.changedCells(result).filter((cell) => !this.isWithinLatitude(cell, result));
    if (unexcused.length === 0) return { mark: 'same' };
    // One other order shows that lanes race, but not every element that they race for, so the whole buffer is in doubt.
    const raced = new Set(this.rerunsVarying('order').flatMap((run) => this.changedCells(run).map(({ key }) => key)));
    const wrong = unexcused.filter(({ key }) => !raced.has(key));
    if (wrong.length === 0) {
      return {
        mark: 'unknown',
        reason: `${this.evidence(unexcused[0], result)}, but that buffer depends on the order in which lanes run`,
      };
    }
    const count = wrong.length > 1 ? `; ${wrong.length} elements differ` : '';
    return { mark: 'differs', reason: this.evidence(wrong[0], result) + count, cell: wrong[0] };
  }

  private evidence({ key, index }: Cell, result: RunResult): string {
    const [before, after] = [this.result, result].map((run) => bufferOf(run, key));
    const offset = index * elementSize(before.type);
    const writer = after.region.writers?.[offset] ?? before.region.writers?.[offset];
    const verb = after.region.writers?.[offset] ? 'stored by' : 'no longer stored by';
    const place = `element ${index} of ${describeBuffer(key)} (address 0x${(before.region.base + offset).toString(16)})`;
    const [was, is] = [before, after].map((buffer) => spellElement(elementAt(buffer, index)));
    return `${place} was ${was} and is now ${is}${writer ? `, ${verb} ${describeLane(writer)}` : ''}`;
  }

  private isWithinLatitude(cell: Cell, result: RunResult): boolean {
    const { type, region } = bufferOf(result, cell.key);
    const size = elementSize(type);
    if (region.state(cell.index * size, size) !== DEFINED) return false;
    const before = bitsOf(this.result, cell, size);
    const distanceOf = (run: RunResult): number => distance(type, before, bitsOf(run, cell, size));
    const format = elementFormat(type);
    const { tolerance } = this.launch;
    if (format && tolerance) {
      if (isClose(floatToNumber(format, bitsOf(result, cell, size)), floatToNumber(format, before), tolerance))
        return true;
    }
    return (
      distanceOf(result) === 0 ||
      this.rerunsVarying('rounding').some((run) => distanceOf(result) <= SPREAD_FACTOR * distanceOf(run)) ||
      this.rerunsVarying('freeze').some((run) => distanceOf(run) > 0)
    );
  }

  /** A trial that goes wrong tells nothing about any element, and is left out. */
  private rerunsVarying(varies: Latitude['varies']): RunResult[] {
    let runs = this.reruns.get(varies);
    runs ??= DIRECTIONS[varies].flatMap((direction, seed) => {
      try {
        return [
          interpret(this.readModule(), this.launch, { latitude: { varies, direction, random: new Random(seed) } }),
        ];
      } catch (error) {
        if (error instanceof RunError) return [];
        throw error;
      }
    });
    this.reruns.set(varies, runs);
    return runs;
  }
}

function bufferOf(run: RunResult, key: string): BoundBuffer {
  return defined(run.buffers.get(key), 'a buffer that both runs have');
}

function bitsOf(run: RunResult, { key, index }: Cell, size: number): bigint {
  return bufferOf(run, key).region.readBits(index * size, size);
}

/** All NaNs are alike and infinitely far from any number. The two zeros are the least distance apart. */
function distance(type: ElementType, first: bigint, second: bigint): number {
  const format = elementFormat(type);
  if (!format) return Math.abs(Number(toSigned(8 * elementSize(type), second - first)));
  const [a, b] = [floatToNumber(format, first), floatToNumber(format, second)];
  if (Object.is(a, b)) return 0;
  return Number.isNaN(a - b) ? Infinity : Math.max(Math.abs(a - b), Number.MIN_VALUE);
}

/** The elements in which some bit that was defined has changed, or is no longer defined. */
function changedElements(before: BoundBuffer, after: BoundBuffer): number[] {
  const size = elementSize(before.type);
  const changed: number[] = [];
  for (let byte = 0; byte < size * elementCount(before); byte++) {
    const state = before.region.states[byte];
    const wasDefined = state === POISONED ? 0 : ~state & UNDEFINED;
    const changes = (before.region.bytes[byte] ^ after.region.bytes[byte]) | after.region.states[byte];
    const index = Math.floor(byte / size);
    if ((changes & wasDefined) !== 0 && changed.at(-1) !== index) changed.push(index);
  }
  return changed;
}
