/** What executing an instruction does, apart from control flow. It is prepared once, then run for each wave. */
import type { Datum } from '../../compiler/ir/fold/datum.ts';
import type { Evaluator, Operation } from '../../compiler/ir/fold/rule.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import type { LoopMaker } from './columns/loop.ts';
import { copyFirst } from './columns/shape-loops.ts';
import type { Dispatch } from './dispatch.ts';
import type { Wave } from './wave.ts';

/** A value in every lane of a wave. */
export type Column = readonly Datum[];

/** Sets the active lanes of `result`. A call's operands are its arguments. */
export interface Behaviour {
  (wave: Wave, operands: readonly Column[], result: Datum[]): void;
  /** A quicker way to do the same. */
  readonly loop?: LoopMaker;
  /** In each lane, the result follows from that lane's operands alone, throughout the run, and nothing else happens. */
  readonly isPure?: boolean;
}

export function withLoop(behaviour: Behaviour, loop: LoopMaker | undefined): Behaviour {
  return Object.assign(behaviour, { loop });
}

export function asPure(behaviour: Behaviour, isPure: boolean = true): Behaviour {
  return Object.assign(behaviour, { isPure });
}

/** An instruction about to run for the first time. */
export interface Site<Inst extends Instruction = Instruction> extends Operation {
  readonly inst: Inst;
  readonly dispatch: Dispatch;
}

export type BehaviourMaker = (site: Site) => Behaviour;

/** Behaviours by the name of an intrinsic without its type suffixes, or of another function without a body. */
export type CallTable = Readonly<Record<string, BehaviourMaker | undefined>>;

/** Runs in one lane after another, so that atomics take effect in that order. */
export function perLane(run: (wave: Wave, ...operands: Datum[]) => Datum | void): Behaviour {
  return (wave, columns, result) => {
    for (const lane of wave.dispatch.inOrder(wave.lanes)) {
      wave.lane = lane;
      result[lane] = run(wave, ...columns.map((column) => column[lane])) ?? 0n;
    }
  };
}

/** Gives all active lanes one result. */
export function perWave(run: (wave: Wave, ...operands: Column[]) => Datum): Behaviour {
  return (wave, columns, result) => {
    const datum = run(wave, ...columns);
    for (const lane of wave.lanes) result[lane] = datum;
  };
}

/** A lane whose operands are those of the lane before gets the same result, so uniform work is done once. */
export function evaluating(evaluate: Evaluator, loop?: LoopMaker): Behaviour {
  const operands: Datum[] = [];
  const behaviour: Behaviour = (wave, columns, result) => {
    let datum: Datum | undefined;
    for (const lane of wave.lanes) {
      for (let index = 0; index < columns.length; index++) {
        const operand = columns[index][lane];
        if (operand !== operands[index]) datum = undefined;
        operands[index] = operand;
      }
      wave.lane = lane;
      result[lane] = datum ??= evaluate(operands);
    }
  };
  return asPure(withLoop(behaviour, loop));
}

export const noEffect: BehaviourMaker = () =>
  withLoop(
    perWave(() => 0n),
    (_, result) => (result.length === 0 ? () => {} : undefined),
  );

export const firstArgument: BehaviourMaker = () => evaluating(([datum]) => datum, copyFirst);
