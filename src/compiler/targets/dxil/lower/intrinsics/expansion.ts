// A row of the tables of expansions, and writing one out in front of a call.

import { callArguments, intrinsicName } from '../../../../ir/calls.ts';
import { i64Constant } from '../../../../ir/constants.ts';
import { computableFormat } from '../../../../ir/fold/rule.ts';
import { Site, type Term } from '../../../../ir/formula.ts';
import { FAST_MATH } from '../../../../ir/opcodes.ts';
import { memberCount, scalarOf } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { checkSignature, refuse, type Call } from '../intrinsic-calls.ts';

export interface Expansion {
  /** As `checkSignature` takes it. */
  readonly signature: string;
  /** Completes "Wrote the intrinsic as …". */
  readonly meaning: string;
  /** Undefined if this call needs no expansion. The call is the `inst` of each argument's site. */
  readonly expand: (...args: Term[]) => Term | undefined;
}

export function row(signature: string, meaning: string, expand: Expansion['expand']): Expansion {
  return { signature, meaning, expand };
}

/** Indexed by an `i64`, as in LLVM's expansions. */
export function lane(vector: Term, index: number): Term {
  return vector.element(i64Constant(index)).folded();
}

/** Joins a vector's lanes from the first to the last. `start` stands in for the first. */
export function joinLanes(vector: Term, join: (sofar: Term, next: Term) => Term, start: Term = lane(vector, 0)): Term {
  let result = start;
  for (let index = 1; index < memberCount(vector.type); index++) result = join(result, lane(vector, index));
  return result;
}

/** Writes a call's formula in front of it, with the call's own licence to round. Undefined if it needs none. */
export function writeOut(call: Call, { signature, expand }: Expansion): Value | undefined {
  checkSignature(call, signature);
  const args = callArguments(call);
  for (const scalar of args.map(({ type }) => scalarOf(type))) {
    if (scalar.kind === 'float' && !computableFormat(scalar)) refuse(call, `DXIL has no ${scalar.format} type`);
  }
  const before = call.previous;
  const site = new Site(call, { folds: false });
  const value = expand(...args.map((argument) => site.term(argument)))?.value;
  if (value && value.type !== call.type) {
    refuse(call, `invalid intrinsic signature: the result of ${intrinsicName(call)} does not fit its operands`);
  }
  for (let inst = call.previous; inst && inst !== before; inst = inst.previous) {
    const computes = inst.opcodeClass === 'binary' || inst.opcode === 'call';
    if (computes && scalarOf(inst.type).kind === 'float') inst.setFlags(call.flags & FAST_MATH);
  }
  return value;
}
