/** What follows an instruction's operands, in the order in which the assembler wants it. */
import type { CacheBits } from '../isa/caches.ts';
import { spellDppPattern } from '../isa/dpp.ts';
import type { Counter } from '../isa/features.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import {
  NO_MODIFIERS,
  type DppControl,
  type ImageDimension,
  type MachineInstr,
  type Modifiers,
  type WaitCounts,
} from './instruction.ts';

export type Word = string | false | undefined;

export function joinWords(words: readonly Word[]): string {
  let line = '';
  for (const word of words) if (word) line = line ? `${line} ${word}` : word;
  return line;
}

export function hex(value: number): string {
  return `0x${(value >>> 0).toString(16)}`;
}

const ADDRESS_FLAGS = ['idxen', 'offen', 'addr64'] as const;
const COUNTER_ORDER: readonly Counter[] = ['vm', 'exp', 'lgkm', 'vs'];

const DIMENSIONS: Record<ImageDimension, { readonly name: string; readonly hasLayers?: boolean }> = {
  '1d': { name: '1D' },
  '2d': { name: '2D' },
  '3d': { name: '3D' },
  cube: { name: 'CUBE', hasLayers: true },
  '1darray': { name: '1D_ARRAY', hasLayers: true },
  '2darray': { name: '2D_ARRAY', hasLayers: true },
  '2dmsaa': { name: '2D_MSAA' },
  '2darraymsaa': { name: '2D_MSAA_ARRAY', hasLayers: true },
};

export function formatModifiers({ opcode, modifiers: own, defs }: MachineInstr, subtarget: Subtarget): string {
  const returnsOldValue = opcode.unit === 'vmem' && opcode.memory?.access === 'atomic' && defs.length > 0;
  const modifiers: Modifiers = returnsOldValue ? { ...own, ...subtarget.caches.returning } : own;
  if (modifiers === NO_MODIFIERS) return '';
  const { offset = 0, offset1 = 0, format, image, wait, opSel, negated, dpp, waitVdst, waitExp } = modifiers;
  const { namesImageDimension } = subtarget;
  return joinWords([
    format !== undefined && `format:${format}`,
    ...ADDRESS_FLAGS.filter((flag) => modifiers[flag]),
    offset !== 0 && `${opcode.memory?.isPaired ? 'offset0' : 'offset'}:${offset}`,
    offset1 !== 0 && `offset1:${offset1}`,
    image && `dmask:${hex(image.channelMask)}`,
    image && namesImageDimension && `dim:SQ_RSRC_IMG_${DIMENSIONS[image.dimension].name}`,
    image?.unnormalized && 'unorm',
    formatCacheBits(modifiers),
    image && !namesImageDimension && DIMENSIONS[image.dimension].hasLayers && 'da',
    opSel && `op_sel:${formatFlags(opSel)}`,
    negated && `neg_lo:${formatFlags(negated)} neg_hi:${formatFlags(negated)}`,
    modifiers.clamp && 'clamp',
    dpp && formatDpp(dpp, subtarget),
    modifiers.done && 'done',
    modifiers.compressed && 'compr',
    modifiers.validMask && 'vm',
    waitVdst !== undefined && `wait_vdst:${waitVdst}`,
    waitExp !== undefined && `wait_exp:${waitExp}`,
    wait && formatWait(wait),
  ]);
}

export function formatCacheBits({ glc, slc, dlc }: CacheBits): string {
  return joinWords([glc && 'glc', slc && 'slc', dlc && 'dlc']);
}

function formatFlags(flags: readonly boolean[]): string {
  return `[${flags.map(Number).join(',')}]`;
}

function formatDpp({ pattern, rowMask, bankMask, readsZero }: DppControl, subtarget: Subtarget): string {
  const masks = `row_mask:${hex(rowMask)} bank_mask:${hex(bankMask)}`;
  return joinWords([spellDppPattern(pattern, subtarget), masks, readsZero && 'bound_ctrl:1']);
}

function formatWait(wait: WaitCounts): string {
  return joinWords(COUNTER_ORDER.map((counter) => wait[counter] !== undefined && `${counter}cnt(${wait[counter]})`));
}
