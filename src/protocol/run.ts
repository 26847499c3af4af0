import type { Place } from './common.ts';

export interface RunRequest extends Place {
  /** The text of a launch file; null for one seeded from the signature. */
  readonly launch: string | null;
  /** The most instructions to execute; null for the default. */
  readonly budget: number | null;
}

export interface BufferView {
  /** The argument's index or the resource's binding, as in a launch file. */
  readonly key: string;
  /** The argument's name, where it has one. */
  readonly name?: string;
  readonly type: string;
  readonly before: readonly string[];
  readonly after: readonly string[];
}

export interface Fault {
  readonly message: string;
  readonly instruction?: string;
  readonly lane?: number;
  readonly sourceLine?: number;
  /** Set when the run spent this step budget, so that the page can offer a larger one. */
  readonly spentBudget?: number;
}

export interface RunResult {
  /** The launch that was used, as text to edit. */
  readonly launch: string;
  readonly buffers: readonly BufferView[];
  readonly fault?: Fault;
}

export type BisectRequest = Omit<RunRequest, 'step'>;

export interface Verdict {
  readonly step: number;
  readonly mark: 'same' | 'differs' | 'unknown';
  /** For `differs`, the evidence: the lane, the address and both values. For `unknown`, why it could not be run or judged. */
  readonly reason?: string;
}

export interface BisectResult {
  readonly launch: string;
  readonly verdicts: readonly Verdict[];
  readonly firstBadStep: number | null;
}
