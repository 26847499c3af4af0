/** The intrinsics of modern IR for DirectX. Each runs as the operation or the formula that the backend makes of it. */
import { memberTypes } from '../../../../compiler/ir/fold/datum.ts';
import { structType } from '../../../../compiler/ir/types.ts';
import { checkSignature } from '../../../../compiler/targets/dxil/lower/intrinsic-calls.ts';
import {
  DIRECT_OPERATIONS,
  type DirectOperation,
} from '../../../../compiler/targets/dxil/lower/intrinsics/direct-operations.ts';
import { evaluating, type Behaviour, type CallTable, type Site } from '../../behaviour.ts';
import { direct3dEvaluator, direct3dLoop } from '../arithmetic.ts';
import { callAt } from '../operation.ts';
import { waitsForGroup } from '../operations.ts';
import { argumentsOf, asOperation, constantOperand, lanesOf, siteOf } from './adapter.ts';
import { BINDING_CALLS } from './bindings.ts';
import { POINTER_CALLS } from './pointers.ts';
import { ACCESS_CALLS } from './accesses.ts';
import { VARYING_CALLS } from './varyings.ts';

const CALLS: CallTable = { ...BINDING_CALLS, ...POINTER_CALLS, ...ACCESS_CALLS, ...VARYING_CALLS };

export function directxCall(name: string, site: Site): Behaviour | 'barrier' | undefined {
  const row = DIRECT_OPERATIONS[name];
  if (row) return directCall(site, row);
  const evaluate = direct3dEvaluator(site);
  return evaluate ? evaluating(evaluate, direct3dLoop(site)) : CALLS[name]?.(site);
}

function directCall(
  site: Site,
  { operation, signature, extra = [], struct, spreadsLast }: DirectOperation,
): Behaviour | 'barrier' {
  checkSignature(callAt(site), signature);
  const args = argumentsOf(site);
  const operands = [
    ...args.flatMap((each, at) => (spreadsLast && at === args.length - 1 ? lanesOf(each) : [each])),
    ...extra.map((constant) => constantOperand(site, constant)),
  ];
  // A vector and a struct are the same list of values.
  const type = struct ? structType(memberTypes(site.type)) : site.type;
  return waitsForGroup(operation, siteOf(site, type, operands))
    ? 'barrier'
    : asOperation(site, operation, type, operands);
}
