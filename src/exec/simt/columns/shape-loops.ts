/** Lane loops that only move scalars about, poison and undef with them. */
import type { Operation } from '../../../compiler/ir/fold/rule.ts';
import { Flag } from '../../../compiler/ir/opcodes.ts';
import { F32, memberType, scalarOf, type Type } from '../../../compiler/ir/types.ts';
import { copying, deferFlawed, deferOddFloats, eachElement, type LoopMaker } from './loop.ts';
import type { RegisterMaker } from './register.ts';

/** Without a branch, which the processor could not predict. A condition is 0 or 1. */
function choose(at: number, end: number, r: Int32Array, c: Int32Array, a: Int32Array, b: Int32Array): void {
  for (; at < end; at++) r[at] = b[at] ^ ((a[at] ^ b[at]) & (0 - c[at]));
}

function select({ flags, type }: Operation): LoopMaker | undefined {
  const hasPromises = (flags & (Flag.nnan | Flag.ninf)) !== 0;
  if (hasPromises && scalarOf(type) !== F32) return undefined;
  return eachElement((result, condition, ifTrue, ifFalse) => (wave) => {
    const { active } = wave;
    const { runs } = active;
    const c = condition.ints;
    deferFlawed(wave, condition);
    for (let run = 0; run < runs.length; run += 2)
      choose(runs[run], runs[run + 1], result.ints, c, ifTrue.ints, ifFalse.ints);
    result.define(active);
    if (!ifTrue.isDefinedIn(active) || !ifFalse.isDefinedIn(active)) {
      for (const at of active.list) {
        const chosen = c[at] === 0 ? ifFalse : ifTrue;
        if (chosen.isFlawed(at)) result.flaw(at, chosen.unknownBits(at));
      }
    }
    if (hasPromises) deferOddFloats(wave, result);
  });
}

export const copyFirst: LoopMaker = ([operand], result) => copying(result, operand);

const freeze = eachElement((result, operand) => (wave) => {
  deferFlawed(wave, operand);
  result.copy(operand, wave.active);
});

/** Lanes that have another index than the first lane's, or one out of range, are deferred. */
function byIndex(position: number, length: number, make: (index: number) => LoopMaker): LoopMaker {
  return (operands, result) => {
    const [index] = operands[position];
    const loops: ReturnType<LoopMaker>[] = [];
    return (wave) => {
      const at = index.ints[wave.active.list[0]] >>> 0;
      if (at >= length || !index.isUniformIn(wave.active)) wave.deferAll();
      else (loops[at] ??= make(at)(operands, result))?.(wave);
    };
  };
}

function extracting(start: number): LoopMaker {
  return ([whole], result) => copying(result, whole.slice(start));
}

function inserting(start: number): LoopMaker {
  return ([whole, part], result) => copying(result, whole.toSpliced(start, part.length, ...part));
}

/** How many scalars come before the member that a path leads to. */
function scalarsBefore(aggregate: Type, path: readonly number[], registers: RegisterMaker): number {
  let [count, type] = [0, aggregate];
  for (const index of path) {
    for (let at = 0; at < index; at++) count += registers.scalarsOf(memberType(type, at) ?? type)?.length ?? 0;
    type = memberType(type, index) ?? type;
  }
  return count;
}

export function shapeLoop(operation: Operation, registers: RegisterMaker): LoopMaker | undefined {
  const { opcode, indices = [], type, operandTypes, layout } = operation;
  const [first] = operandTypes;
  switch (opcode) {
    case 'select':
      return select(operation);
    case 'freeze':
      return freeze;
    case 'bitcast':
      return layout.sizeInBits(scalarOf(type)) === layout.sizeInBits(scalarOf(first)) ? copyFirst : undefined;
    case 'extractelement':
      return byIndex(1, registers.scalarsOf(first)?.length ?? 0, extracting);
    case 'insertelement':
      return byIndex(2, registers.scalarsOf(first)?.length ?? 0, inserting);
    case 'extractvalue':
      return extracting(scalarsBefore(first, indices, registers));
    case 'insertvalue':
      return inserting(scalarsBefore(first, indices, registers));
    case 'shufflevector':
      return ([left, right], result) => {
        const both = [...left, ...right];
        return copying(
          result,
          indices.map((index) => (index < 0 ? undefined : both[index])),
        );
      };
    default:
      return undefined;
  }
}
