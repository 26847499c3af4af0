/** Direct3D's arithmetic in terms of the shared library. */
import { asGep } from '../../../compiler/ir/addressing.ts';
import { underDirect3d } from '../../../compiler/ir/fold/direct3d-rules.ts';
import { evaluatorFor } from '../../../compiler/ir/fold/evaluate.ts';
import type { Evaluator, Operation } from '../../../compiler/ir/fold/rule.ts';
import { Flag, type Opcode } from '../../../compiler/ir/opcodes.ts';
import type { Type } from '../../../compiler/ir/types.ts';
import { evaluating, type Behaviour, type Site } from '../behaviour.ts';
import type { LoopMaker } from '../columns/loop.ts';
import { gepLoop } from '../columns/memory-loops.ts';
import { operationLoop } from '../columns/operation-loops.ts';
import { withLatitude } from '../latitude.ts';
import { formulaEvaluator, formulaLoop, isFormula } from './formulas.ts';
import { malformed } from './operation.ts';
import { computesWithFloats, flushingSubnormals } from './subnormals.ts';
import { boundedGep, indexBounds } from './array-bounds.ts';

const TRIGONOMETRY = ['cos', 'sin', 'tan', 'acos', 'asin', 'atan', 'cosh', 'sinh', 'tanh'];

/** The absolute errors that Direct3D allows. */
const ERRORS: ReadonlyMap<string | undefined, number> = new Map([
  ...TRIGONOMETRY.map((name): [string, number] => [`llvm.${name}`, 0.0008]),
  ['llvm.log2', 2 ** -21],
]);

/** An instruction as a GPU runs it under Direct3D. Undefined for one that has effects, and most that need addresses. */
export function direct3dEvaluator(site: Site): Evaluator | undefined {
  if (site.opcode === 'getelementptr') return boundedGep(site);
  const evaluate = formulaEvaluator(site, stepOfFormula) ?? exactEvaluator(site, underDirect3d(site));
  return evaluate && ERRORS.has(site.intrinsic) ? inexact(site, site, evaluate) : evaluate;
}

/** The lane loop of an instruction that has an evaluator. */
export function direct3dLoop(site: Site): LoopMaker | undefined {
  const gep = asGep(site.inst);
  if (gep) return gepLoop(gep, site, indexBounds(site));
  const plainLoop = (operation: Operation): LoopMaker | undefined =>
    operationLoop(underDirect3d(operation), site.dispatch.registers);
  return isFormula(site) ? formulaLoop(site, plainLoop) : plainLoop(site);
}

function exactEvaluator(site: Site, operation: Operation): Evaluator | undefined {
  const evaluate = evaluatorFor(operation);
  return evaluate && computesWithFloats(operation) ? flushingSubnormals(site, operation, evaluate) : evaluate;
}

function stepOfFormula(site: Site): Evaluator {
  return prepareStep(site, underDirect3d(site));
}

/** Lets bisecting vary the rounding of a result, as drivers do. */
export function inexact(site: Site, operation: Operation, evaluate: Evaluator): Evaluator {
  const { latitude } = site.dispatch;
  const loose = { ...operation, flags: Flag.contract };
  return latitude ? withLatitude(site.inst, loose, evaluate, latitude, ERRORS.get(operation.intrinsic)) : evaluate;
}

function prepareStep(site: Site, operation: Operation): Evaluator {
  const evaluate = exactEvaluator(site, operation);
  if (!evaluate) throw malformed('it has no overload for this type');
  return inexact(site, operation, evaluate);
}

function operationNamed({ layout }: Site, name: string, type: Type, operandTypes: readonly Type[]): Operation {
  const named = name.startsWith('llvm.') ? { opcode: 'call' as const, intrinsic: name } : { opcode: name as Opcode };
  return { ...named, type, operandTypes, flags: 0, layout };
}

/** One of LLVM's opcodes or intrinsics, as a step of the operation at `site`. */
export function step(site: Site, name: string, type: Type, operandTypes: readonly Type[]): Evaluator {
  return prepareStep(site, operationNamed(site, name, type, operandTypes));
}

/** The same, as the whole of it. */
export function onlyStep(site: Site, name: string): Behaviour {
  const operation = operationNamed(site, name, site.type, site.operandTypes);
  return evaluating(prepareStep(site, operation), operationLoop(operation, site.dispatch.registers));
}

export function binaryStep(site: Site, name: string, type: Type): Evaluator {
  return step(site, name, type, [type, type]);
}
