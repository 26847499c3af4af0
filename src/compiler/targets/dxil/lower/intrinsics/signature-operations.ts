// Lowers the intrinsics that read a shader's inputs and write its outputs. DXIL moves one component at a time.

import { callArguments } from '../../../../ir/calls.ts';
import { i32Constant, intConstant, undefConstant, zeroConstant } from '../../../../ir/constants.ts';
import { I32, I8, scalarCount, scalarOf, VOID, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { INTERPOLATION_MODES } from '../../enumerations.ts';
import type { Side } from '../../signatures/semantics.ts';
import type { Settled, Signatures } from '../../signatures/signatures.ts';
import { buildVector, checkSignature, componentOf, refuse, timesOf, type Call } from '../intrinsic-calls.ts';
import type { Lowering, LoweringTable } from './direct-operations.ts';
import type { OperationBuilder } from './operation-builder.ts';

export const LOAD_INPUT = 'llvm.dx.load.input';
export const STORE_OUTPUT = 'llvm.dx.store.output';

/** Each takes the position of a declared input or output, a row and a first column. */
const ADDRESS = 'i32 i32 i32';

export function signatureLowerings(signatures: Signatures): LoweringTable {
  const reading =
    (operation: string, extras: readonly string[] = []): Lowering =>
    (out) => {
      checkSignature(out.call, ['number', ADDRESS, ...extras].join(' '));
      lowerRead(out, operation, varyingAt(out.call, signatures, 'inputs'));
    };
  return {
    [LOAD_INPUT]: reading('LoadInput'),
    'llvm.dx.eval.centroid': reading('EvalCentroid'),
    'llvm.dx.eval.sample.index': reading('EvalSampleIndex', ['i32']),
    'llvm.dx.eval.snapped': reading('EvalSnapped', ['i32', 'i32']),
    'llvm.dx.attribute.at.vertex': reading('AttributeAtVertex', ['i32']),
    [STORE_OUTPUT]: (out) => {
      checkSignature(out.call, `void ${ADDRESS} number`);
      lowerWrite(out, varyingAt(out.call, signatures, 'outputs'));
    },
  };
}

export function varyingAt(call: Call, signatures: Signatures, side: Side): Settled {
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

function lowerRead(out: OperationBuilder, operation: string, input: Settled): void {
  const { call, builder } = out;
  checkInterpolation(call, operation, input);
  if (input.operation ?? input.role === 'unlisted') {
    const value = input.operation ? out.emit(input.operation, I32, I32, [], call.name) : zeroConstant(I32);
    call.replaceWith(builder.resize(value, call.type, 'zext'));
    return;
  }
  const scalar = scalarOf(call.type);
  const extras = extraOperands(call, operation);
  const components = addressesOf(call, input, call.type).map((address, at) => {
    const name = call.name && call.type.kind === 'vector' ? `${call.name}.i${at}` : call.name;
    return out.emit(operation, scalar, scalar, [...address, ...extras], name);
  });
  call.replaceWith(buildVector(builder, call.type, components));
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

function lowerWrite(out: OperationBuilder, output: Settled): void {
  const { call, builder } = out;
  const value = callArguments(call)[3];
  addressesOf(call, output, value.type).forEach((address, at) => {
    out.emit('StoreOutput', scalarOf(value.type), VOID, [...address, componentOf(builder, value, at)]);
  });
  call.erase();
}
