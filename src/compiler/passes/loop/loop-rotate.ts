/**
 * Turns `while (test) body` into `if (test) do body while (test)`. The header is copied into the preheader as a guard,
 * and the original moves to the bottom of the loop.
 *
 * Upstream counterpart: `LoopRotate`.
 */
import { codeSize } from '../../analysis/code-size.ts';
import { type Exit, exitAt } from '../../analysis/induction.ts';
import type { Block } from '../../ir/block.ts';
import { Builder } from '../../ir/builder.ts';
import { foldTerminator, mergeIntoPredecessor, removePhiEntries, splitPredecessors } from '../../ir/cfg-edits.ts';
import { cloneInstruction, dropAliasScopes, remapInstruction, type ValueMap } from '../../ir/clone.ts';
import { canDuplicate, isConvergent } from '../../ir/effects.ts';
import { addIncoming, blockOfUse, incomingValue } from '../../ir/phi.ts';
import { copyVariables } from '../../ir/source-variables.ts';
import { targetFor } from '../../ir/terminators.ts';
import type { FunctionPass } from '../../pass/pass.ts';
import { simplified } from './trip-count.ts';
import { type ClosedLoop, visitLoops } from './visit-loops.ts';

export const loopRotate: FunctionPass = {
  name: 'loop-rotate',
  unit: 'function',
  optional: true,
  summary: 'Move the test of a loop from its top to its bottom',
  explanation:
    'A `while` loop tests at the top and jumps back at the bottom: two branches an iteration. Rotated into an `if` ' +
    'around a `do … while`, it has one. Its body is then also sure to run once the loop is entered, which is what ' +
    'lets licm move a load out in front of it.',
  parameters: ['header-duplication', 'no-prepare-for-lto'],
  run(fn, context) {
    visitLoops(fn, context, (closed) => {
      const { loop, latch, title } = closed;
      const exit = exitAt(loop.header, loop);
      const isTestedAtBottom = latch.successors().some((successor) => !loop.contains(successor));
      if (!exit?.inside.singlePredecessor() || isTestedAtBottom) return false;
      const obstacle = obstacleToCopying(loop.header);
      if (obstacle) {
        context.missed(`Did not rotate ${title}: ${obstacle}`, loop.header);
        return false;
      }
      context.remark(`Moved the test of ${title} to its bottom, and put a copy in front`, loop.header);
      rotate(closed, exit);
      return true;
    });
  },
};

const MAX_HEADER_SIZE = 16;

function obstacleToCopying(header: Block): string | undefined {
  const instructions = [...header.instructions];
  if (instructions.some(isConvergent)) return 'its test has a convergent operation, which all lanes must share';
  if (!instructions.every(canDuplicate)) return 'its test must not be copied';
  return codeSize([header]) > MAX_HEADER_SIZE ? `its test has over ${MAX_HEADER_SIZE} instructions` : undefined;
}

function rotate({ loop, preheader, latch }: ClosedLoop, { inside: body }: Exit): void {
  const { header } = loop;
  const firstValues = copyAsGuard(header, preheader);
  mergeAtBody(header, preheader, body, firstValues);
  moveToBottom(header, latch);

  const condition = preheader.terminator.operand(0);
  if (condition.kind === 'int') foldTerminator(preheader, targetFor(preheader.terminator, condition));
  else splitPredecessors(body, [preheader], `${body.name}.lr.ph`);
}

/** Returns what each of the header's values is the first time round. */
function copyAsGuard(header: Block, preheader: Block): ValueMap {
  const map: ValueMap = new Map(header.phis().map((phi) => [phi, incomingValue(phi, preheader)]));
  const jump = preheader.terminator;
  for (const inst of header.instructions) {
    if (inst.opcode === 'phi') continue;
    const copy = Builder.before(jump).insert(cloneInstruction(inst), inst.name);
    copyVariables(copy, inst);
    remapInstruction(copy, map);
    dropAliasScopes(copy);
    map.set(inst, simplified(copy));
  }
  jump.erase();
  removePhiEntries(preheader, header);
  for (const phi of header.successors().flatMap((successor) => successor.phis())) {
    const value = incomingValue(phi, header);
    addIncoming(phi, map.get(value) ?? value, preheader);
  }
  return map;
}

/** `body` is the new header. From there on, each value of the old one is either the guard's or the last iteration's. */
function mergeAtBody(header: Block, preheader: Block, body: Block, firstValues: ValueMap): void {
  for (const inst of [...header.instructions].toReversed()) {
    const uses = inst.uses().filter((use) => blockOfUse(use) !== header);
    if (uses.length === 0) continue;
    const phi = Builder.atStart(body, inst).phi(inst.type);
    addIncoming(phi, firstValues.get(inst) ?? inst, preheader);
    addIncoming(phi, inst, header);
    if (inst.opcode === 'phi') phi.takeName(inst);
    else phi.setName(inst.name);
    for (const use of uses) use.set(phi);
    inst.moveMentionsTo(phi);
    copyVariables(phi, inst);
  }
}

function moveToBottom(header: Block, latch: Block): void {
  header.terminator.setAttachment('llvm.loop', latch.terminator.attachment('llvm.loop'));
  latch.terminator.setAttachment('llvm.loop', undefined);
  if (latch.singleSuccessor()) mergeIntoPredecessor(header);
  else header.function.insertBlock(header, latch.next);
}
