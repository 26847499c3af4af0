/** Reading the inputs and writing the outputs that a front end has declared. */
import { isConstant } from '../../../../compiler/ir/constants.ts';
import { declaredInterface } from '../../../../compiler/ir/shader/metadata.ts';
import { scalarOf, VOID } from '../../../../compiler/ir/types.ts';
import type { Value } from '../../../../compiler/ir/value.ts';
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
  let settled = signatures.get(dispatch);
  if (!settled) {
    const declared = declaredInterface(dispatch.module);
    settled = declared ? settleSignatures(declared) : { inputs: [], outputs: [] };
    signatures.set(dispatch, settled);
  }
  return varyingAccess(callAt(site), settled);
}

/** Each part of an address is a constant, or an argument of the call. */
function operandsOf(site: Site, address: readonly Value[]): Operand[] {
  const args = argumentsOf(site);
  return address.map((value) =>
    isConstant(value)
      ? constantOperand(site, value)
      : defined(
          args.find((each) => each.value === value),
          'an argument',
        ),
  );
}

function read(site: Site): Behaviour {
  const { operation, addresses } = accessAt(site);
  if (!operation) return perWave(() => 0n);
  return joined(
    site.type,
    addresses.map((address) => asOperation(site, operation, scalarOf(site.type), operandsOf(site, address))),
  );
}

function write(site: Site): Behaviour {
  const { addresses } = accessAt(site);
  const values = lanesOf(argumentsOf(site)[3]);
  return joined(
    VOID,
    addresses.map((address, at) => asOperation(site, 'StoreOutput', VOID, [...operandsOf(site, address), values[at]])),
  );
}

export const VARYING_CALLS: CallTable = {
  ...Object.fromEntries([...INPUT_READS.keys()].map((name) => [name, read])),
  [STORE_OUTPUT]: write,
};
