/**
 * Rewrites `memcpy`, `memmove` and `memset` as loads and stores, since there is no library to call. Short ones of known
 * length are unrolled. Upstream counterparts: `pre-isel-intrinsic-lowering` and `scalarize-masked-mem-intrin`.
 */
import { findAttribute } from '../../../../ir/attributes.ts';
import { isZero } from '../../../../ir/constants.ts';
import { commonAlignment } from '../../../../ir/data-layout.ts';
import type { Term, Trip } from '../../../../ir/formula.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { Flag } from '../../../../ir/opcodes.ts';
import { I32, I8, intType, PTR, vectorType, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { AddressSpace, spaceOf } from '../../address-spaces.ts';
import { expandingPass, type Recipe } from './expander.ts';
import { maskedAccessRecipe } from './masked-memory.ts';

export const expandMemoryIntrinsics = expandingPass(
  {
    name: 'amdgpu-expand-memory',
    summary: 'Rewrite memcpy, memmove, memset and masked accesses as loads and stores',
    explanation:
      'A kernel has no C library to call. A short copy of known length becomes a few wide loads and stores; any ' +
      'other becomes a loop, which each lane runs for itself. A masked access becomes a branch for each element.',
  },
  findRecipe,
);

const MAX_UNROLLED_BYTES = 256;
const CHUNK_BYTES = 16;

/** `bytes` bytes at `offset`, which is a multiple of `step`. */
interface Chunk {
  readonly offset: Term;
  readonly bytes: number;
  readonly step: number;
}

function findRecipe(name: string, inst: Instruction): Recipe | undefined {
  if (name.startsWith('masked.')) return maskedAccessRecipe(name.slice('masked.'.length), inst);
  if (!/^mem(cpy|move|set)(\.inline)?$/.test(name) || !inst.is('call')) return undefined;
  return (destination, source, length, ...flags) => {
    const volatility = isZero(flags[flags.length - 1].value) ? 0 : Flag.volatile;
    const alignOf = (index: number, { step }: Chunk): number =>
      commonAlignment(Number(findAttribute(inst.data.attributes.parameters[index], 'align')?.value ?? 1), step);
    const { site } = destination;
    const at = (pointer: Term, { offset }: Chunk): Value => site.builder.gep(I8, pointer.value, [offset.value]);
    const read = (chunk: Chunk): Term => {
      if (name.startsWith('memset')) return repeatByte(source, chunk.bytes);
      const load = site.builder.load(chunkType(chunk.bytes), at(source, chunk), '', alignOf(1, chunk));
      load.setFlags(volatility);
      return site.term(load);
    };
    const write = (chunk: Chunk, data: Term): void =>
      site.builder.store(data.value, at(destination, chunk), alignOf(0, chunk)).setFlags(volatility);
    const move = (chunk: Chunk): void => write(chunk, read(chunk));

    const known = length.value.kind === 'int' ? Number(length.value.value) : undefined;
    if (known !== undefined && known <= MAX_UNROLLED_BYTES) {
      const chunks = fixedChunks(length, 0, known);
      if (name !== 'memmove') chunks.forEach(move);
      else chunks.map(read).forEach((data, index) => write(chunks[index], data));
    } else if (name === 'memmove' && mayOverlap(destination, source)) {
      const [to, from] = [destination, source].map((pointer) =>
        pointer.type === source.type && pointer.type === destination.type
          ? pointer
          : pointer.cast('addrspacecast', PTR),
      );
      const goesBackward = to.icmp('ugt', from);
      countUp(length.like(0), length, 1, (offset) =>
        move({ offset: goesBackward.choose(length.sub(1).sub(offset), offset), bytes: 1, step: 1 }),
      );
    } else {
      const bulk = length.and(-CHUNK_BYTES);
      countUp(length.like(0), bulk, CHUNK_BYTES, (offset) => move({ offset, bytes: CHUNK_BYTES, step: CHUNK_BYTES }));
      if (known === undefined) countUp(bulk, length, 1, (offset) => move({ offset, bytes: 1, step: 1 }));
      else fixedChunks(length, known - (known % CHUNK_BYTES), known).forEach(move);
    }
    return [];
  };
}

function mayOverlap(a: Term, b: Term): boolean {
  const spaces = [spaceOf(a.value), spaceOf(b.value)];
  return spaces[0] === spaces[1] || spaces.includes(AddressSpace.flat);
}

function chunkType(bytes: number): Type {
  return bytes <= 4 ? intType(8 * bytes) : vectorType(I32, bytes / 4);
}

function fixedChunks(length: Term, start: number, end: number): Chunk[] {
  const chunks: Chunk[] = [];
  for (let offset = start; offset < end; offset += chunks[chunks.length - 1].bytes) {
    const bytes = Math.min(CHUNK_BYTES, 2 ** Math.floor(Math.log2(end - offset)));
    chunks.push({ offset: length.like(offset), bytes, step: offset });
  }
  return chunks;
}

function repeatByte(byte: Term, bytes: number): Term {
  const word = byte.resize(32).mul(0x01010101);
  return bytes <= 4 ? word.resize(8 * bytes) : byte.site.vector(Array.from({ length: bytes / 4 }, () => word));
}

function countUp(start: Term, end: Term, step: number, visit: (offset: Term) => void): void {
  const trip = (offset: Term): Trip => {
    visit(offset);
    const next = offset.add(step);
    return { next: [next], again: next.icmp('ult', end) };
  };
  const enter = start.icmp('ult', end);
  start.site.loop('mem', [start], trip, enter.value.kind === 'int' && !isZero(enter.value) ? undefined : enter);
}
