/** Reading the inputs and writing the outputs that a front end has declared. */
import { i32Constant, undefConstant } from '../../../../compiler/ir/constants.ts';
import { declaredInterface } from '../../../../compiler/ir/shader/metadata.ts';
import { I32, scalarOf, VOID, type Type } from '../../../../compiler/ir/types.ts';
import { defined } from '../../../../compiler/support/assert.ts';
import {
  INPUT_READS,
  STORE_OUTPUT,
  varyingAccess,
} from '../../../../compiler/targets/dxil/lower/intrinsics/signature-operations.ts';
import type { VaryingAccess } from '../../../../compiler/targets/dxil/lower/intrinsics/signature-operations.ts';
import { settleSignatures, type Signatures } from '../../../../compiler/targets/dxil/signatures/signatures.ts';
import { perWave, type Behaviour, type CallTable, type Site } from '../../behaviour.ts';
import type { Dispatch } from '../../dispatch.ts';
import { callAt } from '../operation.ts';
import { argumentsOf, asOperation, constantOperand, joined, lanesOf, type Operand } from './adapter.ts';

const signatures = new WeakMap<Dispatch, Signatures>();

function accessAt(site: Site): VaryingAccess {
  const { dispatch } = site;
  const declared = signatures.has(dispatch) ? undefined : declaredInterface(dispatch.module);
  if (!signatures.has(dispatch))
    signatures.set(dispatch, declared ? settleSignatures(declared) : { inputs: [], outputs: [] });
  return varyingAccess(callAt(site), defined(signatures.get(dispatch), 'the signatures'));
}

/** Each component's operands are constants, or arguments of the call. */
function componentsOf(
  site: Site,
  { operation, addresses }: VaryingAccess,
  type: Type,
  last: (at: number) => Operand[],
): Behaviour[] {
  const args = argumentsOf(site);
  return addresses.map((address, at) => {
    const operands = address.map(
      (value) =>
        args.find((each) => each.value === value) ??
        constantOperand(site, value.kind === 'int' ? value : undefConstant(I32)),
    );
    return asOperation(site, operation ?? '', type, [...operands, ...last(at)]);
  });
}

function read(site: Site): Behaviour {
  const access = accessAt(site);
  if (!access.operation) return perWave(() => 0n);
  return joined(
    site.type,
    componentsOf(site, access, scalarOf(site.type), () => []),
  );
}

function write(site: Site): Behaviour {
  const access = accessAt(site);
  const values = lanesOf(argumentsOf(site).at(-1) ?? constantOperand(site, i32Constant(0)));
  return joined(
    VOID,
    componentsOf(site, access, VOID, (at) => [values[at]]),
  );
}

export const VARYING_CALLS: CallTable = {
  ...Object.fromEntries([...INPUT_READS.keys()].map((name) => [name, read])),
  [STORE_OUTPUT]: write,
};
