// Lowers the intrinsics that read a shader's inputs and write its outputs. DXIL moves one component at a time.

import { callArguments, intrinsicName } from '../../../../ir/calls.ts';
import { i32Constant, intConstant, undefConstant, zeroConstant } from '../../../../ir/constants.ts';
import { I32, I8, scalarCount, scalarOf, VOID, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { INTERPOLATION_MODES } from '../../enumerations.ts';
import type { Side } from '../../signatures/semantics.ts';
import type { Settled, Signatures } from '../../signatures/signatures.ts';
import { buildVector, checkSignature, componentOf, onceEach, refuse, timesOf, type Call } from '../intrinsic-calls.ts';
import type { Lowering, LoweringTable } from './direct-operations.ts';
import type { OperationBuilder } from './operation-builder.ts';

export const LOAD_INPUT = 'llvm.dx.load.input';
export const STORE_OUTPUT = 'llvm.dx.store.output';

/**
 * Each with its operation, and the types of the arguments that follow a declared position, a row and a first column.
 */
export const INPUT_READS: ReadonlyMap<string, readonly [operation: string, ...extras: string[]]> = new Map([
  [LOAD_INPUT, ['LoadInput']],
  ['llvm.dx.eval.centroid', ['EvalCentroid']],
  ['llvm.dx.eval.sample.index', ['EvalSampleIndex', 'i32']],
  ['llvm.dx.eval.snapped', ['EvalSnapped', 'i32', 'i32']],
  ['llvm.dx.attribute.at.vertex', ['AttributeAtVertex', 'i32']],
]);

/** What a call comes to in DXIL. */
export interface VaryingAccess {
  /** Undefined for an input that is always zero. */
  readonly operation: string | undefined;
  /** The operands for each component, less the value that is stored. */
  readonly addresses: readonly (readonly Value[])[];
}

export function signatureLowerings(signatures: Signatures): LoweringTable {
  const read: Lowering = (out) => lowerRead(out, varyingAccess(out.call, signatures));
  return {
    ...Object.fromEntries([...INPUT_READS.keys()].map((name) => [name, read])),
    [STORE_OUTPUT]: (out) => lowerWrite(out, varyingAccess(out.call, signatures)),
  };
}

export function varyingAccess(call: Call, signatures: Signatures): VaryingAccess {
  const [operation, ...extras] = INPUT_READS.get(intrinsicName(call) ?? '') ?? [];
  if (!operation) {
    checkSignature(call, 'void i32 i32 i32 number');
    const addresses = addressesOf(call, varyingAt(call, signatures, 'outputs'), callArguments(call)[3].type);
    return { operation: 'StoreOutput', addresses };
  }
  checkSignature(call, ['number i32 i32 i32', ...extras].join(' '));
  const input = varyingAt(call, signatures, 'inputs');
  checkInterpolation(call, operation, input);
  if (input.operation ?? input.role === 'unlisted') {
    if (call.type.kind !== 'int') refuse(call, `${input.name} is one integer`);
    return { operation: input.operation, addresses: [[]] };
  }
  const last = extraOperands(call, operation);
  return { operation, addresses: addressesOf(call, input, call.type).map((address) => [...address, ...last]) };
}

function varyingAt(call: Call, signatures: Signatures, side: Side): Settled {
  const position = callArguments(call).at(0);
  const settled = position?.kind === 'int' ? signatures[side].at(Number(position.value)) : undefined;
  return settled ?? refuse(call, `this must name one of !shader.${side} by its position`);
}

/** The element, row and column of each component of a value. */
function addressesOf(call: Call, { name, varying, elements }: Settled, type: Type): Value[][] {
  const [, row, column] = callArguments(call);
  if (column.kind !== 'int') refuse(call, 'the column of an input or output must be a constant');
  const knownRow = row.kind === 'int' ? Number(row.value) : undefined;
  if ((knownRow ?? 0) >= varying.rows || Number(column.value) + scalarCount(type) > varying.columns) {
    refuse(call, `this is outside ${name}, which is ${varying.rows}×${varying.columns}`);
  }
  const isSplit = elements.length > 1;
  const { id } = elements[isSplit ? (knownRow ?? refuse(call, `${name} cannot be indexed with a variable`)) : 0];
  return timesOf(scalarCount(type), (at) => [
    i32Constant(id),
    isSplit ? i32Constant(0) : row,
    intConstant(I8, Number(column.value) + at),
  ]);
}

function lowerRead(out: OperationBuilder, { operation, addresses }: VaryingAccess): void {
  const { call, builder } = out;
  const component = onceEach((at) => {
    const address = addresses[at];
    const name = call.name && call.type.kind === 'vector' ? `${call.name}.i${at}` : call.name;
    // The operations for single system values give an i32.
    const scalar = address.length > 0 ? scalarOf(call.type) : I32;
    const value = operation ? out.emit(operation, scalar, scalar, address, name) : zeroConstant(I32);
    return builder.resize(value, scalarOf(call.type), 'zext');
  });
  // The signature says which components are read, so those that nothing picks get no call.
  for (const pick of call.users().toReversed()) {
    const lane = pick.opcode === 'extractelement' ? pick.operand(1) : undefined;
    if (lane?.kind === 'int' && lane.value < addresses.length) pick.replaceWith(component(Number(lane.value)));
  }
  if (call.hasUses) call.replaceAllUsesWith(buildVector(builder, call.type, timesOf(addresses.length, component)));
  call.erase();
}

function checkInterpolation(call: Call, operation: string, { name, semantic, elements }: Settled): void {
  const isFlat = INTERPOLATION_MODES.at(elements.at(0)?.interpolation ?? 0) === 'nointerpolation';
  if (operation === 'AttributeAtVertex' && !isFlat) {
    refuse(call, `${name} must be nointerpolation to be read at a vertex`);
  }
  if (operation.startsWith('Eval') && (isFlat || semantic === 'Position' || elements.length === 0)) {
    refuse(call, `${name} cannot be evaluated elsewhere in the pixel, because it is not an interpolated attribute`);
  }
}

function extraOperands(call: Call, operation: string): Value[] {
  const extras = callArguments(call).slice(3);
  // Only a geometry shader says which vertex it reads.
  if (operation === 'LoadInput') return [undefConstant(I32)];
  if (operation !== 'AttributeAtVertex') return extras;
  const [vertex] = extras;
  if (vertex.kind !== 'int' || vertex.value > 2n) refuse(call, 'the vertex must be a constant 0, 1 or 2');
  return [intConstant(I8, vertex.value)];
}

function lowerWrite(out: OperationBuilder, { addresses }: VaryingAccess): void {
  const { call, builder } = out;
  const value = callArguments(call)[3];
  addresses.forEach((address, at) => {
    out.emit('StoreOutput', scalarOf(value.type), VOID, [...address, componentOf(builder, value, at)]);
  });
  call.erase();
}
