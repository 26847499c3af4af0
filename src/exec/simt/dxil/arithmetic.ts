/** DXIL's arithmetic in terms of the shared library, and what Direct3D defines where LLVM would give poison. */
import { evaluatorFor } from '../../../compiler/ir/fold/evaluate.ts';
import { resultWidth, type Evaluator, type Operation, type RuleMaker } from '../../../compiler/ir/fold/rule.ts';
import { evaluatorFromRule } from '../../../compiler/ir/fold/scalar-evaluator.ts';
import { Flag, type Opcode } from '../../../compiler/ir/opcodes.ts';
import type { Type } from '../../../compiler/ir/types.ts';
import { allOnes } from '../../../compiler/support/integer.ts';
import type { Site } from '../behaviour.ts';
import { withLatitude } from '../latitude.ts';
import { malformed } from './operation.ts';
import { computesWithFloats, flushingSubnormals } from './subnormals.ts';

/** DXC puts these on nearly every instruction, yet shaders count on NaNs, infinities and wrapping. */
const PROMISES = Flag.nnan | Flag.ninf | Flag.nsw | Flag.nuw;

const SATURATING: Partial<Record<Opcode, string>> = { fptosi: 'llvm.fptosi.sat', fptoui: 'llvm.fptoui.sat' };

function totalDivision(divide: (a: bigint, b: bigint) => bigint): RuleMaker {
  return (operation) => (a, b) => (b === 0n ? allOnes(resultWidth(operation)) : divide(a, b));
}

const UNSIGNED_DIVISIONS = { udiv: totalDivision((a, b) => a / b), urem: totalDivision((a, b) => a % b) };

/** An instruction as a GPU runs it under Direct3D. Undefined for one that has effects or needs addresses. */
export function direct3dEvaluator(site: Site): Evaluator | undefined {
  const { opcode, flags } = site;
  if (opcode === 'udiv' || opcode === 'urem') return evaluatorFromRule(site, UNSIGNED_DIVISIONS[opcode]);
  const evaluate = evaluatorFor({ ...site, intrinsic: SATURATING[opcode] ?? site.intrinsic, flags: flags & ~PROMISES });
  return evaluate && computesWithFloats(site) ? flushingSubnormals(site, site, evaluate) : evaluate;
}

/** Lets bisecting vary the rounding of a result, as drivers do. With `error`, it may be off by that much as well. */
export function inexact(site: Site, operation: Operation, evaluate: Evaluator, error?: number): Evaluator {
  const { latitude } = site.dispatch;
  const loose = { ...operation, flags: Flag.contract };
  return latitude ? withLatitude(site.inst, loose, evaluate, latitude, error) : evaluate;
}

/** One of LLVM's opcodes or intrinsics, as a step of the operation at `site`. */
export function step(site: Site, name: string, type: Type, operandTypes: readonly Type[], error?: number): Evaluator {
  const named = name.startsWith('llvm.') ? { opcode: 'call' as const, intrinsic: name } : { opcode: name as Opcode };
  const operation = { ...named, type, operandTypes, flags: 0, layout: site.layout };
  const evaluate = evaluatorFor(operation);
  if (!evaluate) throw malformed('it has no overload for this type');
  const computed = computesWithFloats(operation) ? flushingSubnormals(site, operation, evaluate) : evaluate;
  return inexact(site, operation, computed, error);
}

export function binaryStep(site: Site, name: string, type: Type): Evaluator {
  return step(site, name, type, [type, type]);
}
