/** Loads and stores. A value of any type is cut into the widest transfers that its alignment and the target allow. */
import { commonAlignment } from '../../../../ir/data-layout.ts';
import { isOp, type Instruction } from '../../../../ir/instruction.ts';
import { Flag } from '../../../../ir/opcodes.ts';
import type { Type } from '../../../../ir/types.ts';
import { AddressSpace, spaceOf } from '../../address-spaces.ts';
import { pairedOpcode, transferOpcode } from '../../isa/memory-opcodes.ts';
import { countTrailingZeros, lowBits } from '../../isa/word-bits.ts';
import { withModifiers, type Modifiers } from '../../mir/instruction.ts';
import { concat, immediate, OFF, slice, type Tuple } from '../../mir/operand.ts';
import { regroup, wordFields, type Piece } from '../emit/packing.ts';
import { areScalar, UNDEFINED, wordsOf, ZERO, type Words } from '../emit/words.ts';
import { leavesFrom, piecesOf, unpackWords, type Leaf } from '../leaves.ts';
import { bytesIntoDword, isInvariantLoad } from '../scalar-loads.ts';
import type { Address, Rules, Selector } from '../selector.ts';
import { addressingMode, operandsOf, widen, type AddressingMode } from './addressing-modes.ts';
import { cachePolicy, withOrdering } from './memory-model.ts';
import { addOffset, addressOf } from './pointers.ts';

type Access = Instruction<'load' | 'store'>;

const WIDEST_TRANSFER = 16;

/** What one instruction moves. `isPaired` marks an LDS transfer that is made as two halves. */
export interface Transfer {
  readonly start: number;
  readonly bytes: number;
  readonly isPaired?: boolean;
}

export function planTransfers(s: Selector, space: number, size: number, align: number): Transfer[] {
  const transfers: Transfer[] = [];
  for (let start = 0; start < size; start += transfers[transfers.length - 1].bytes) {
    transfers.push({ start, ...widestTransfer(s, space, size - start, commonAlignment(align, start)) });
  }
  return transfers;
}

function widestTransfer(s: Selector, space: number, left: number, align: number): Omit<Transfer, 'start'> {
  const { hasFlatMemory, hasArchitectedScratch, hasUsableLdsOffset, platform } = s.subtarget;
  const mayBeSegment = [AddressSpace.local, AddressSpace.private, AddressSpace.flat].some((other) => other === space);
  const usable = !mayBeSegment && hasFlatMemory && platform === 'hsa' ? WIDEST_TRANSFER : align;
  if (usable < 4 || left < 4) return { bytes: usable >= 2 && left >= 2 ? 2 : 1 };
  if (space === AddressSpace.private && !hasArchitectedScratch) return { bytes: 4 };
  if (space !== AddressSpace.local) {
    const bytes = Math.min(WIDEST_TRANSFER, left - (left % 4));
    return { bytes: bytes === 12 && !hasFlatMemory ? 8 : bytes };
  }
  if (left >= 12 && align >= 16 && s.has('ds_read_b128')) return { bytes: left >= 16 ? 16 : 12 };
  if (left >= 16 && align >= 8 && hasUsableLdsOffset) return { bytes: 16, isPaired: true };
  if (left >= 8 && (align >= 8 || hasUsableLdsOffset)) return { bytes: 8, isPaired: align < 8 };
  return { bytes: 4 };
}

/** The offsets of a paired LDS transfer count elements, and have eight bits. */
function pairedMode(s: Selector, address: Address, { start, bytes }: Transfer): AddressingMode {
  const position = (address.offset + start) / (bytes / 2);
  const offset = Number.isInteger(position) && position >= 0 && position < 255 ? position : 0;
  const base = addOffset(s, address.sum, address.offset + start - (offset * bytes) / 2);
  return { family: 'ds', address: s.tuple(base, 'vgpr'), rest: [], modifiers: { offset, offset1: offset + 1 } };
}

/** The bits that a load has put in `result`. */
export function loadedPieces(s: Selector, result: Tuple, { start, bytes }: Transfer, signed = false): Piece[] {
  if (bytes < 4) s.knowing(result, signed ? { signBits: 33 - 8 * bytes } : { possible: lowBits(8 * bytes) });
  const words = wordsOf(result);
  return wordFields(8 * start, 8 * bytes).map((field, at) => ({ ...field, word: words[at] }));
}

/** The places of LDS variables and of allocas are known by now, and may be better aligned than an access says. */
function transfersOf(s: Selector, inst: Access, space: number, type: Type, { sum, offset }: Address): Transfer[] {
  const known = 2 ** countTrailingZeros(s.possibleBits(sum[0]) | offset | WIDEST_TRANSFER);
  const align = Math.max(known, inst.data.align ?? s.layout.abiAlign(type));
  const transfers = planTransfers(s, space, s.layout.storeSize(type), align);
  if (inst.data.ordering && (transfers.length > 1 || transfers[0].isPaired)) {
    s.refuse('this atomic access is too wide, or not aligned enough, for one instruction');
  }
  return transfers;
}

