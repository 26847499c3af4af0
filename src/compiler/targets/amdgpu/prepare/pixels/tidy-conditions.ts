/** In exact mode every lane is live, so what a front end built to leave helpers out of a wave operation folds away. */
import { simplifyInstruction } from '../../../../analysis/simplify.ts';
import { Builder } from '../../../../ir/builder.ts';
import { intrinsicName } from '../../../../ir/calls.ts';
import { TRUE } from '../../../../ir/constants.ts';
import { eraseIfDead } from '../../../../ir/effects.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import type { Value } from '../../../../ir/value.ts';

export function tidyConditions(conditions: readonly Instruction[]): void {
  const pending = [...conditions];
  for (const inst of pending) {
    if (!inst.parent || eraseIfDead(inst)) continue;
    if (intrinsicName(inst) === 'llvm.amdgcn.ballot' && inst.operand(1) === TRUE) useReadFirstLane(inst);
    const simpler = inst.parent && simplifyInstruction(inst);
    if (!simpler) continue;
    const operands = inst.operands();
    for (const user of inst.users()) pending.push(user);
    inst.replaceWith(simpler);
    operands.forEach((operand) => eraseIfDead(operand));
  }
}

/** Reading the lane whose number is that of the lowest bit of EXEC takes one instruction. */
function useReadFirstLane(active: Instruction): void {
  const usersNamed = (value: Value, name: string): Instruction[] =>
    value.users().filter((user) => intrinsicName(user) === name);
  const lowest = usersNamed(active, 'llvm.cttz').flatMap((bit) => [
    bit,
    ...bit.users().filter((use) => use.is('trunc')),
  ]);
  for (const lane of lowest) {
    for (const read of usersNamed(lane, 'llvm.amdgcn.readlane')) {
      if (read.operand(2) !== lane || !followsAtOnce(read, active)) continue;
      const { type } = read;
      read.replaceWith(Builder.before(read).intrinsic('llvm.amdgcn.readfirstlane', [type], type, [read.operand(1)]));
    }
  }
  for (const lane of lowest.toReversed()) eraseIfDead(lane);
}

/** Whether the same lanes are active at both. */
function followsAtOnce(later: Instruction, earlier: Instruction): boolean {
  let inst: Instruction | undefined = later;
  while (inst && inst !== earlier && intrinsicName(inst) !== 'llvm.amdgcn.kill') inst = inst.previous;
  return inst === earlier;
}
