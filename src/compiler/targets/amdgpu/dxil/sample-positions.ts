/** Direct3D's standard sample patterns. */
import { aggregateConstant, intConstant } from '../../../ir/constants.ts';
import type { Term } from '../../../ir/formula.ts';
import type { Module } from '../../../ir/module.ts';
import { arrayType, F32, I32, I8, vectorType } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { AddressSpace } from '../address-spaces.ts';
import type { GcnSite } from './lowering.ts';

/** x and y in sixteenths of a pixel from its centre, for 1, 2, 4, 8 and 16 samples. That for n starts at pair n - 1. */
// prettier-ignore
const POSITIONS = [
  [0, 0],
  [4, 4], [-4, -4],
  [-2, -6], [6, -2], [-6, 2], [2, 6],
  [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
  [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
  [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

const TABLE_NAME = 'dx.sample.positions';
const PAIR = vectorType(I8, 2);

function tableIn(module: Module): Value {
  const existing = module.find(TABLE_NAME);
  if (existing) return existing;
  const type = arrayType(PAIR, POSITIONS.length);
  const table = module.createVariable(TABLE_NAME, type, AddressSpace.constant);
  const pairs = POSITIONS.map((pair) =>
    aggregateConstant(
      PAIR,
      pair.map((value) => intConstant(I8, value)),
    ),
  );
  table.initializer = aggregateConstant(type, pairs);
  table.linkage = 'internal';
  table.isConstant = true;
  return table;
}

export function fromSixteenths(offset: Term): Term {
  return offset
    .cast('sext', I32)
    .cast('sitofp', F32)
    .mul(1 / 16);
}

/** In pixels from the centre, which is also the answer for a sample that does not exist. */
export function samplePosition(site: GcnSite, count: Term, index: Term): Term[] {
  const { builder } = site;
  const entry = index.icmp('ult', count).choose(count.sub(1).add(index), 0);
  const pair = site.term(builder.load(PAIR, builder.gep(PAIR, tableIn(builder.module), [entry.value])));
  return [0, 1].map((axis) => fromSixteenths(pair.element(axis)));
}
