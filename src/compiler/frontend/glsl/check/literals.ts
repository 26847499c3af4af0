import type { Span } from '../../../support/diagnostics.ts';
import type { Expression } from '../../tree/expressions.ts';
import { storedBytes, type Scalar } from '../../tree/types.ts';
import type { Checker } from './checker.ts';
import { Maker } from './maker.ts';
import { vector } from './types.ts';

const INTEGER = /^(0x[\da-f]+|0[0-7]*|[1-9]\d*)(u?)([ls]?)$/;
const FLOAT = /^((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)(|f|lf|hf)$/;

const FLOAT_SUFFIXES: Readonly<Record<string, Scalar>> = { '': 'f32', f: 'f32', lf: 'f64', hf: 'f16' };
// prettier-ignore
const INTEGER_SUFFIXES: Readonly<Record<string, Scalar>> = { '': 'i32', u: 'u32', l: 'i64', ul: 'u64', s: 'i16', us: 'u16' };

export function checkNumber(c: Checker, spelling: string, span: Span): Expression {
  const make = new Maker(span);
  const text = spelling.toLowerCase();
  const float = FLOAT.exec(text);
  if (float) return make.constant(vector(FLOAT_SUFFIXES[float[2]]), Number(float[1]));
  const [, digits, sign, width] = INTEGER.exec(text) ?? [];
  if (digits === undefined) return c.error(span, `invalid number '${spelling}'`);
  const scalar = INTEGER_SUFFIXES[sign + width];
  const [value, bits] = [BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits), 8 * storedBytes(scalar)];
  return value >> BigInt(bits)
    ? c.error(span, `'${spelling}' does not fit in ${bits} bits`)
    : make.constant(vector(scalar), value);
}
