/** Gathers all that one instruction promises, and checks it around the instruction's own behaviour. */
import { findAttribute, hasAttribute } from '../../../compiler/ir/attributes.ts';
import { intrinsicName } from '../../../compiler/ir/calls.ts';
import type { Func } from '../../../compiler/ir/function.ts';
import type { Instruction } from '../../../compiler/ir/instruction.ts';
import { Flag } from '../../../compiler/ir/opcodes.ts';
import type { Column } from '../behaviour.ts';
import { isKernel } from '../entry.ts';
import type { Frame } from '../frame.ts';
import type { Wave } from '../wave.ts';
import { NO_PROMISES, accessPromises, type AccessPromises } from './accesses.ts';
import { synchronisationOf, type Synchronisation } from './memory-watch.ts';
import { applyCheck, argumentChecks, checkFor, resultCheck, type Check } from './values.ts';

export interface InstructionPromises {
  /** By the position of the operand's column. */
  readonly operands: readonly (Check | undefined)[];
  readonly result: Check | undefined;
  readonly access: AccessPromises;
  readonly synchronisation: Synchronisation | undefined;
  /** `!amdgpu.uniform`, of a branch's condition or of an address. */
  readonly isUniform: boolean;
  /** The attribute by which a function would say that it has no use for what this intrinsic reads. */
  readonly waiver: string | undefined;
}

const LAUNCH_VALUE =
  /^llvm\.amdgcn\.(work(item|group)\.id\.[xyz]|(dispatch|queue|implicitarg)\.ptr|(dispatch|lds\.kernel)\.id)$/;

/** `firstArgument` is the column of a call's first argument. Undefined for most instructions. */
export function promisesOf(inst: Instruction, firstArgument: number): InstructionPromises | undefined {
  const checks = operandChecks(inst);
  const read = LAUNCH_VALUE.exec(intrinsicName(inst) ?? '')?.[1];
  const promises = {
    operands: checks.some(Boolean) ? [...Array<undefined>(firstArgument), ...checks] : [],
    result: resultCheck(inst),
    access: accessPromises(inst),
    synchronisation: synchronisationOf(inst),
    isUniform: inst.attachment('amdgpu.uniform') !== undefined,
    waiver: read && `amdgpu-no-${read.replaceAll('.', '-')}`,
  };
  const { operands, result, access, synchronisation, isUniform, waiver } = promises;
  const hasAny = operands.length > 0 || access !== NO_PROMISES || isUniform || (result ?? synchronisation ?? waiver);
  return hasAny ? promises : undefined;
}

function operandChecks(inst: Instruction): (Check | undefined)[] {
  if (inst.is('call')) return argumentChecks(inst);
  if (inst.opcode !== 'ret' || inst.operandCount === 0) return [];
  return [checkFor(inst.operand(0).type, inst.function.attributes.result, 'the value returned')];
}

/** Replaces each of `columns` with what the promises leave of it. */
export function beforeInstruction(wave: Wave, promises: InstructionPromises, columns: Column[], frame: Frame): void {
  const { operands, synchronisation, waiver } = promises;
  wave.access = promises.access;
  if (synchronisation) wave.dispatch.watch?.synchronise(wave, synchronisation);
  const unsynchronised =
    synchronisation &&
    !synchronisation.syncScope?.startsWith('singlethread') &&
    findRunning(frame, (fn) => !isKernel(fn) && hasAttribute(fn.attributes.function, 'nosync'));
  if (unsynchronised) wave.doubt('effects', `@${unsynchronised.name} is nosync, but releases or acquires`);
  operands.forEach((check, at) => {
    if (check) columns[at] = applyCheck(check, wave, columns[at]);
  });
  for (let running: Frame | undefined = frame; waiver && running; running = running.caller) {
    const { name, attributes } = running.routine.fn;
    // LLVM marks kernels with these two as well, since they get the ids along x unasked.
    if (waiver.endsWith('-id-x') && isKernel(running.routine.fn)) continue;
    if (findAttribute(attributes.function, waiver))
      wave.doubt('launch-value', `@${name} uses the value that its "${waiver}" gives up`);
  }
}

function findRunning(innermost: Frame | undefined, matches: (fn: Func) => boolean): Func | undefined {
  for (let frame = innermost; frame; frame = frame.caller) if (matches(frame.routine.fn)) return frame.routine.fn;
  return undefined;
}

/** `frame` is the one that the call enters. */
export function checkCall(wave: Wave, call: Instruction, { routine: { fn }, caller }: Frame): void {
  if (hasAttribute(fn.attributes.function, 'norecurse') && findRunning(caller, (other) => other === fn))
    wave.doubt('call', `@${fn.name} is norecurse, but recurses`);
  const listed = call.attachment('callees')?.operands;
  if (listed && !listed.some((operand) => operand?.kind === 'value' && operand.value === fn))
    wave.doubt('call', `@${fn.name} is called, but is not among the call's !callees`);
}

export function checkUniform(wave: Wave, column: Column): void {
  const first = column[wave.lanes[0]];
  if (
    typeof first === 'bigint' &&
    wave.lanes.some((lane) => typeof column[lane] === 'bigint' && column[lane] !== first)
  )
    wave.doubt('uniformity', 'a value that is marked !amdgpu.uniform differs between lanes');
}

const FLOAT_LICENCES: readonly (readonly [attribute: string, flags: number])[] = [
  ['no-nans-fp-math', Flag.nnan],
  ['no-infs-fp-math', Flag.ninf],
  ['no-signed-zeros-fp-math', Flag.nsz],
  ['approx-func-fp-math', Flag.afn],
  ['unsafe-fp-math', Flag.reassoc | Flag.arcp | Flag.contract | Flag.afn | Flag.nsz],
];

/** The fast-math flags that a function's attributes let a pass read into all its arithmetic. */
export function impliedFloatFlags({ attributes }: Func): number {
  return FLOAT_LICENCES.reduce(
    (all, [name, flags]) => (findAttribute(attributes.function, name)?.value === 'true' ? all | flags : all),
    0,
  );
}
