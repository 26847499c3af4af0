/**
 * DirectX's arithmetic intrinsics, which reach this backend only from HLSL's plain functions. A shader's come as DXIL.
 */
import type { Recipe } from './expander.ts';

const NAN_CLASSES = 0x003;
const INFINITE_CLASSES = 0x204;

const multiplyAdd: Recipe = (a, b, c) => a.mul(b).add(c);

/** The components of one vector, and then those of the other. */
const dot: Recipe = (...terms) => {
  const others = terms.splice(terms.length / 2);
  return terms.slice(1).reduce((sum, term, at) => term.fma(others[at + 1], sum), terms[0].mul(others[0]));
};

export const SHADER_MATH: ReadonlyMap<string, Recipe> = new Map<string, Recipe>([
  ['dx.saturate', (x) => x.call('maxnum', 0).call('minnum', 1)],
  ['dx.frac', (x) => x.sub(x.call('floor'))],
  ['dx.rsqrt', (x) => x.like(1).apply('fdiv', x.call('sqrt'))],
  ['dx.isnan', (x) => x.isInClass(NAN_CLASSES)],
  ['dx.isinf', (x) => x.isInClass(INFINITE_CLASSES)],
  ['dx.imad', multiplyAdd],
  ['dx.umad', multiplyAdd],
  ['dx.dot2', dot],
  ['dx.dot3', dot],
  ['dx.dot4', dot],
]);
