/** Counts what a wave does, for a probe. */
import type { Probe, WaveProfile } from '../launch/run.ts';
import type { Instruction } from './instruction.ts';
import { isVector, registerOf } from './registers.ts';
import type { Wave } from './wave.ts';

/** Call it after the instruction, with the lanes that were active before it. */
export function profileStep(
  probe: Probe,
  profile: WaveProfile,
  wave: Wave,
  { statement, writes }: Instruction,
  lanes: readonly number[],
): void {
  const { line } = statement.span;
  profile.instructions++;
  profile.activeLanes += lanes.length;
  if (probe.sites?.has(line)) for (const lane of lanes) profile.reached[lane] = 1;
  if (probe.valueSite !== line || writes.length === 0) return;
  const registers = writes.map(registerOf);
  const register = registers.find(isVector) ?? registers[0];
  const isMask = statement.mnemonic.startsWith('v_cmp');
  for (const lane of lanes) {
    const { value, unknown } = wave.read(isMask ? register + (lane >> 5) : register, lane);
    const bits = (word: number): number => (isMask ? (word >>> lane) & 1 : word >>> 0);
    profile.values[lane] = bits(unknown) === 0 ? bits(value) : 'undef';
  }
}
