/** Every scalar and vector compare. */
import { floatClass } from '../../../compiler/support/float.ts';
import { predicate, type Operation, type OperationTable, type Value } from './operation.ts';

type Relation = (a: Value, b: Value) => boolean;

function unordered(a: Value, b: Value): boolean {
  return Number.isNaN(a) || Number.isNaN(b);
}

const ORDERINGS: Readonly<Record<string, Relation>> = {
  eq: (a, b) => a === b,
  lg: (a, b) => a !== b && !unordered(a, b),
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};

const INTEGER_RELATIONS: Readonly<Record<string, Relation>> = {
  ...ORDERINGS,
  ne: (a, b) => a !== b,
  f: () => false,
  t: () => true,
};

const FLOAT_RELATIONS: Readonly<Record<string, Relation>> = {
  ...ORDERINGS,
  neq: (a, b) => a !== b,
  nlg: (a, b) => a === b || unordered(a, b),
  nlt: (a, b) => !(a < b),
  nle: (a, b) => !(a <= b),
  ngt: (a, b) => !(a > b),
  nge: (a, b) => !(a >= b),
  o: (a, b) => !unordered(a, b),
  u: unordered,
  f: () => false,
  t: () => true,
  tru: () => true,
};

export function scalarCompares(): OperationTable {
  const table: Record<string, Operation> = {
    s_cmp_eq_u64: predicate(['u64', 'u64'], ORDERINGS.eq),
    s_cmp_lg_u64: predicate(['u64', 'u64'], ORDERINGS.lg),
  };
  for (const [name, relation] of Object.entries(ORDERINGS)) {
    table[`s_cmp_${name}_i32`] = predicate(['i32', 'i32'], relation);
    table[`s_cmp_${name}_u32`] = predicate(['u32', 'u32'], relation);
    table[`s_cmpk_${name}_i32`] = predicate(['i32', 'i16'], relation);
    table[`s_cmpk_${name}_u32`] = predicate(['u32', 'u16'], relation);
  }
  for (const bit of [0, 1]) {
    table[`s_bitcmp${bit}_b32`] = predicate(['i32', 'i32'], (a, b) => ((a >>> b) & 1) === bit);
    table[`s_bitcmp${bit}_b64`] = predicate(['u64', 'i32'], (a, b) => Number((a >> BigInt(b & 63)) & 1n) === bit);
  }
  return table;
}

export function vectorCompares(): OperationTable {
  // A class test reads bits, since it must tell the kinds of NaN apart and sees denormals in every mode.
  const table: Record<string, Operation> = {
    v_cmp_class_f16: predicate(['u16', 'u16'], (bits, mask) => (floatClass('half', BigInt(bits)) & mask) !== 0),
    v_cmp_class_f32: predicate(['u32', 'i32'], (bits, mask) => (floatClass('float', BigInt(bits)) & mask) !== 0),
    v_cmp_class_f64: {
      ...predicate(['u64', 'i32'], (bits, mask) => (floatClass('double', bits) & mask) !== 0),
      writtenAs: ['f64', 'i32'],
    },
  };
  for (const [name, relation] of Object.entries(INTEGER_RELATIONS)) {
    for (const type of ['i16', 'u16', 'i32', 'u32', 'i64', 'u64'] as const) {
      table[`v_cmp_${name}_${type}`] = predicate([type, type], relation);
    }
  }
  for (const [name, relation] of Object.entries(FLOAT_RELATIONS)) {
    for (const type of ['f16', 'f32', 'f64'] as const)
      table[`v_cmp_${name}_${type}`] = predicate([type, type], relation);
  }
  return table;
}
