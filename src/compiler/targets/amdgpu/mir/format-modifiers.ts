/** What follows an instruction's operands, in the order in which the assembler wants it. */
import { CacheScope, withReturn, type AccessKind, type CacheBits } from '../isa/caches.ts';
import { spellDppPattern } from '../isa/dpp.ts';
import type { Counter } from '../isa/features.ts';
import { takesSampler } from '../isa/graphics-opcodes.ts';
import type { Opcode } from '../isa/opcode.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import {
  NO_MODIFIERS,
  withModifiers,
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
  const modifiers: Modifiers = returnsOldValue ? withModifiers(own, withReturn(own, subtarget.caches)) : own;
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
    // On RDNA 4, only an instruction that takes a sampler has the bit.
    image?.unnormalized && (takesSampler(opcode) || !subtarget.extensions.has('rdna4')) && 'unorm',
    formatCacheBits(modifiers, opcode.memory?.access),
    image && !namesImageDimension && DIMENSIONS[image.dimension].hasLayers && 'da',
    image?.d16 && 'd16',
    opSel && `op_sel:${formatFlags(opSel)}`,
    modifiers.halves && `op_sel_hi:${formatFlags(modifiers.halves)}`,
    negated && `neg_lo:${formatFlags(negated)} neg_hi:${formatFlags(negated)}`,
    modifiers.signed?.includes(true) && `neg_lo:${formatFlags(modifiers.signed)}`,
    modifiers.broadcast && formatBroadcast(modifiers.broadcast, opcode, subtarget),
    modifiers.clamp && 'clamp',
    dpp && formatDpp(dpp, subtarget),
    modifiers.done && 'done',
    modifiers.compressed && 'compr',
    modifiers.validMask && 'vm',
    waitVdst !== undefined &&
      (subtarget.extensions.has('rdna4') ? `wait_va_vdst:${waitVdst} wait_vm_vsrc:1` : `wait_vdst:${waitVdst}`),
    waitExp !== undefined && `wait_exp:${waitExp}`,
    wait && formatWait(wait),
  ]);
}

const SCOPES = ['CU', 'SE', 'DEV', 'SYS'];

/** The names of RDNA 4's temporal hints, from 1 on. */
const HINTS: Record<AccessKind, readonly string[]> = {
  load: ['NT', 'HT', 'LU', 'NT_RT', 'RT_NT', 'NT_HT'],
  store: ['NT', 'HT', 'WB', 'NT_RT', 'RT_NT', 'NT_HT', 'NT_WB'],
  atomic: ['RETURN', 'NT', 'NT_RETURN', 'CASCADE_RT', 'RETURN', 'CASCADE_NT', 'NT_RETURN'],
};
const BYPASS_HINT = 3;

export function formatCacheBits(bits: CacheBits, access: AccessKind = 'load'): string {
  const { glc, slc, dlc, sc0, sc1, nt, hint = 0, scope = 0 } = bits;
  const bypasses = hint === BYPASS_HINT && scope === CacheScope.system && access !== 'atomic';
  const hintName = bypasses ? 'BYPASS' : HINTS[access][hint - 1];
  return joinWords([
    glc && 'glc',
    slc && 'slc',
    dlc && 'dlc',
    sc0 && 'sc0',
    nt && 'nt',
    sc1 && 'sc1',
    hintName && `th:TH_${access.toUpperCase()}_${hintName}`,
    scope > 0 && `scope:SCOPE_${SCOPES[scope]}`,
  ]);
}

function formatFlags(flags: readonly boolean[]): string {
  return `[${flags.map(Number).join(',')}]`;
}

/** CDNA 3 reads the last field of an f64 product as a flag to negate each source. */
function formatBroadcast(
  { cbsz, abid, blgp }: NonNullable<Modifiers['broadcast']>,
  { matrix }: Opcode,
  { extensions }: Subtarget,
): string {
  const negates = matrix?.inputBits === 64 && extensions.has('cdna3');
  const last = negates ? `neg:${formatFlags([1, 2, 4].map((bit) => (blgp & bit) !== 0))}` : `blgp:${blgp}`;
  return joinWords([cbsz > 0 && `cbsz:${cbsz}`, abid > 0 && `abid:${abid}`, blgp > 0 && last]);
}

function formatDpp({ pattern, rowMask, bankMask, readsZero }: DppControl, subtarget: Subtarget): string {
  const masks = `row_mask:${hex(rowMask)} bank_mask:${hex(bankMask)}`;
  return joinWords([spellDppPattern(pattern, subtarget), masks, readsZero && 'bound_ctrl:1']);
}

function formatWait(wait: WaitCounts): string {
  return joinWords(COUNTER_ORDER.map((counter) => wait[counter] !== undefined && `${counter}cnt(${wait[counter]})`));
}
