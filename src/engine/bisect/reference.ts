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
import { finish, type Work } from '../../exec/launch/run.ts';
import { interpret, interpreting } from '../../exec/simt/interpret.ts';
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

/**
 * A buffer is chaotic if the trials change `ratio` times as many elements by this part of their size as they fail to
 * explain.
 */
const CHAOS = { change: 0.01, ratio: 2, least: 8 };

/**
 * Lowering multiplies the steps of a run. One is allowed the ample factor, and is taken to loop past the plausible one.
 */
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
  constructor(readModule: () => Module, launch: Launch, result: RunResult = interpret(readModule(), launch)) {
    this.readModule = readModule;
    this.launch = launch;
    this.result = result;
    this.doubts = new Doubts(this.result);
  }

  /** Runs a later version of the program, on the launch that `run` is handed, and says how it compares. */
  judge(run: (launch: Launch, options: RunOptions) => RunResult): Judgement {
    return finish(
      this.judging(function* (launch, options) {
        yield;
        return run(launch, options);
      }),
    );
  }

  /** The same, a little at a time. */
  *judging(run: (launch: Launch, options: RunOptions) => Work<RunResult>): Work<Judgement> {
    const stepBudget = Math.min(this.stepsAt(AMPLE_GROWTH), this.launch.stepBudget ?? DEFAULT_STEP_BUDGET);
    let result: RunResult;
    try {
      // A shader may leave results undefined, and those that it must not are found by comparing.
      result = yield* run({ ...this.launch, stepBudget }, { keepsUndefined: this.launch.shader !== undefined });
    } catch (error) {
      if (error instanceof RunError)
        return this.doubts.excusing(this.judgeFailure(error, stepBudget), error.kind === 'step-budget');
      if (error instanceof InputError) return { mark: 'unknown', reason: error.message };
      throw error;
    }
    return this.doubts.weighing(yield* this.compare(result), result);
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

  private *compare(result: RunResult): Work<Judgement> {
    const unexcused = yield* this.beyondLatitude(this.changedCells(result), result);
    if (unexcused.length === 0) return { mark: 'same' };
    // One other order shows that lanes race, but not every element that they race for, so the whole buffer is in doubt.
    const reordered = yield* this.rerunsVarying('order');
    const raced = new Set(reordered.flatMap((run) => this.changedCells(run).map(({ key }) => key)));
    const chaotic = this.chaoticBuffers(unexcused);
    const wrong = unexcused.filter(({ key }) => !raced.has(key) && !chaotic.has(key));
    if (wrong.length === 0) {
      const why = raced.has(unexcused[0].key)
        ? 'that buffer depends on the order in which lanes run'
        : 'rounding alone changes much of that buffer, as it does a hash of floats';
      return { mark: 'unknown', reason: `${this.evidence(unexcused[0], result)}, but ${why}` };
    }
    const count = wrong.length > 1 ? `; ${wrong.length} elements differ` : '';
    return { mark: 'differs', reason: this.evidence(wrong[0], result) + count, cell: wrong[0] };
  }

  /**
   * Where the last bit of a rounding decides whole results, a few trials say nothing of the elements that they spared.
   */
  private chaoticBuffers(unexcused: readonly Cell[]): Set<string> {
    const isUpset = (cell: Cell, run: RunResult): boolean => {
      const { type } = bufferOf(this.result, cell.key);
      const size = distance(type, 0n, bitsOf(this.result, cell, type));
      return this.distanceAt(cell, run) > Math.max(CHAOS.change * size, elementFormat(type) ? CHAOS.change : 1);
    };
    const upset = (this.reruns.get('rounding') ?? []).flatMap((run) =>
      this.changedCells(run).filter((cell) => isUpset(cell, run)),
    );
    const countIn = (cells: readonly Cell[], buffer: string): number =>
      new Set(cells.filter(({ key }) => key === buffer).map(({ index }) => index)).size;
    const keys = [...new Set(unexcused.map(({ key }) => key))];
    return new Set(
      keys.filter((key) => countIn(upset, key) >= Math.max(CHAOS.least, CHAOS.ratio * countIn(unexcused, key))),
    );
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

  /** The cells whose change no freedom explains. Each kind of trial is made only if some cell still needs it. */
  private *beyondLatitude(changed: readonly Cell[], result: RunResult): Work<Cell[]> {
    let doubtful = changed.filter((cell) => isDefinedIn(result, cell, bufferOf(this.result, cell.key).type));
    const excused = new Set<Cell>();
    const excuse = (isExcused: (cell: Cell) => boolean): void => {
      for (const cell of doubtful) if (isExcused(cell)) excused.add(cell);
      doubtful = doubtful.filter((cell) => !excused.has(cell));
    };
    excuse((cell) => this.isTolerated(cell, result) || this.distanceAt(cell, result) === 0);
    const rounded = doubtful.length > 0 ? yield* this.rerunsVarying('rounding') : [];
    excuse((cell) =>
      rounded.some((run) => this.distanceAt(cell, result) <= SPREAD_FACTOR * this.distanceAt(cell, run)),
    );
    const frozen = doubtful.length > 0 ? yield* this.rerunsVarying('freeze') : [];
    excuse((cell) => frozen.some((run) => this.distanceAt(cell, run) > 0));
    return changed.filter((cell) => !excused.has(cell));
  }

  private isTolerated(cell: Cell, result: RunResult): boolean {
    const { tolerance } = this.launch;
    const { type } = bufferOf(this.result, cell.key);
    const format = elementFormat(type);
    if (!format || !tolerance) return false;
    const [before, after] = [this.result, result].map((run) => floatToNumber(format, bitsOf(run, cell, type)));
    return isClose(after, before, tolerance);
  }

  private distanceAt(cell: Cell, run: RunResult): number {
    const { type } = bufferOf(this.result, cell.key);
    return distance(type, bitsOf(this.result, cell, type), bitsOf(run, cell, type));
  }

  /** A trial that goes wrong tells nothing about any element, and is left out. */
  private *rerunsVarying(varies: Latitude['varies']): Work<RunResult[]> {
    const known = this.reruns.get(varies);
    if (known) return known;
    const runs: RunResult[] = [];
    for (const [seed, direction] of DIRECTIONS[varies].entries()) {
      try {
        const latitude = { varies, direction, random: new Random(seed) };
        runs.push(yield* interpreting(this.readModule(), this.launch, { latitude }));
      } catch (error) {
        if (!(error instanceof RunError)) throw error;
      }
    }
    this.reruns.set(varies, runs);
    return runs;
  }
}

function bufferOf(run: RunResult, key: string): BoundBuffer {
  return defined(run.buffers.get(key), 'a buffer that both runs have');
}

function isDefinedIn(run: RunResult, { key, index }: Cell, type: ElementType): boolean {
  const size = elementSize(type);
  return bufferOf(run, key).region.state(index * size, size) === DEFINED;
}

function bitsOf(run: RunResult, { key, index }: Cell, type: ElementType): bigint {
  const size = elementSize(type);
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
