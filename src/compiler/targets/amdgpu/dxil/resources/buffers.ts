/**
 * Accesses to buffers. The descriptor does the bounds check: a raw buffer's counts bytes, and a structured or typed
 * buffer's counts elements, so reads past the end give zero and writes there are dropped.
 */
import type { Term } from '../../../../ir/formula.ts';
import { Flag } from '../../../../ir/opcodes.ts';
import { I32, memberCount, VOID, type Type } from '../../../../ir/types.ts';
import { shaderFlagBit } from '../../../dxil/enumerations.ts';
import type { Lowered, OperationCall } from '../lowering.ts';
import * as channels from './channels.ts';
import { BUFFER_DESCRIPTOR, COUNTER_OFFSET, loadFromTable, markInvariant, type View } from './handles.ts';

const ROW_BYTES = 16;
/** The word of a descriptor that holds its size. */
const RECORDS_OFFSET = 8;

/** A place in a buffer. Only a raw buffer has no index. */
interface Position {
  readonly descriptor: Term;
  readonly index: Term | undefined;
  readonly offset: Term;
}

function isTyped({ shape }: View): boolean {
  return shape === 'TypedBuffer' || shape === 'TBuffer';
}

/** The two operands from `first` on are the coordinates. */
function positionOf(call: OperationCall, view: View, first = 1): Position {
  const descriptor = loadFromTable(call, BUFFER_DESCRIPTOR, call.input(0));
  const coordinate = call.input(first);
  if (view.shape === 'RawBuffer') return { descriptor, index: undefined, offset: coordinate };
  if (view.shape === 'StructuredBuffer') return { descriptor, index: coordinate, offset: call.input(first + 1) };
  return isTyped(view)
    ? { descriptor, index: coordinate, offset: call.i32(0) }
    : call.refuse(`cannot use a ${view.shape}`);
}

/** No buffer reaches the end of the address space, so the sum can go in the instruction's own offset. */
export function displace(offset: Term, bytes: Term | number): Term {
  if (bytes === 0) return offset;
  const sum = offset.add(bytes);
  if (sum.value.kind === 'instruction') sum.value.setFlags(Flag.nuw);
  return sum;
}

function advance(position: Position, bytes: number): Position {
  return { ...position, offset: displace(position.offset, bytes) };
}

function access(call: OperationCall, name: string, result: Type, data: Term[], at: Position, policy = 0): Term {
  const [addressing, coordinates] = at.index ? ['struct', [at.index, at.offset]] : ['raw', [at.offset]];
  const overload = data.at(0)?.type ?? result;
  return call.amdgcn(
    `${addressing}.buffer.${name}`,
    [overload],
    result,
    ...data,
    at.descriptor,
    ...coordinates,
    0,
    policy,
  );
}

/** Without native 16-bit types, a minimum-precision value takes 32 bits in memory. */
function typeInMemory({ job }: OperationCall, type: Type): Type {
  const isNative = (job.shader.flags & shaderFlagBit('nativeLowPrecision')) !== 0n;
  return isNative || bytesOf(type) >= 4 ? type : channels.wideType(type);
}

function bytesOf(type: Type): number {
  return type.kind === 'int' || type.kind === 'float' ? type.bits / 8 : 0;
}

interface Run {
  readonly first: number;
  readonly count: number;
}

/**
 * Splits members, given in order, into runs of neighbours that one instruction can move. 16-bit ones may be unaligned.
 */
function runsOf(members: readonly number[], type: Type): Run[] {
  const longest = bytesOf(type) < 4 ? 1 : ROW_BYTES / bytesOf(type);
  const runs: { first: number; count: number }[] = [];
  for (const member of members) {
    const last = runs.at(-1);
    if (last && last.first + last.count === member && last.count < longest) last.count++;
    else runs.push({ first: member, count: 1 });
  }
  return runs;
}

/** Those from the first that is read to the last: a gap costs less than a second load. */
function spanOf(members: readonly number[]): number[] {
  const [first = 0, last = -1] = [members.at(0), members.at(-1)];
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}

