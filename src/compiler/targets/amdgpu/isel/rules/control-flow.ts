/** Branches, and the intrinsics with which `si-annotate-control-flow` marks the divergent ones. */
import type { Block } from '../../../../ir/block.ts';
import { intrinsicName } from '../../../../ir/calls.ts';
import { isOp, type Instruction } from '../../../../ir/instruction.ts';
import { conditionalBranch, type ConditionalBranch } from '../../../../ir/terminators.ts';
import { maskOpcode } from '../../isa/opcodes.ts';
import { label, type Tuple } from '../../mir/operand.ts';
import { NEVER, putInScc } from '../emit/booleans.ts';
import { wordsOf, type Word } from '../emit/words.ts';
import { asWords } from '../leaves.ts';
import type { Rules, Selector } from '../selector.ts';

/** A saved EXEC mask that an intrinsic takes as its last argument. */
function savedMask(s: Selector, call: Instruction): Word {
  const words = s.words(call.operand(call.operandCount - 1));
  if (words.length !== s.subtarget.maskWidth) s.refuse(`this mask is not for a wave of ${s.subtarget.waveSize} lanes`);
  return s.source(words.map((word) => s.toScalar(word)));
}

/** The mask that `llvm.amdgcn.if` or `llvm.amdgcn.else` returns. */
function resultMask(s: Selector, call: Instruction): Tuple {
  return s.tuple(asWords(s, s.leaves(call)[1]), 'sgpr');
}

function hasElse(ifCall: Instruction): boolean {
  const pending = ifCall.users();
  for (const user of pending) {
    if (intrinsicName(user) === 'llvm.amdgcn.else') return true;
    if (user.is('extractvalue') || (user.is('phi') && user.operandCount === 1)) pending.push(...user.users());
  }
  return false;
}

function branchOn(s: Selector, name: string, taken: Block, otherwise: Block): undefined {
  s.branch(name, s.blockFor(taken));
  s.branch('s_branch', s.blockFor(otherwise));
}

function branch(s: Selector, inst: Instruction): undefined {
  const choice = conditionalBranch(inst);
  if (!choice || choice.ifTrue === choice.ifFalse) return void s.branch('s_branch', s.blockFor(inst.successors()[0]));
  const { condition, ifTrue, ifFalse } = choice;
  const marker = isOp(condition, 'extractvalue') ? condition.operand(0) : condition;
  if (!isOp(marker, 'call')) return uniformBranch(s, choice);

  switch (intrinsicName(marker)) {
    case 'llvm.amdgcn.if':
      s.append(hasElse(marker) ? 'si_if_else' : 'si_if', [resultMask(s, marker)], [s.bool(marker.operand(1)).mask]);
      return branchOn(s, 's_cbranch_execz', ifFalse, ifTrue);
    case 'llvm.amdgcn.else':
      s.instr('si_else', [resultMask(s, marker)]);
      return branchOn(s, 's_cbranch_execz', ifFalse, ifTrue);
    case 'llvm.amdgcn.loop':
      s.instr('si_loop', [savedMask(s, marker)]);
      return branchOn(s, 's_cbranch_execnz', ifFalse, ifTrue);
    default:
      return uniformBranch(s, choice);
  }
}

/** All active lanes agree, so the wave goes one way. */
function uniformBranch(s: Selector, { condition, ifTrue, ifFalse }: ConditionalBranch): undefined {
  const value = s.bool(condition);
  const isFreshCompare =
    condition.kind === 'instruction' &&
    s.output.findLast(({ defs }) => defs[0] === value.mask)?.opcode.encoding === 'vopc';
  if (!isFreshCompare) return branchOn(s, putInScc(s, value) ? 's_cbranch_scc0' : 's_cbranch_scc1', ifTrue, ifFalse);
  // A vector compare leaves the bits of inactive lanes clear.
  s.instr('s_cbranch_vccnz', [label(s.blockFor(ifTrue)), value.mask]);
  s.branch('s_branch', s.blockFor(ifFalse));
}

export const CONTROL_FLOW_RULES: Rules = {
  br: branch,
  unreachable: (s) => void s.instr('s_endpgm'),
  // These narrow EXEC, which has to wait for the branch that reads their first result.
  'llvm.amdgcn.if': (s) => [NEVER, wordsOf(s.fn.createMask())],
  'llvm.amdgcn.else': (s, inst) => [NEVER, wordsOf(s.op('si_flow', [savedMask(s, inst)]))],
  'llvm.amdgcn.loop': () => [NEVER],
  'llvm.amdgcn.if.break': (s, inst) => {
    const leaving = s.op(maskOpcode('s_and', s.subtarget), [s.exec, s.bool(inst.operand(1)).mask]);
    return [wordsOf(s.op(maskOpcode('s_or', s.subtarget), [leaving, savedMask(s, inst)]))];
  },
  'llvm.amdgcn.end.cf': (s, inst) => void s.instr('si_end_cf', [savedMask(s, inst)]),
};
