/**
 * Firmware that preloads a kernel's arguments starts it 256 bytes in. Older firmware starts at the top, where this code
 * loads the same registers.
 */
import { transferOpcode } from '../isa/memory-opcodes.ts';
import { tupleAlignment } from '../isa/registers.ts';
import { layOutInputs } from '../mir/convention.ts';
import { formatTuple } from '../mir/format.ts';
import { hex } from '../mir/format-modifiers.ts';
import type { MachineFunction } from '../mir/function.ts';
import { physicalTuple } from '../mir/operand.ts';
import { defined } from '../../../support/assert.ts';

export const PRELOAD_HEADER_BYTES = 256;

export function preloadedWords({ kind, inputRoles }: MachineFunction): number {
  return kind === 'kernel' ? inputRoles.filter((role) => role === 'argument').length : 0;
}

export function preloadHeader(fn: MachineFunction, entryLabel: string): string[] {
  const { preloads, userSgprs } = layOutInputs(fn);
  const segment = formatTuple(defined(preloads.get('kernargPointer'), 'the address of the arguments'));
  const first = userSgprs - preloadedWords(fn);
  const lines: string[] = [];
  for (let next = first; next < userSgprs;) {
    const fits = (width: number): boolean =>
      next + width <= userSgprs && next % tupleAlignment('sgpr', width, fn.subtarget) === 0;
    const width = [8, 4, 2].find(fits) ?? 1;
    const registers = formatTuple(physicalTuple('sgpr', next, width));
    lines.push(`${transferOpcode('s', 'load', 4 * width)} ${registers}, ${segment}, ${hex(4 * (next - first))}`);
    next += width;
  }
  lines.push('s_waitcnt lgkmcnt(0)', `s_branch ${entryLabel}`, `.p2align\t${Math.log2(PRELOAD_HEADER_BYTES)}`);
  return lines.map((line) => `\t${line}`);
}
