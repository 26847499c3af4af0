// Rules that draw conclusions from `unreachable`: no lane takes a path that surely leads to it.

import type { Block } from '../../../ir/block.ts';
import { callArgument, callAttribute, intrinsicName } from '../../../ir/calls.ts';
import { cutBlockAt, foldTerminator } from '../../../ir/cfg-edits.ts';
import { FALSE, poisonConstant } from '../../../ir/constants.ts';
import { alwaysContinues, isConvergent } from '../../../ir/effects.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { Flag } from '../../../ir/opcodes.ts';
import { switchCases, switchDefault } from '../../../ir/terminators.ts';
import { nameOf } from '../../../pass/wording.ts';
import { lastCode } from '../block-contents.ts';
import { keepCases } from './switches.ts';

/** What follows a call that never returns, or an assumption that is false. */
export function firstUnreachedInstruction(block: Block): Instruction | undefined {
  for (const inst of block.instructions) {
    if (!inst.is('call') || inst.data.tail === 'musttail') continue;
    if (intrinsicName(inst) === 'llvm.assume' && callArgument(inst, 0) === FALSE) return inst;
    if (callAttribute(inst, 'noreturn')) return inst.next?.opcode === 'unreachable' ? undefined : inst.next;
  }
  return undefined;
}

export function avoidDeadEnd(block: Block): string | undefined {
  if (block.terminator.opcode !== 'unreachable' || block.isExceptionPad) return undefined;
  const { version } = block.function;
  for (let last = lastCode(block); last && runsIntoNext(last); last = lastCode(block)) {
    last.replaceWith(poisonConstant(last.type));
  }
  if (!lastCode(block)) for (const source of new Set(block.predecessors())) removeEdges(source, block);
  const changed = block.function.version !== version;
  return changed ? `Dropped what could only lead to the unreachable in ${nameOf(block)}` : undefined;
}

function runsIntoNext(inst: Instruction): boolean {
  return alwaysContinues(inst) && !inst.hasFlag(Flag.volatile) && !isConvergent(inst) && inst.type.kind !== 'token';
}

/** A switch keeps an unreachable default, which says that its cases are all there are. */
function removeEdges(source: Block, deadEnd: Block): void {
  const { terminator } = source;
  if (terminator.is('switch')) {
    const cases = switchCases(terminator);
    const live = cases.filter(({ target }) => target !== deadEnd);
    if (live.length < cases.length) keepCases(terminator, live, switchDefault(terminator));
  } else if (terminator.opcode === 'br') {
    const other = terminator.successors().find((target) => target !== deadEnd);
    if (other) foldTerminator(source, other);
    else cutBlockAt(terminator);
  }
}
