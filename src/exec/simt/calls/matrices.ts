/** Loads and stores of a matrix whose columns lie a stride apart. */
import { members, type Datum } from '../../../compiler/ir/fold/datum.ts';
import { addressSpaceOf, scalarCount, scalarOf, type Type } from '../../../compiler/ir/types.ts';
import type { Access } from '../../launch/memory.ts';
import { FLAT } from '../address-spaces.ts';
import { perLane, type CallTable, type Site } from '../behaviour.ts';
import { definedBits, type Place, type Wave } from '../wave.ts';

/** `operands` start with the pointer. */
function placesOf(
  site: Site,
  matrix: Type,
  access: Access,
  wave: Wave,
  [pointer, stride, , rowCount]: Datum[],
): Place[] {
  const space = addressSpaceOf(site.operandTypes[access === 'load' ? 0 : 1]) ?? FLAT;
  const size = site.layout.storeSize(scalarOf(matrix));
  const start = definedBits(pointer, `the address of this ${access}`);
  const [distance, rows] = [definedBits(stride, 'the stride'), definedBits(rowCount, 'the number of rows') || 1n];
  return Array.from({ length: scalarCount(matrix) }, (_, index) => {
    const position = (BigInt(index) / rows) * distance + (BigInt(index) % rows);
    return wave.locate(start + position * BigInt(size), space, size, access);
  });
}

export const MATRIX_CALLS: CallTable = {
  'llvm.matrix.column.major.load': (site) =>
    perLane((wave, ...operands) =>
      placesOf(site, site.type, 'load', wave, operands).map((place) => wave.read(place, scalarOf(site.type))),
    ),
  'llvm.matrix.column.major.store': (site) =>
    perLane((wave, matrix, ...operands) => {
      const [type] = site.operandTypes;
      for (const [at, place] of placesOf(site, type, 'store', wave, operands).entries()) {
        wave.write(place, scalarOf(type), members(matrix)[at]);
      }
    }),
};
