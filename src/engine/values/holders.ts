/** Groups the registers that are live at an instruction by the variable or value of the source that they hold. */
import type { SourceVariable } from '../../compiler/ir/source-variables.ts';
import { VOID } from '../../compiler/ir/types.ts';
import { registerBank } from '../../compiler/targets/amdgpu/isa/registers.ts';
import { formatRegister } from '../../compiler/targets/amdgpu/mir/format.ts';
import type { MachineFunction } from '../../compiler/targets/amdgpu/mir/function.ts';
import type { MachineInstr } from '../../compiler/targets/amdgpu/mir/instruction.ts';
import { liveValuesAt, type LiveValue } from '../../compiler/targets/amdgpu/regalloc/pressure.ts';
import { printValue } from '../../compiler/text/printer.ts';
import type { Holder } from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';
import { shaderLineOf } from '../views/shader-lines.ts';
import { inputBehind, inputValuesOf, operationOf, type InputValue } from './inputs.ts';
import { spellPart, spellTogether } from './variable-names.ts';

type Description = Omit<Holder, 'registers' | 'vgprs'>;

/** Those that hold the most VGPRs come first. */
export function holdersAt(steps: Steps, fn: MachineFunction, instr: MachineInstr): Holder[] {
  const groups = new Map<SourceVariable | InputValue | string, LiveValue[]>();
  for (const live of liveValuesAt(fn, instr)) {
    const owner =
      live.parts.at(0)?.variable ?? inputOf(steps, fn, live) ?? (live.valueName ? `%${live.valueName}` : 'temporary');
    groups.set(owner, [...(groups.get(owner) ?? []), live]);
  }
  const describe = (owner: SourceVariable | InputValue | string, values: readonly LiveValue[]): Description => {
    if (typeof owner === 'string') return { name: owner };
    return 'kind' in owner
      ? describeInput(owner)
      : describeVariable(steps, owner, values, inputOf(steps, fn, values[0]));
  };
  const holders = [...groups].map(([owner, values]): Holder => ({
    ...describe(owner, values),
    registers: values.map(({ register }) => formatRegister(register)),
    vgprs: values.filter(({ register }) => registerBank(register) !== 'sgpr').length,
  }));
  return holders.sort((a, b) => b.vgprs - a.vgprs || (a.span?.line ?? 0) - (b.span?.line ?? 0));
}

/** Arguments arrive together, from an instruction that stands for the function, so only their names tell them apart. */
function inputOf(steps: Steps, fn: MachineFunction, { definition, valueName }: LiveValue): InputValue | undefined {
  const argument = valueName ? fn.source.arguments.find(({ name }) => name === valueName) : undefined;
  return inputBehind(steps, definition?.id) ?? inputValuesOf(steps).get(argument?.id ?? 0);
}

function describeInput(value: InputValue): Description {
  const isArgument = value.kind === 'argument';
  return {
    id: isArgument ? value.parent.id : value.id,
    name: value.type === VOID ? 'temporary' : printValue(value),
    operation: operationOf(value),
    span: value.origin.span ?? (isArgument ? value.parent.origin.span : undefined),
    shaderLine: isArgument ? undefined : shaderLineOf(value),
  };
}

/** It is shown at its declaration. Debug info has that in a file that is not here, so the value's own line serves. */
function describeVariable(
  steps: Steps,
  { slotId, span }: SourceVariable,
  values: readonly LiveValue[],
  input: InputValue | undefined,
): Description {
  const parts = values.map((value) => value.parts[0]);
  const place = span ? { span, id: inputValuesOf(steps).get(slotId ?? 0)?.id } : input && describeInput(input);
  return { ...place, name: spellTogether(parts), operation: undefined, parts: parts.map(spellPart) };
}
