/** Decodes the buffer, flat, global and scratch instructions, which differ only in how they form an address. */
import { defined } from '../../../compiler/support/assert.ts';
import type { Counted, Instruction } from '../instruction.ts';
import { PACKED_ATOMIC, findAtomic, packedAddition, runAtomic, type Atomic } from '../memory/atomics.ts';
import { loadFormatted, storeFormatted } from '../memory/formatted.ts';
import {
  forEachActiveLane,
  loadLane,
  parseTransfer,
  registerCount,
  storeLane,
  storedHalf,
  type Transfer,
} from '../memory/transfers.ts';
import type { Wave } from '../wave.ts';
import { readAddressing, readVectorAddress, type Addressing, type MemoryClass } from './addressing.ts';
import type { RegisterOperand } from '../assembly/operands.ts';
import type { OperandReader } from './reader.ts';

const MEMORY_CLASSES: readonly MemoryClass[] = ['buffer', 'flat', 'global', 'scratch'];

export function decodeVectorMemory(reader: OperandReader): Instruction | undefined {
  const [, prefix, action, suffix] = /^([a-z]+)_(load|store|atomic)_(\w+)$/.exec(reader.statement.mnemonic) ?? [];
  const memoryClass = MEMORY_CLASSES.find((name) => name === prefix);
  if (!memoryClass) return undefined;
  reader.requireThat(memoryClass === 'buffer' || reader.processor.hasFlatMemory);
  reader.skipCachePolicy();
  if (action === 'atomic') {
    const atomic = parseAtomic(suffix);
    return atomic && decodeAtomic(reader, memoryClass, atomic);
  }
  const components = /^format_(x|xy|xyz|xyzw)$/.exec(suffix)?.[1];
  if (components && memoryClass === 'buffer') return decodeFormatted(reader, action === 'load', components.length);
  const transfer = parseTransfer(suffix);
  if (!transfer || transfer.size > 16) return undefined;
  return action === 'load' ? decodeLoad(reader, memoryClass, transfer) : decodeStore(reader, memoryClass, transfer);
}

/** gfx11 spells out the type, as in `min_i64`. Before it, that was `smin_x2`. */
function parseAtomic(suffix: string): Atomic | undefined {
  const packed = PACKED_ATOMIC.exec(suffix);
  if (packed) return packedAddition(packed[1]);
  const typed = /^([a-z_]+?)(?:_num)?_([buif])(32|64)$/.exec(suffix);
  if (typed) return findAtomic(typed[1], typed[2], Number(typed[3]));
  const [, letter, name = '', wide] = /^(?:([suf])(?=min|max|cmpswap))?([a-z]+)(_x2)?$/.exec(suffix) ?? [];
  return findAtomic(name, letter === 's' ? 'i' : (letter ?? 'u'), wide ? 64 : 32);
}

function countersOf({ processor }: OperandReader, memoryClass: MemoryClass, returnsData: boolean): Counted[] {
  const kind = returnsData ? 'load' : 'store';
  if (memoryClass !== 'flat') return [{ kind, ordered: true }];
  // A flat access may go to LDS or to memory.
  const ordered = processor.ordersFlatAccesses;
  return [
    { kind, ordered },
    { kind: 'lds', ordered },
  ];
}

function decodeLoad(reader: OperandReader, memoryClass: MemoryClass, transfer: Transfer): Instruction {
  const { first } = reader.destination('vector', registerCount(transfer), transfer.half);
  const { locate } = readAddressing(reader, memoryClass, readVectorAddress(reader));
  const run = (wave: Wave): void =>
    forEachActiveLane(wave, (lane) => loadLane(wave, lane, locate(wave, lane, transfer.size, 'load'), transfer, first));
  return reader.finish('vector-memory', run, { counted: countersOf(reader, memoryClass, true) });
}

/** A buffer instruction names its data before its address, and the others after. */
function readDataAndAddress(
  reader: OperandReader,
  memoryClass: MemoryClass,
  count: number,
): [RegisterOperand, Addressing] {
  const early = memoryClass === 'buffer' ? reader.register('vector', count) : undefined;
  const address = readVectorAddress(reader);
  const data = early ?? reader.register('vector', count);
  return [data, readAddressing(reader, memoryClass, address)];
}

function decodeStore(reader: OperandReader, memoryClass: MemoryClass, transfer: Transfer): Instruction {
  const [data, { locate, hasScalarOffset }] = readDataAndAddress(reader, memoryClass, registerCount(transfer));
  const { line } = reader.statement.span;
  const run = (wave: Wave): void =>
    forEachActiveLane(wave, (lane) =>
      storeLane(wave, lane, locate(wave, lane, transfer.size, 'store'), transfer, data.first, line),
    );
  return reader.finish('vector-memory', run, {
    counted: countersOf(reader, memoryClass, false),
    storeData: reader.read(data, storedHalf(transfer)),
    readsDataLate: data.count > 2 && !hasScalarOffset,
  });
}

function decodeFormatted(reader: OperandReader, loads: boolean, count: number): Instruction {
  const data = loads ? reader.destination('vector', count) : reader.source('vector', count);
  const { locate, descriptor, hasScalarOffset } = readAddressing(reader, 'buffer', readVectorAddress(reader));
  const access = {
    locate,
    descriptor: defined(descriptor, "a buffer's descriptor"),
    generation: reader.processor.descriptorGeneration,
    first: data.first,
    count,
  };
  const counted = countersOf(reader, 'buffer', loads);
  if (loads) return reader.finish('vector-memory', (wave) => loadFormatted(wave, access), { counted });
  const { line } = reader.statement.span;
  return reader.finish('vector-memory', (wave) => storeFormatted(wave, access, line), {
    counted,
    storeData: reader.read(data),
    readsDataLate: count > 2 && !hasScalarOffset,
  });
}

function decodeAtomic(reader: OperandReader, memoryClass: MemoryClass, atomic: Atomic): Instruction {
  const { words, takesOther } = atomic;
  const returns = reader.returnsOldValue;
  const separateResult = returns && memoryClass !== 'buffer' ? reader.register('vector', words).first : undefined;
  const [data, { locate, hasScalarOffset }] = readDataAndAddress(reader, memoryClass, takesOther ? 2 * words : words);
  const result = returns ? (separateResult ?? data.first) : undefined;
  if (result !== undefined) reader.write({ first: result, count: words });
  const registers = { data: data.first, other: takesOther ? data.first + words : undefined, result };
  const { line } = reader.statement.span;
  return reader.finish('vector-memory', (wave) => runAtomic(wave, atomic, locate, registers, line), {
    counted: countersOf(reader, memoryClass, returns),
    storeData: reader.read(data),
    readsDataLate: data.count > 2 && !hasScalarOffset,
  });
}
