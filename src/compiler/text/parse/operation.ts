// The rules that instructions and constant expressions have in common.

import { gepResultType } from '../../ir/addressing.ts';
import { constantMember, isConstant, isUndefOrPoison } from '../../ir/constants.ts';
import type { Opcode } from '../../ir/opcodes.ts';
import { I32, typeAtPath, vectorType, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { Span } from '../../support/diagnostics.ts';
import { ALLOWED_FLAGS, FLAG_WORDS, modernFlags } from '../keywords.ts';
import { printType } from '../print/types.ts';
import { hasUnknownFields } from './assumed-types.ts';
import { TYPE_FROM_USE } from './local-scope.ts';
import type { ParseState } from './state.ts';

export function parseFlags(input: ParseState, opcode: Opcode): number {
  let flags = 0;
  for (let flag; input.at('word') && (flag = FLAG_WORDS.get(input.text)); input.next()) {
    if (flag & ~(ALLOWED_FLAGS[opcode] ?? 0)) input.fail(`'${opcode}' does not take the flag '${input.text}'`);
    flags |= flag;
  }
  if (flags !== 0 && modernFlags(opcode, flags) !== 0) input.module.hasModernSpelling = true;
  return flags;
}

export function gepType(input: ParseState, sourceType: Type, operands: readonly Value[], span: Span): Type {
  const [base, ...indices] = operands;
  const type = gepResultType(sourceType, base, indices);
  if (type) return type;
  if (hasUnknownFields(input, sourceType)) return input.module.dialect === 'opaque' ? base.type : TYPE_FROM_USE;
  if (sourceType.kind === 'struct' && sourceType.opaque)
    input.fail(`the fields of ${printType(sourceType)} are not defined`, span);
  const rule = 'each after the first must step into an array or vector, or name a field with a constant';
  input.fail(`these indices do not fit ${printType(sourceType)}: ${rule}`, span);
}

/** The `, 0, 1` of `extractvalue` and `insertvalue`. */
export function parseIndices(input: ParseState): number[] {
  const indices: number[] = [];
  input.expect(',');
  do indices.push(input.expectCount('an index'));
  while (input.acceptListComma());
  return indices;
}

export function extractedType(input: ParseState, aggregate: Type, indices: readonly number[], span: Span): Type {
  const type = typeAtPath(aggregate, indices);
  if (type) return type;
  if (hasUnknownFields(input, aggregate)) return TYPE_FROM_USE;
  const hint = aggregate.kind === 'vector' ? "; vectors take 'extractelement'" : '';
  input.fail(`${printType(aggregate)} has no member ${indices.join(', ')}${hint}`, span);
}

/** The lanes that a `shufflevector` picks, and the type that it gives. */
export function shuffleOf(input: ParseState, first: Value, mask: Value, span: Span): { type: Type; lanes: number[] } {
  if (first.type.kind !== 'vector') input.fail(`'shufflevector' takes vectors, not ${printType(first.type)}`, span);
  const rule = 'the mask must be a constant vector of i32';
  if (!isConstant(mask) || mask.type.kind !== 'vector' || mask.type.element !== I32) input.fail(rule, span);
  const { length, scalable } = mask.type;
  const lanes = Array.from({ length }, (_, index) => {
    const lane = constantMember(mask, index);
    if (lane?.kind === 'int') return Number(lane.value);
    return lane && isUndefOrPoison(lane) ? -1 : input.fail(rule, span);
  });
  return { type: vectorType(first.type.element, length, scalable), lanes };
}
