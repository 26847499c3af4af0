/** Reading the operands of a texture operation as numbers, and making its result from words. */
import { isUndefOrPoison } from '../../../../compiler/ir/constants.ts';
import { POISON, fillDatum, undefDatum, type Datum } from '../../../../compiler/ir/fold/datum.ts';
import { F16, type Type } from '../../../../compiler/ir/types.ts';
import { float32ToNumber, numberToFloat16 } from '../../../../compiler/support/float.ts';
import { operationNamed } from '../../../../compiler/targets/dxil/operations.ts';
import type { Column } from '../../behaviour.ts';
import { FULLY_MAPPED, resultFields, type OperationSite } from '../operation.ts';

/** Where an operand is left out, or is the `undef` that stands for that. */
export const ABSENT = -1;

/** The place of the first of the named operands that the call has. */
export function operandAt(site: OperationSite, operation: string, ...names: readonly string[]): number {
  const at = operationNamed(operation).operands.findIndex((name) => names.includes(name));
  return at < 0 || isUndefOrPoison(site.operands[at]) ? ABSENT : at;
}

/** Of `coord0`, `coord1` and so on. Those that the texture has no axis for are not to be read. */
export function operandGroup(operation: string, group: string): number[] {
  return [0, 1, 2, 3].map((index) => operationNamed(operation).operands.indexOf(`${group}${index}`));
}

/** Reads lanes, and remembers the worst that it has met since `flaw` was cleared. */
export class OperandReader {
  columns: readonly Column[] = [];
  flaw: 'undef' | 'poison' | undefined = undefined;

  integer(operand: number, lane: number): number {
    if (operand === ABSENT) return 0;
    const datum = this.columns[operand][lane];
    if (typeof datum === 'bigint') return Number(datum) | 0;
    if (this.flaw !== 'poison') this.flaw = datum === POISON ? 'poison' : 'undef';
    return 0;
  }

  /** `undef` stands for no offset. */
  offset(operand: number, lane: number): number {
    const datum = operand === ABSENT ? 0n : this.columns[operand][lane];
    return typeof datum === 'bigint' ? Number(datum) | 0 : 0;
  }

  float(operand: number, lane: number): number {
    return float32ToNumber(this.integer(operand, lane) >>> 0);
  }
}

export function flawedResult({ type, layout }: OperationSite, flaw: 'undef' | 'poison'): Datum {
  return flaw === 'poison' ? fillDatum(type, () => POISON) : undefDatum(type, layout);
}

/** Formats convert to 32 bits, of which a narrower type takes what it can. */
export function narrowing(type: Type): (word: number) => bigint {
  if (type === F16) return (word) => BigInt(numberToFloat16(float32ToNumber(word)));
  return type.kind === 'int' && type.bits === 16 ? (word) => BigInt(word & 0xffff) : BigInt;
}

/** Makes four scalars and a status. */
export function texelResult(site: OperationSite): (words: Uint32Array) => Datum[] {
  const narrow = narrowing(resultFields(site)[0]);
  return (words) => [narrow(words[0]), narrow(words[1]), narrow(words[2]), narrow(words[3]), FULLY_MAPPED];
}
