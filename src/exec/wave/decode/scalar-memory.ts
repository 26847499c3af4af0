/** Decodes scalar loads. */
import type { Instruction } from '../instruction.ts';
import { readBufferDescriptor } from '../memory/buffer-descriptor.ts';
import { loadLane, parseTransfer, registerCount, requireAlignment } from '../memory/transfers.ts';
import { clippedPlace, type Place } from '../memory/wave-memory.ts';
import type { Wave } from '../wave.ts';
import type { OperandReader } from './reader.ts';

export function decodeScalarMemory(reader: OperandReader): Instruction | undefined {
  const [, isBuffer, suffix = ''] = /^s_(buffer_)?load_(\w+)$/.exec(reader.statement.mnemonic) ?? [];
  const transfer = parseTransfer(suffix);
  if (!transfer) return undefined;
  const { size } = transfer;
  const { first: target } = reader.destination('scalar', registerCount(transfer));
  const { first: base } = reader.source('scalar', isBuffer ? 4 : 2);
  const offsetOf = readOffset(reader);
  reader.skipCachePolicy();

  function locate(wave: Wave): Place {
    const offset = offsetOf(wave);
    const descriptor = isBuffer ? readBufferDescriptor(wave, base) : undefined;
    const address = (descriptor?.base ?? wave.requirePair(base, 0, 'the address')) + offset;
    const inRange = descriptor ? descriptor.records * (descriptor.stride || 1) - offset : size;
    requireAlignment(address, Math.min(4, size));
    return clippedPlace(wave.memory, address, size, inRange, 'load');
  }
  const run = (wave: Wave): void => loadLane(wave, 0, locate(wave), transfer, target);
  return reader.finish('scalar-memory', run, { counted: [{ kind: 'scalar', ordered: false }] });
}

/** In bytes. On gfx6 an immediate counts words. */
function readOffset(reader: OperandReader): (wave: Wave) => number {
  const { cells, get } = reader.scalarValue('the offset');
  const extra = reader.number('offset');
  if (cells.length > 0) return (wave) => (get(wave) >>> 0) + extra;
  const scale = reader.processor.scalarOffsetUnit;
  return (wave) => get(wave) * scale + extra;
}