export function loadBuffer(call: OperationCall, view: View): Lowered {
  const read = spanOf(call.membersRead().filter((member) => member < channels.CHANNELS));
  const [position, policy] = [positionOf(call, view), channels.loadPolicy(call, view)];
  if (isTyped(view)) {
    const type = channels.typeOfMany(channels.wideType(call.resultType), (read.at(-1) ?? 0) + 1);
    return channels.loadResult(call, channels.elementsOf(access(call, 'load.format', type, [], position, policy)));
  }
  const type = typeInMemory(call, call.resultType);
  const values: Term[] = [];
  for (const { first, count } of runsOf(read, type)) {
    const loaded = access(
      call,
      'load',
      channels.typeOfMany(type, count),
      [],
      advance(position, first * bytesOf(type)),
      policy,
    );
    if (view.resourceClass === 'SRV') markInvariant(loaded);
    channels.elementsOf(loaded).forEach((value, at) => (values[first + at] = value));
  }
  return channels.loadResult(call, values);
}

export function storeBuffer(call: OperationCall, view: View): undefined {
  const position = positionOf(call, view);
  if (isTyped(view)) return void access(call, 'store.format', VOID, [channels.storedChannels(call, view)], position);
  const values = call.series('value', channels.CHANNELS);
  const type = typeInMemory(call, values[0].type);
  const written = values.map((_, at) => at).filter((at) => (call.number('mask') >> at) & 1);
  for (const { first, count } of runsOf(written, type)) {
    const run = values
      .slice(first, first + count)
      .map((value) => (value.type === type ? value : channels.widen(value, view)));
    access(call, 'store', VOID, [call.vector(run)], advance(position, first * bytesOf(type)));
  }
}

export function updateBuffer(call: OperationCall, view: View): Term {
  const { name, data } = channels.atomicOf(call);
  const position = positionOf(call, view, call.operation.operands.indexOf('offset0'));
  return access(call, `atomic.${name}`, data[0].type, data, position);
}

/** Counting up gives the old count and counting down the new one, so both give the index of an element. */
export function updateCounter(call: OperationCall): Term {
  const descriptor = loadFromTable(call, BUFFER_DESCRIPTOR, call.input(0), COUNTER_OFFSET);
  const step = call.number('inc') === 1 ? 1 : -1;
  const old = access(call, 'atomic.add', I32, [call.i32(step)], { descriptor, index: undefined, offset: call.i32(0) });
  return step < 0 ? old.sub(1) : old;
}

export function bufferSize(call: OperationCall): Term[] {
  return [loadFromTable(call, I32, call.input(0), RECORDS_OFFSET)];
}

/** Constants are the same for all lanes, so the scalar unit loads them. It loads whole words. */
function loadConstants(call: OperationCall, offset: Term, type: Type, members: readonly number[]): Term[] {
  const size = bytesOf(type);
  const wordsRead = members.flatMap((member) => [member * size, (member + 1) * size - 1]).map((byte) => byte >> 2);
  const span = spanOf(wordsRead);
  if (span.length === 0) return [];
  const descriptor = loadFromTable(call, BUFFER_DESCRIPTOR, call.input(0));
  const loadedType = channels.typeOfMany(I32, span.length);
  const loaded = call.amdgcn('s.buffer.load', [loadedType], loadedType, descriptor, displace(offset, 4 * span[0]), 0);
  const all = call.bitcast(loaded, channels.typeOfMany(type, (4 * span.length) / size));
  const values: Term[] = [];
  for (const member of members)
    values[member] = all.type.kind === 'vector' ? all.element(member - (4 * span[0]) / size) : all;
  return values;
}

export function loadConstantRow(call: OperationCall): Lowered {
  const { resultType } = call;
  const isPadded = memberCount(call.inst.type) * bytesOf(resultType) < ROW_BYTES;
  const type = isPadded ? channels.wideType(resultType) : resultType;
  const values = loadConstants(call, call.operand('regIndex').shl(4), type, call.membersRead());
  return values.map((value) => channels.narrow(value, resultType));
}

export function loadConstant(call: OperationCall): Term {
  const type = typeInMemory(call, call.resultType);
  const position = {
    descriptor: loadFromTable(call, BUFFER_DESCRIPTOR, call.input(0)),
    index: undefined,
    offset: call.operand('byteOffset'),
  };
  const value =
    bytesOf(type) < 4 ? access(call, 'load', type, [], position) : loadConstants(call, position.offset, type, [0])[0];
  return channels.narrow(value, call.resultType);
}
