/** Calls of `dx.op.*`, which the first argument tells apart, and of the markers that DXC uses between its passes. */
import { Trap } from '../../launch/run-error.ts';
import { noEffect, perWave, type Behaviour, type Site } from '../behaviour.ts';
import { BUFFER_OPERATIONS } from './buffers.ts';
import { HANDLE_OPERATIONS } from './handles.ts';
import { MATH_OPERATIONS } from './math.ts';
import { calledOperation, immediate, malformed, type OperationTable } from './operation.ts';
import { SIGNATURE_OPERATIONS, withoutHelpers } from './signatures.ts';
import { THREAD_OPERATIONS } from './threads.ts';
import { WAVE_OPERATIONS } from './waves.ts';

const OPERATIONS: OperationTable = {
  ...HANDLE_OPERATIONS,
  ...BUFFER_OPERATIONS,
  ...MATH_OPERATIONS,
  ...SIGNATURE_OPERATIONS,
  ...THREAD_OPERATIONS,
  ...WAVE_OPERATIONS,
};

/** In the last operand of every kind of barrier. */
const SYNCHRONISES_GROUP = 1;

/** Undefined if the name is not one of DXIL's. */
export function dxilCall(name: string, site: Site): Behaviour | 'barrier' | undefined {
  if (name.startsWith('dx.op.')) return operationCall({ ...site, operandTypes: site.operandTypes.slice(1) });
  // An always-true condition that keeps wave operations inside the loop that they break from.
  if (name === 'dx.break') return perWave(() => 1n);
  return name === 'dx.noop' || name.startsWith('dx.attribute.precise') ? noEffect(site) : undefined;
}

function operationCall(site: Site): Behaviour | 'barrier' {
  const operation = calledOperation(site.inst);
  if (!operation) throw malformed('its first argument is not the number of an operation');
  const { name, operands } = operation;
  if (!Object.hasOwn(OPERATIONS, name)) throw refusal(name);
  if (site.operandTypes.length !== operands.length) throw malformed(`${name} takes ${operands.length + 1} arguments`);
  if (name.startsWith('Barrier') && immediate(site, operands.length - 1) & SYNCHRONISES_GROUP) return 'barrier';
  const behaviour = withoutHelpers(name, OPERATIONS[name](site));
  return (wave, columns, result) => behaviour(wave, columns.slice(1), result);
}

function refusal(name: string): Trap {
  const reason = /Texture|^Sample(?!Index)|LOD|Feedback/.test(name) ? 'has no textures, so it ' : '';
  return new Trap('unsupported', `the interpreter ${reason}cannot run ${name}`);
}
