/** Groups the registers that are live at an instruction by the value of the source that they hold. */
import { VOID } from '../../compiler/ir/types.ts';
import { formatRegister } from '../../compiler/targets/amdgpu/mir/format.ts';
import type { MachineFunction } from '../../compiler/targets/amdgpu/mir/function.ts';
import type { MachineInstr } from '../../compiler/targets/amdgpu/mir/instruction.ts';
import { liveValuesAt, type Stay } from '../../compiler/targets/amdgpu/regalloc/pressure.ts';
import { printValue } from '../../compiler/text/printer.ts';
import type { Holder } from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';
import { shaderLineOf } from '../views/shader-lines.ts';
import { inputBehind, inputValuesOf, operationOf, type InputValue } from './inputs.ts';

/** Those that hold the most VGPRs come first. */
export function holdersAt(steps: Steps, fn: MachineFunction, instr: MachineInstr): Holder[] {
  const groups = new Map<InputValue | string, Stay[]>();
  for (const stay of liveValuesAt(fn, instr)) {
    const owner = ownerOf(steps, fn, stay) ?? (stay.valueName ? `%${stay.valueName}` : 'temporary');
    groups.set(owner, [...(groups.get(owner) ?? []), stay]);
  }
  const holders = [...groups].map(([owner, stays]): Holder => ({
    ...(typeof owner === 'string' ? { name: owner } : describe(owner)),
    registers: stays.map(({ register }) => formatRegister(register)),
    vgprs: stays.filter(({ register }) => register.bank === 'vgpr').length,
  }));
  return holders.sort((a, b) => b.vgprs - a.vgprs || (a.sourceLine ?? 0) - (b.sourceLine ?? 0));
}

/** Arguments arrive together, from an instruction that stands for the function, so only their names tell them apart. */
function ownerOf(steps: Steps, fn: MachineFunction, { definition, valueName }: Stay): InputValue | undefined {
  const argument = valueName ? fn.source.arguments.find(({ name }) => name === valueName) : undefined;
  return inputBehind(steps, definition?.id) ?? inputValuesOf(steps).get(argument?.id ?? 0);
}

function describe(value: InputValue): Omit<Holder, 'registers' | 'vgprs'> {
  const isArgument = value.kind === 'argument';
  return {
    id: isArgument ? value.parent.id : value.id,
    name: value.type === VOID ? 'temporary' : printValue(value),
    operation: operationOf(value),
    sourceLine: value.origin.span?.line ?? (isArgument ? value.parent.origin.span?.line : undefined),
    shaderLine: isArgument ? undefined : shaderLineOf(value),
  };
}
