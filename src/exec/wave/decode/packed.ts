/**
 * Decodes the instructions that treat a register as several values: packed 16-bit, mixed-precision and dot products.
 */
import { numberToFloat } from '../../../compiler/support/float.ts';
import { signedField, unsignedField } from '../alu/bits.ts';
import type { Part } from '../alu/datapath.ts';
import { dotProduct } from '../alu/integer-operations.ts';
import { findOperation } from '../alu/lookup.ts';
import { widthOf, type Operation, type ValueType } from '../alu/operation.ts';
import type { Operand } from '../assembly/operands.ts';
import { isVector } from '../registers.ts';
import { asRegister, type OperandReader } from './reader.ts';
import { HALVES, accumulatorPosition, createPart, destinationOf, valueSource } from './sources.ts';

export function packedParts(reader: OperandReader, name: string): Part[] | undefined {
  reader.requireThat(reader.processor.has16BitInstructions);
  if (/^v_pk_\w+_[fb]32$/.test(name)) return singleParts(reader, name);
  if (name.startsWith('v_pk_')) return pairedParts(reader, name);
  return name.startsWith('v_dot') ? dotParts(reader, name) : mixedParts(reader, name);
}

/** One 16-bit operation for each half of the result, with its own choice of source halves and negations. */
function pairedParts(reader: OperandReader, name: string): Part[] | undefined {
  const operation = findOperation(name.replace('_pk_', '_'), reader.processor);
  if (!operation?.result || widthOf(operation.result) !== 16 || operation.flag) return undefined;
  const target = reader.register('vector', 1);
  const operands = operation.sources.map((type, position) =>
    position === accumulatorPosition(operation) ? target : asPackedConstant(reader.operand(), type),
  );
  const clamp = reader.flag('clamp');
  return [0, 1].map((half) => {
    const selects = reader.list(half ? 'op_sel_hi' : 'op_sel') ?? [];
    const negations = reader.list(half ? 'neg_hi' : 'neg_lo') ?? [];
    const sources = operation.sources.map((type, position) => {
      const operand = { ...operands[position], negate: negations[position] === 1 };
      return valueSource(reader, operand, type, HALVES[(selects[position] ?? half) ? 1 : 0]);
    });
    return createPart(operation, sources, destinationOf(reader, target, HALVES[half], 'preserve'), { clamp });
  });
}

/**
 * One 32-bit operation for each register of a pair. `v_pk_mov_b32` takes the first from one source and the second from
 * the other.
 */
function singleParts(reader: OperandReader, name: string): Part[] | undefined {
  const operation = findOperation(name.replace('_pk_', '_'), reader.processor);
  if (!operation || !/^v_pk_((add|mul|fma)_f32|mov_b32)$/.test(name)) return undefined;
  reader.requireThat(reader.processor.hasPackedSingles);
  const isMove = name === 'v_pk_mov_b32';
  const { first } = reader.destination('vector', 2);
  const operands = Array.from({ length: isMove ? 2 : operation.sources.length }, () => reader.operand());
  const clamp = reader.flag('clamp');
  return [0, 1].map((half) => {
    const selects = reader.list(half && !isMove ? 'op_sel_hi' : 'op_sel');
    const negations = reader.list(half ? 'neg_hi' : 'neg_lo') ?? [];
    const sources = (isMove ? [half] : [...operands.keys()]).map((position) => {
      const word = wordOfPair(reader, operands[position], selects?.[position] ?? (isMove ? 0 : half));
      return valueSource(reader, { ...word, negate: negations[position] === 1 }, operation.sources[0]);
    });
    return createPart(operation, sources, destinationOf(reader, { first: first + half, count: 1 }), { clamp });
  });
}

/** A constant fills only the first word. */
function wordOfPair(reader: OperandReader, operand: Operand, word: number): Operand {
  if (operand.kind !== 'register') return word ? { kind: 'integer', text: operand.text, value: 0n } : operand;
  const { first } = asRegister(operand, isVector(operand.first) ? 'vector' : 'scalar', 2);
  reader.checkAlignment(operand);
  return { ...operand, first: first + word, count: 1 };
}

/** To a packed integer operation, an inline float constant is the 32 bits of that float. */
function asPackedConstant(operand: Operand, type: ValueType): Operand {
  if (operand.kind !== 'float' || type === 'f16') return operand;
  return { kind: 'integer', text: operand.text, value: numberToFloat('float', operand.value) };
}

/** A 32-bit multiply-add, in which `op_sel_hi` makes a source a half and `op_sel` says which. */
function mixedParts(reader: OperandReader, name: string): Part[] | undefined {
  const [, stem, placement] = /^(v_fma|v_mad)_mix(_f32|lo_f16|hi_f16)$/.exec(name) ?? [];
  const base = stem && findOperation(`${stem}_f32`, reader.processor);
  if (!base) return undefined;
  const [areHalves, selects] = [reader.list('op_sel_hi') ?? [], reader.list('op_sel') ?? []];
  const operation: Operation = {
    ...base,
    result: placement === '_f32' ? 'f32' : 'f16',
    sources: base.sources.map((type, position) => (areHalves[position] ? 'f16' : type)),
    compute: (a, b, c, d) => Math.fround(Number(base.compute?.(a, b, c, d))),
  };
  const target = reader.register('vector', 1);
  const sources = operation.sources.map((type, position) =>
    valueSource(reader, reader.operand(), type, type === 'f16' && selects[position] ? HALVES[1] : undefined),
  );
  const destination =
    placement === '_f32'
      ? destinationOf(reader, target)
      : destinationOf(reader, target, HALVES[placement === 'hi_f16' ? 1 : 0], 'preserve');
  return [createPart(operation, sources, destination, { clamp: reader.flag('clamp') })];
}

function dotParts(reader: OperandReader, name: string): Part[] | undefined {
  const operation = mixedSignDot(reader, name) ?? findOperation(name, reader.processor);
  if (!operation) return undefined;
  const destination = destinationOf(reader, reader.register('vector', 1));
  const sources = operation.sources.map((type) => valueSource(reader, reader.operand(), type));
  return [createPart(operation, sources, destination, { clamp: reader.flag('clamp') })];
}

/** In gfx11's `iu` dot products, `neg_lo` says which sources are signed. */
function mixedSignDot(reader: OperandReader, name: string): Operation | undefined {
  const width = /^v_dot[48]_i32_iu([48])$/.exec(name)?.[1];
  if (!width) return undefined;
  const [aIsSigned, bIsSigned] = reader.list('neg_lo') ?? [];
  return dotProduct(
    'i32',
    Number(width),
    aIsSigned ? signedField : unsignedField,
    bIsSigned ? signedField : unsignedField,
  );
}
