/**
 * Limits on registers that the user asks for, by flag or by attribute. They give way where spilling cannot meet them.
 */
import { findAttribute } from '../../../ir/attributes.ts';
import { numberFlag, type Options, type PassFlag } from '../../../pass/pass.ts';
import { vgprsForWaves } from '../isa/occupancy.ts';
import type { Bank } from '../isa/opcode.ts';
import type { MachineFunction } from '../mir/function.ts';

export const CAP_FLAGS: Record<Exclude<Bank, 'agpr'>, PassFlag> = {
  sgpr: { name: 'amdgpu-max-sgprs', value: 'N', summary: 'Spill to stay within this many SGPRs, where spilling can' },
  vgpr: { name: 'amdgpu-max-vgprs', value: 'N', summary: 'Spill to stay within this many VGPRs, where spilling can' },
};

/** The cap on VGPRs covers AGPRs too. */
export function requestedCaps(fn: MachineFunction, options: Options): Record<keyof typeof CAP_FLAGS, number> {
  const capOf = (bank: keyof typeof CAP_FLAGS): number =>
    Math.min(numberFlag(options, CAP_FLAGS[bank]) ?? Infinity, attributeValue(fn, `amdgpu-num-${bank}`) ?? Infinity);
  const leastWaves = Math.min(attributeValue(fn, 'amdgpu-waves-per-eu') ?? 1, fn.subtarget.maxWavesPerSimd);
  const forWaves = leastWaves > 1 ? vgprsForWaves(leastWaves, fn.subtarget) : Infinity;
  return { sgpr: capOf('sgpr'), vgpr: Math.min(capOf('vgpr'), forWaves) };
}

/** The first number of an attribute such as `"2,8"`. Zero means no limit. */
function attributeValue({ source }: MachineFunction, name: string): number | undefined {
  const value = Number.parseInt(findAttribute(source.attributes.function, name)?.value ?? '');
  return value > 0 ? value : undefined;
}
