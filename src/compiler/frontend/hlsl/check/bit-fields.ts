// A cast between a scalar and a struct with bit-fields packs or unpacks whole words, where other casts go field by
// field.

import type { Span } from '../../../support/diagnostics.ts';
import { sizeOf, slotsOf } from '../../tree/layout.ts';
import { contentsOf, numeric } from './types.ts';
import type { Numeric, Struct, Type } from './types.ts';
import { binary, constant, converted, fieldOf, once } from './values.ts';
import type { Value } from './values.ts';

interface BitField {
  /** Unsigned, and as wide as the word that holds the field. */
  readonly word: Numeric;
  readonly slot: number;
  readonly shift: Value;
  readonly mask: Value;
}

function bitFieldOf({ shader }: Struct, index: number, span: Span): BitField | undefined {
  const { bits, type } = shader.fields[index];
  if (bits === undefined) return undefined;
  const bytes = sizeOf(type, 'packed');
  const word = numeric(bytes === 8 ? 'uint64_t' : bytes === 2 ? 'uint16_t' : 'uint');
  const { slot, firstBit } = slotsOf(shader).fields[index];
  return {
    word,
    slot,
    shift: constant(word, [firstBit], span),
    mask: constant(word, [(1n << BigInt(bits)) - 1n], span),
  };
}

/** The first word of a struct that starts with a bit-field, with the sign of that field. Undefined for other values. */
export function packedWord(value: Value, span: Span): Value | undefined {
  const { type } = value;
  const first = type.kind === 'struct' ? type.fields.at(0) : undefined;
  if (type.kind !== 'struct' || !first) return undefined;
  const word = bitFieldOf(type, 0, span)?.word;
  if (!word) return packedWord(fieldOf(value, 0, first.type, span), span);
  const packed = once(value, 'fields', (struct) =>
    type.fields.reduce<Value>(
      (sum, field) => {
        const bits = bitFieldOf(type, field.index, span);
        if (bits?.slot !== 0 || field.name === '') return sum;
        const masked = binary(
          '&',
          converted(fieldOf(struct, field.index, field.type, span), word, span),
          bits.mask,
          word,
          span,
        );
        return binary('|', sum, binary('<<', masked, bits.shift, word, span), word, span);
      },
      constant(word, [0n], span),
    ),
  );
  return first.type.kind === 'numeric' && first.type.base !== 'bool' ? converted(packed, first.type, span) : packed;
}

/** Each word of the type gets the scalar. */
export function unpacked(scalar: Value, type: Type, span: Span): Value {
  const fill = (source: Value, part: Type): Value => {
    let parts = [source];
    if (part.kind === 'array' && contentsOf(part).hasBitFields)
      parts = Array<Value>(part.length).fill(fill(source, part.element));
    if (part.kind === 'struct' && contentsOf(part).hasBitFields) {
      parts = part.fields.flatMap((field) => {
        const bits = bitFieldOf(part, field.index, span);
        if (!bits) return fill(source, field.type);
        if (part.shader.fields[field.index].bits === 0) return [];
        const { word, shift, mask } = bits;
        return binary('&', binary('>>', converted(source, word, span), shift, word, span), mask, word, span);
      });
    }
    return { type: part, node: { kind: 'compose', type: part.shader, span, parts: parts.map(({ node }) => node) } };
  };
  return once(scalar, 'word', (source) => fill(source, type));
}
