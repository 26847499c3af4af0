/** Reading the operands of a texture operation as numbers, and making its result from words. */
import { isUndefOrPoison } from '../../../../compiler/ir/constants.ts';
import { POISON, fillDatum, undefDatum, type Datum } from '../../../../compiler/ir/fold/datum.ts';
import { F16, type Type } from '../../../../compiler/ir/types.ts';
import { float32ToNumber, numberToFloat16 } from '../../../../compiler/support/float.ts';
import { operationNamed } from '../../../../compiler/targets/dxil/operations.ts';
import type { Column } from '../../behaviour.ts';
import type { LoopMaker, Scalars } from '../../columns/loop.ts';
import type { Words } from '../../columns/words.ts';
import type { Wave } from '../../wave.ts';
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
  /** Set while a lane loop runs, and then read in place of the columns. */
  words: readonly Words[] | undefined = undefined;
  flaw: 'undef' | 'poison' | undefined = undefined;

  integer(operand: number, lane: number): number {
    if (operand === ABSENT) return 0;
    const words = this.words?.[operand];
    if (words && !words.isFlawed(lane)) return words.ints[lane];
    const datum = words ? words.get(lane) : this.columns[operand][lane];
    if (typeof datum === 'bigint') return Number(datum) | 0;
    if (this.flaw !== 'poison') this.flaw = datum === POISON ? 'poison' : 'undef';
    return 0;
  }

  /** `undef` stands for no offset. */
  offset(operand: number, lane: number): number {
    if (operand === ABSENT) return 0;
    const words = this.words?.[operand];
    if (words) return words.isFlawed(lane) ? 0 : words.ints[lane];
    const datum = this.columns[operand][lane];
    return typeof datum === 'bigint' ? Number(datum) | 0 : 0;
  }

  float(operand: number, lane: number): number {
    if (operand === ABSENT) return 0;
    const words = this.words?.[operand];
    return words && !words.isFlawed(lane) ? words.floats[lane] : float32ToNumber(this.integer(operand, lane) >>> 0);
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

/**
 * What reads the texels of a wave whose lanes share their handles. It may do all lanes at once, and then returns true.
 */
export interface TexelSource {
  readonly all?: (wave: Wave, operands: readonly Words[], result: Scalars) => boolean;
  /** Leaves the current lane's outcome in `words`. False defers the wave. */
  readonly one: (wave: Wave, words: Uint32Array) => boolean;
}

/** The lane loop of an operation that gives four words and a status. `open` takes its first `handleCount` operands. */
export function texelLoop(
  site: OperationSite,
  reader: OperandReader,
  handleCount: number,
  open: (...handles: bigint[]) => TexelSource | undefined,
): LoopMaker | undefined {
  if (site.type.kind !== 'struct' || site.layout.sizeInBits(resultFields(site)[0]) !== 32) return undefined;
  const words = new Uint32Array(4);
  const status = Number(FULLY_MAPPED);
  return (scalars, result) => {
    const operands = scalars.map(([first]) => first);
    const handles = operands.slice(0, handleCount);
    const opened = new Int32Array(handleCount).fill(-1);
    const [red, green, blue, alpha] = result.map(({ ints }) => ints);
    let source: TexelSource | undefined;
    return (wave) => {
      const { active } = wave;
      const first = (wave.lane = active.list[0]);
      let isOpen = true;
      for (let at = 0; at < handleCount; at++) {
        if (!handles[at].isUniformIn(active)) return wave.deferAll();
        if (handles[at].ints[first] !== opened[at]) isOpen = false;
      }
      if (!isOpen) {
        source = open(...handles.map(({ ints }) => BigInt(ints[first] >>> 0)));
        handles.forEach(({ ints }, at) => (opened[at] = ints[first]));
      }
      if (!source) return wave.deferAll();
      for (const each of result) each.define(active);
      result[4].fill(status, active);
      reader.words = operands;
      wave.lanes = active.list;
      if (source.all?.(wave, operands, result)) return;
      for (const lane of active.list) {
        wave.lane = lane;
        reader.flaw = undefined;
        if (!source.one(wave, words) || reader.flaw) return wave.deferAll();
        red[lane] = words[0];
        green[lane] = words[1];
        blue[lane] = words[2];
        alpha[lane] = words[3];
      }
    };
  };
}
