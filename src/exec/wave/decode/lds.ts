/** Decodes the loads, stores and atomics of the local data share. */
import { breakRule } from '../faults.ts';
import type { Counted, Instruction } from '../instruction.ts';
import { PACKED_ATOMIC, findAtomic, packedAddition, runAtomic } from '../memory/atomics.ts';
import {
  forEachActiveLane,
  loadLane,
  parseTransfer,
  registerCount,
  requireAlignment,
  storeLane,
  storedHalf,
  type Locate,
  type Transfer,
} from '../memory/transfers.ts';
import { M0, cellsOf } from '../registers.ts';
import type { Wave } from '../wave.ts';
import type { OperandReader } from './reader.ts';

const COUNTED: readonly Counted[] = [{ kind: 'lds', ordered: true }];

const ATOMIC_NAMES: ReadonlyMap<string, string> = new Map([
  ['wrxchg', 'swap'],
  ['storexchg', 'swap'],
  ['cmpst', 'cmpswap'],
  ['cmpstore', 'cmpswap'],
]);

export function decodeLds(reader: OperandReader): Instruction | undefined {
  const { mnemonic } = reader.statement;
  const access = /^ds_(read|load|write|store)(2|_2addr)?(st64|_stride64)?_(\w+)$/.exec(mnemonic);
  if (!access) return decodeAtomic(reader);
  const [, action, paired, strided, suffix] = access;
  const transfer = parseTransfer(suffix);
  if (!transfer || transfer.size > 16) return undefined;
  // The two offsets of a paired access count elements, or rows of 64 elements.
  const unit = transfer.size * (strided ? 64 : 1);
  const offsets = paired
    ? [reader.number('offset0') * unit, reader.number('offset1') * unit]
    : [reader.number('offset')];
  return action === 'read' || action === 'load'
    ? decodeLoad(reader, transfer, offsets)
    : decodeStore(reader, transfer, offsets);
}

function readLocators(reader: OperandReader, offsets: readonly number[]): Locate[] {
  const { first } = reader.source('vector', 1);
  const { hasStrictLds } = reader.processor;
  if (hasStrictLds) reader.read({ first: M0, count: 1 });
  return offsets.map((offset) => (wave, lane, size, access) => {
    const base = wave.require(first, lane, 'the address');
    if (hasStrictLds) checkGfx6Address(wave, base, offset, size);
    return wave.memory.local((base + offset) | 0, size, access);
  });
}

function checkGfx6Address(wave: Wave, base: number, offset: number, size: number): void {
  if (wave.unknown[M0] !== 0) breakRule('on gfx600, m0 holds the limit of LDS addresses and must be set first');
  const limit = wave.values[M0] >>> 0;
  if (base + offset + size > limit) breakRule(`the LDS address ${base + offset} is past the limit of ${limit} in m0`);
  if (base < 0 && offset > 0) breakRule('on gfx600, an LDS address must not be negative before its offset is added');
  requireAlignment(base + offset, size);
}

function decodeLoad(reader: OperandReader, transfer: Transfer, offsets: readonly number[]): Instruction {
  const count = registerCount(transfer);
  const { first } = reader.destination('vector', count * offsets.length, transfer.half);
  const locators = readLocators(reader, offsets);
  const run = (wave: Wave): void =>
    forEachActiveLane(wave, (lane) => {
      const places = locators.map((locate) => locate(wave, lane, transfer.size, 'load'));
      places.forEach((place, index) => loadLane(wave, lane, place, transfer, first + index * count));
    });
  return reader.finish('lds', run, { counted: COUNTED });
}

function decodeStore(reader: OperandReader, transfer: Transfer, offsets: readonly number[]): Instruction {
  const locators = readLocators(reader, offsets);
  const data = offsets.map(() => reader.source('vector', registerCount(transfer), storedHalf(transfer)));
  const { line } = reader.statement.span;
  const run = (wave: Wave): void =>
    forEachActiveLane(wave, (lane) => {
      locators.forEach((locate, index) => {
        storeLane(wave, lane, locate(wave, lane, transfer.size, 'store'), transfer, data[index].first, line);
      });
    });
  return reader.finish('lds', run, { counted: COUNTED, storeData: data.flatMap((range) => cellsOf(range)) });
}

function decodeAtomic(reader: OperandReader): Instruction | undefined {
  const returns = reader.statement.mnemonic.includes('_rtn');
  const suffix = reader.statement.mnemonic.slice('ds_'.length).replace('_rtn', '');
  const [, name, kind, width] = /^([a-z_]+?)(?:_num)?_([buif])(32|64)$/.exec(suffix) ?? [];
  const packed = PACKED_ATOMIC.exec(suffix);
  const atomic = packed
    ? packedAddition(packed[1])
    : name && findAtomic(ATOMIC_NAMES.get(name) ?? name, kind, Number(width));
  if (!atomic) return undefined;
  const result = returns ? reader.destination('vector', atomic.words).first : undefined;
  const [locate] = readLocators(reader, [reader.number('offset')]);
  const operands = Array.from({ length: atomic.takesOther ? 2 : 1 }, () => reader.source('vector', atomic.words));
  // `ds_cmpst` takes the expected value first. gfx11's `ds_cmpstore` takes it second, as the other memories do.
  if (name === 'cmpst') operands.reverse();
  const registers = { data: operands[0].first, other: operands.at(1)?.first, result };
  const { line } = reader.statement.span;
  return reader.finish('lds', (wave) => runAtomic(wave, atomic, locate, registers, line), {
    counted: COUNTED,
    storeData: operands.flatMap((range) => cellsOf(range)),
  });
}
