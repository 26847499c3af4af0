/** Limits on registers that the user asks for, by flag or by attribute. They give way where spilling cannot meet them. */
import { findAttribute } from '../../../ir/attributes.ts';
import type { Options, PassFlag } from '../../../pass/pass.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { vgprsForWaves } from '../isa/occupancy.ts';
import type { Bank } from '../isa/opcode.ts';
import type { RegisterCounts } from '../mir/convention.ts';
import type { MachineFunction } from '../mir/function.ts';

export const CAP_FLAGS: Record<Bank, PassFlag> = {
  sgpr: { name: 'amdgpu-max-sgprs', summary: 'Spill to stay within this many SGPRs, where spilling can' },
  vgpr: { name: 'amdgpu-max-vgprs', summary: 'Spill to stay within this many VGPRs, where spilling can' },
};

export function requestedCaps(fn: MachineFunction, options: Options): RegisterCounts {
  const capOf = (bank: Bank): number =>
    Math.min(flagValue(CAP_FLAGS[bank], options), attributeValue(fn, `amdgpu-num-${bank}`) ?? Infinity);
  const leastWaves = Math.min(attributeValue(fn, 'amdgpu-waves-per-eu') ?? 1, fn.subtarget.maxWavesPerSimd);
  const forWaves = leastWaves > 1 ? vgprsForWaves(leastWaves, fn.subtarget) : Infinity;
  return { sgpr: capOf('sgpr'), vgpr: Math.min(capOf('vgpr'), forWaves) };
}

function flagValue({ name }: PassFlag, options: Options): number {
  const text = options.flags?.[name];
  if (text === undefined) return Infinity;
  if (!/^\d+$/.test(text)) throw new InputError(`-${name} takes a number of registers, not '${text}'`);
  return Number(text);
}

/** The first number of an attribute such as `"2,8"`. Zero means no limit. */
function attributeValue({ source }: MachineFunction, name: string): number | undefined {
  const value = Number.parseInt(findAttribute(source.attributes.function, name)?.value ?? '');
  return value > 0 ? value : undefined;
}
