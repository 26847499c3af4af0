/**
 * Puts the value of each specialisation constant in its place, and folds what is computed from constants alone.
 *
 * Upstream counterparts: `spirv-opt --freeze-spec-const --fold-spec-const-op-composite`.
 */
import { callArguments, intrinsicName } from '../../ir/calls.ts';
import { isUndefOrPoison } from '../../ir/constants.ts';
import { foldInstruction } from '../../ir/fold/fold.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { SPEC_CONSTANT } from '../../ir/shader/markers.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { describe } from '../../pass/wording.ts';

export const foldSpecConstants: FunctionPass = {
  name: 'fold-spec-constants',
  unit: 'function',
  optional: false,
  summary: 'Replace specialisation constants by their values',
  explanation:
    'A Vulkan application may set these constants when it creates a pipeline, after the shader was compiled to SPIR-V. ' +
    'The driver then knows them, so they cost nothing: branches on them go, and loops over them can be unrolled. ' +
    'The flag `-spec ID=VALUE` sets one.',
  run: foldAll,
};

function foldAll(fn: Func, context: PassContext): void {
  const pending = new Set<Instruction>();
  for (const inst of fn.instructions()) {
    if (intrinsicName(inst) !== SPEC_CONSTANT || !inst.is('call')) continue;
    const [id, value] = callArguments(inst);
    if (value?.type !== inst.type) continue;
    context.remark(`Gave constant ${describe(id)} its value, ${describe(value)}`, inst);
    for (const user of inst.users()) pending.add(user);
    inst.replaceWith(value);
  }
  for (const inst of pending) {
    pending.delete(inst);
    const constant = foldInstruction(inst);
    if (!constant || isUndefOrPoison(constant)) continue;
    for (const user of inst.users()) if (user !== inst) pending.add(user);
    inst.replaceWith(constant);
  }
}