function loadWithVectorUnit(s: Selector, inst: Instruction<'load'>, address: Address): Leaf[] {
  const space = spaceOf(inst.operand(0));
  const transfers = transfersOf(s, inst, space, inst.type, address);
  const signed = transfers.length === 1 && inst.type.kind === 'int' && inst.hasUses && inst.users().every(readsSign);
  const policy: Modifiers = { invariant: isInvariantLoad(inst), ...cachePolicy(s, inst) };
  const pieces = transfers.flatMap((transfer) => {
    const mode = transfer.isPaired
      ? pairedMode(s, address, transfer)
      : addressingMode(s, space, address, transfer.start);
    const name = transfer.isPaired
      ? pairedOpcode('load', transfer.bytes / 2)
      : transferOpcode(mode.family, 'load', transfer.bytes, signed);
    return loadedPieces(s, s.op(name, operandsOf(mode), withModifiers(mode.modifiers, policy)), transfer, signed);
  });
  return leavesFrom(s, pieces, inst.type);
}

function readsSign(user: Instruction): boolean {
  return ['sext', 'sitofp', 'ashr'].includes(user.opcode) || (user.is('icmp') && user.data.predicate.startsWith('s'));
}

/** Reads `count` dwords. With `mayOverread`, an odd count is rounded up to one instruction. */
export function loadScalars(s: Selector, base: Words, offset: number, count: number, mayOverread = false): Words {
  const words: Tuple[] = [];
  const isFoldable = offset >= 0 && offset % 4 === 0;
  const pointer = s.tuple(isFoldable ? base : addOffset(s, base, offset), 'sgpr');
  while (words.length < count) {
    const round = mayOverread ? Math.ceil : Math.floor;
    const width = Math.min(16, 2 ** round(Math.log2(count - words.length)));
    const position = (isFoldable ? offset : 0) + 4 * words.length;
    const fits = position <= s.subtarget.scalarOffsets.max;
    const uses = [pointer, fits ? OFF : immediate(position)];
    words.push(
      ...wordsOf(s.op(transferOpcode('s', 'load', 4 * width), uses, { offset: fits ? position : 0, invariant: true })),
    );
  }
  return words.slice(0, count);
}

function load(s: Selector, inst: Instruction): Leaf[] | undefined {
  if (!isOp(inst, 'load')) return undefined;
  const pointer = inst.operand(0);
  const address = addressOf(s, pointer);
  if (!s.scalarLoads.has(inst) || !areScalar(...address.sum)) {
    return withOrdering(s, inst, () => loadWithVectorUnit(s, inst, address));
  }
  const skipped = bytesIntoDword(inst) ?? 0;
  const count = Math.ceil((skipped + s.layout.storeSize(inst.type)) / 4);
  const mayOverread = count === 3 && (inst.data.align ?? 0) >= 16;
  const words = loadScalars(s, widen(s, address, spaceOf(pointer)).sum, address.offset - skipped, count, mayOverread);
  return unpackWords(s, words, inst.type, 8 * skipped);
}

/** The data of one transfer, in VGPRs. Undefined if all of it is. */
export function storedData(s: Selector, pieces: readonly Piece[], { start, bytes }: Transfer): Tuple | undefined {
  const words = regroup(s, pieces, wordFields(8 * start, 8 * bytes));
  return words.every((word) => word === UNDEFINED) ? undefined : s.sparseTuple(words, 'vgpr');
}

function store(s: Selector, inst: Instruction): undefined {
  if (!isOp(inst, 'store')) return;
  const [value, pointer] = inst.operands();
  const [space, address] = [spaceOf(pointer), addressOf(s, pointer)];
  const pieces = piecesOf(s, s.leaves(value), value.type);
  const policy = cachePolicy(s, inst);
  withOrdering(s, inst, () => {
    for (const transfer of transfersOf(s, inst, space, value.type, address)) {
      const width = Math.ceil(transfer.bytes / 4);
      let data = storedData(s, pieces, transfer);
      if (inst.hasFlag(Flag.volatile)) data ??= concat(...Array.from({ length: width }, () => s.copy('vgpr', ZERO)));
      if (!data) continue;
      const mode = transfer.isPaired
        ? pairedMode(s, address, transfer)
        : addressingMode(s, space, address, transfer.start);
      const name = transfer.isPaired
        ? pairedOpcode('store', transfer.bytes / 2)
        : transferOpcode(mode.family, 'store', transfer.bytes);
      const parts = transfer.isPaired ? [slice(data, 0, width / 2), slice(data, width / 2, width / 2)] : [data];
      s.instr(name, operandsOf(mode, ...parts), withModifiers(mode.modifiers, policy));
    }
  });
}

export const MEMORY_RULES: Rules = { load, store };
