/**
 * Leaves a function at most one block that ends in `ret` and one that ends in `unreachable`.
 *
 * Upstream counterpart: `UnifyFunctionExitNodes`.
 */
import type { Block } from '../../ir/block.ts';
import { Builder } from '../../ir/builder.ts';
import { intrinsicName } from '../../ir/calls.ts';
import type { Func } from '../../ir/function.ts';
import { type Instruction, isOp } from '../../ir/instruction.ts';
import { VOID } from '../../ir/types.ts';
import type { FunctionPass } from '../../pass/pass.ts';
import { nameOf } from '../../pass/wording.ts';
import { Probe } from '../../support/probe.ts';

export type ExitEvent =
  | { readonly kind: 'created'; readonly unified: Block; readonly exits: readonly Block[] }
  | { readonly kind: 'redirected'; readonly block: Block; readonly target: Block };

export const exitProbe = new Probe<ExitEvent>();

export const mergeReturn: FunctionPass = {
  name: 'mergereturn',
  unit: 'function',
  summary: 'Merge all returns into one block',
  explanation:
    'Many algorithms want a function to have one way out, so that some block post-dominates every other. Each ' +
    '`ret` becomes a branch to one new block, where a phi picks the value to return. Blocks that end in ' +
    '`unreachable` are merged in the same way.',
  run(fn, context) {
    const deadEnds = [...fn.blocks].filter((block) => block.terminator.opcode === 'unreachable');
    if (deadEnds.length > 1) {
      const unified = unifyUnreachables(fn, deadEnds);
      context.remark(`${deadEnds.length} dead ends now meet in ${nameOf(unified)}`, unified);
    }
    const returns = [...fn.blocks].filter(endsInMovableReturn);
    if (returns.length > 1) {
      const unified = unifyReturns(fn, returns);
      context.remark(`${returns.length} returns now meet in ${nameOf(unified)}`, unified);
    }
  },
};

/** A `musttail` call and a deoptimisation must keep their `ret`, with at most a cast before it. */
export function endsInMovableReturn(block: Block): boolean {
  const { opcode, previous } = block.terminator;
  const call = isOp(previous, 'bitcast') ? previous.previous : previous;
  const isTied = isOp(call, 'call') && (call.data.tail === 'musttail' || isDeoptimisation(call));
  return opcode === 'ret' && !isTied;
}

function isDeoptimisation(call: Instruction): boolean {
  return intrinsicName(call)?.startsWith('llvm.experimental.deoptimize') ?? false;
}

export function unifyUnreachables(fn: Func, blocks: readonly Block[]): Block {
  const unified = fn.createBlock('UnifiedUnreachableBlock', undefined, blocks[0].terminator);
  Builder.atEnd(unified).unreachable();
  return branchInstead(blocks, unified);
}

export function unifyReturns(
  fn: Func,
  blocks: readonly Block[],
  name = 'UnifiedReturnBlock',
  valueName = 'UnifiedRetVal',
): Block {
  const unified = fn.createBlock(name, undefined, blocks[0].terminator);
  const builder = Builder.atEnd(unified);
  const type = fn.functionType.result;
  if (type === VOID) {
    builder.ret();
  } else {
    const entries = blocks.map((block) => ({ value: block.terminator.operand(0), block }));
    builder.ret(builder.phi(type, entries, valueName));
  }
  return branchInstead(blocks, unified);
}

function branchInstead(exits: readonly Block[], unified: Block): Block {
  exitProbe.report?.({ kind: 'created', unified, exits });
  for (const block of exits) {
    const old = block.terminator;
    Builder.before(old).br(unified);
    old.erase();
    exitProbe.report?.({ kind: 'redirected', block, target: unified });
  }
  return unified;
}
