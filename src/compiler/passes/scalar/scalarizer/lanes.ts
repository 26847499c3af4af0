import { Builder } from '../../../ir/builder.ts';
import { constantMember, i64Constant, isConstant } from '../../../ir/constants.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { addMarks, partsHeldBy } from '../../../ir/source-variables.ts';
import type { Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';

/** 0 for anything but a vector of a fixed length. */
export function laneCount(type: Type): number {
  return type.kind === 'vector' && !type.scalable ? type.length : 0;
}

export function laneName(value: Value, lane: number): string {
  return `${value.kind === 'instruction' || value.kind === 'argument' ? value.name : ''}.i${lane}`;
}

/** The scalars that stand for the vectors of one function. */
export class Lanes {
  /** The instructions that have been split, and will be erased. */
  readonly split = new Map<Instruction, readonly Value[]>();
  /** The lanes, so far, that were taken out of vectors that stay whole. */
  readonly extracted = new Map<Value, Value[]>();
  private readonly fn: Func;

  constructor(fn: Func) {
    this.fn = fn;
  }

  static index(lane: number): Value {
    return i64Constant(lane);
  }

  /** A reader of the value's lanes, which extracts each once, right after the definition. A scalar fills every lane. */
  of(value: Value): (lane: number) => Value {
    const parts = value.kind === 'instruction' ? this.split.get(value) : undefined;
    if (parts) return (lane) => parts[lane];
    if (value.type.kind !== 'vector') return () => value;

    const known = this.extracted.get(value) ?? [];
    this.extracted.set(value, known);
    const builder = value.kind === 'instruction' ? Builder.after(value) : Builder.atStart(this.fn.entry);
    const extract = (lane: number): Value => {
      const element = builder.extractElement(value, Lanes.index(lane), laneName(value, lane));
      // Lowering the vector may replace its elements one by one, and never the vector.
      addMarks(element, 0, partsHeldBy(value, lane));
      return element;
    };
    return (lane) => (known[lane] ??= (isConstant(value) ? constantMember(value, lane) : undefined) ?? extract(lane));
  }
}
