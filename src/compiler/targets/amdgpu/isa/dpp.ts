/** The patterns in which DPP moves a value between lanes. */
import type { Features } from './features.ts';

const ROW_SHIFTS: Partial<Record<number, string>> = { 0x100: 'row_shl', 0x110: 'row_shr', 0x120: 'row_ror' };
const ROW_CHOICES: Partial<Record<number, string>> = { 0x150: 'row_share', 0x160: 'row_xmask' };
const MIRRORS: Partial<Record<number, string>> = { 0x140: 'row_mirror', 0x141: 'row_half_mirror' };
const WHOLE_WAVE: Partial<Record<number, string>> = {
  0x130: 'wave_shl:1',
  0x134: 'wave_rol:1',
  0x138: 'wave_shr:1',
  0x13c: 'wave_ror:1',
  0x142: 'row_bcast:15',
  0x143: 'row_bcast:31',
};

/** Undefined if the processor has no such pattern. */
export function spellDppPattern(pattern: number, { hasWaveDpp }: Features): string | undefined {
  if (pattern <= 0xff) return `quad_perm:[${[0, 2, 4, 6].map((shift) => (pattern >> shift) & 3).join(',')}]`;
  const [kind, amount] = [pattern & ~0xf, pattern & 0xf];
  const inRow = (amount > 0 ? ROW_SHIFTS[kind] : undefined) ?? (hasWaveDpp ? undefined : ROW_CHOICES[kind]);
  if (inRow) return `${inRow}:${amount}`;
  return MIRRORS[pattern] ?? (hasWaveDpp ? WHOLE_WAVE[pattern] : undefined);
}
