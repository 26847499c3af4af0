// The signatures of the common intrinsics that passes, the interpreter and the backend act on without looking twice.

import { intrinsicBaseName } from '../../ir/calls.ts';
import type { Func } from '../../ir/function.ts';
import { scalarOf, type Type } from '../../ir/types.ts';
import { printType } from '../../text/printer.ts';
import { quoted, type Problem } from './problems.ts';

/** `Int`, `Float` and `Any` each stand for one type throughout a signature, which may be a vector. */
const SIGNATURES: Readonly<Record<string, string>> = {
  'Int (Int)': 'ctpop bswap bitreverse',
  'Int (Int, i1)': 'abs',
  'Int (Int, Int)': 'smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat',
  'Int (Int, Int, Int)': 'fshl fshr',
  'Float (Float)': 'fabs sqrt floor ceil trunc rint nearbyint round roundeven sin cos exp exp2 log log2 canonicalize',
  'Float (Float, Float)': 'minnum maxnum minimum maximum copysign pow',
  'Float (Float, Float, Float)': 'fma fmuladd',
  'void (i1)': 'assume',
  'i32 ()': ['x', 'y', 'z'].map((axis) => `amdgcn.workitem.id.${axis} amdgcn.workgroup.id.${axis}`).join(' '),
  'i32 (i32, i32)': 'amdgcn.mbcnt.lo amdgcn.mbcnt.hi',
  'Int (i1)': 'amdgcn.ballot',
  'Any (Any)': 'amdgcn.readfirstlane',
  'Any (Any, i32)': 'amdgcn.readlane',
  'void ()': 'amdgcn.s.barrier',
};

const SIGNATURE_OF = new Map<string | undefined, string>(
  Object.entries(SIGNATURES).flatMap(([signature, names]) =>
    names.split(' ').map((name) => [`llvm.${name}`, signature]),
  ),
);

function fits(signature: string, types: readonly Type[]): boolean {
  const slots = signature.match(/\w+/g) ?? [];
  const fitsSlot = (slot: string, at: number): boolean => {
    if (!/^[A-Z]/.test(slot)) return printType(types[at]) === slot;
    return (
      types[at] === types[slots.findIndex((other) => other === slot)] &&
      (slot === 'Any' || scalarOf(types[at]).kind === slot.toLowerCase())
    );
  };
  return slots.length === types.length && slots.every(fitsSlot);
}

export function intrinsicProblem(fn: Func): Problem {
  const signature = SIGNATURE_OF.get(intrinsicBaseName(fn));
  const { result, parameters } = fn.functionType;
  if (!signature || fits(signature, [result, ...parameters])) return undefined;
  return `invalid intrinsic signature: ${quoted(fn)} must have the form ${signature}, but is ${printType(fn.functionType)}`;
}
