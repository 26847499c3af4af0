/**
 * Dead-store elimination. From each store it searches forwards; the store is dead if every path overwrites its bytes,
 * or ends their life, before anything can read them. Upstream counterpart: `DSEPass`. We do not shorten a store that is
 * only partly overwritten.
 */
import { covers, isComputedFrom, type Location, locationAt, locationOf } from '../../analysis/address.ts';
import { AliasAnalysis, blockOperation } from '../../analysis/alias.ts';
import { blocksInReversePostorder } from '../../analysis/block-graph.ts';
import { underlyingObject } from '../../ir/addressing.ts';
import type { Block } from '../../ir/block.ts';
import { alwaysContinues, eraseIfDead, isSimpleAccess } from '../../ir/effects.ts';
import type { Func } from '../../ir/function.ts';
import { type Instruction, isOp } from '../../ir/instruction.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';

export const dse: FunctionPass = {
  name: 'dse',
  unit: 'function',
  optional: true,
  summary: 'Delete stores that nothing can read',
  explanation:
    'A store is dead if its bytes are overwritten on every path before anything reads them, or if they belong to a ' +
    'local variable that is never read again. A barrier counts as a read, since other lanes may look after it.',
  run: eliminateDeadStores,
};

/** The most instructions that one search looks at, which keeps the pass linear. */
const SEARCH_BUDGET = 200;

function eliminateDeadStores(fn: Func, context: PassContext): void {
  const aliases = new AliasAnalysis(fn);
  const order = new Map(blocksInReversePostorder(fn).map((block, position) => [block, position]));
  for (const block of order.keys()) {
    for (const inst of block.instructions) {
      const location = writtenLocation(inst);
      if (!location) continue;
      if (writesBackLoadedValue(inst, location, aliases)) remove(inst, 'it writes back what was just loaded', context);
      else if (isNeverRead(inst, location, aliases, order)) remove(inst, 'nothing can read what it writes', context);
    }
  }
}

function remove(store: Instruction, reason: string, context: PassContext): void {
  context.remark(`Deleted a store: ${reason}`, store);
  const operands = store.operands();
  store.erase();
  for (const operand of operands) eraseIfDead(operand);
}

/** What an ordinary store, `memset` or `memcpy` writes. */
function writtenLocation(inst: Instruction): Location | undefined {
  if (inst.opcode === 'store') return isSimpleAccess(inst) ? locationOf(inst) : undefined;
  const operation = blockOperation(inst);
  if (!operation || operation.isVolatile) return undefined;
  return locationAt(operation.destination, operation.length, inst.function.module.layout);
}

function writesBackLoadedValue(store: Instruction, location: Location, aliases: AliasAnalysis): boolean {
  const load = store.operand(0);
  if (!isOp(load, 'load') || !isSimpleAccess(load) || load.operand(0) !== location.pointer) return false;
  let inst = store.previous;
  for (let budget = SEARCH_BUDGET; budget > 0 && inst && inst !== load; budget--, inst = inst.previous) {
    if (aliases.mayWrite(inst, location)) return false;
  }
  return inst === load;
}

function isNeverRead(
  store: Instruction,
  location: Location,
  aliases: AliasAnalysis,
  order: ReadonlyMap<Block, number>,
): boolean {
  const isPrivate = aliases.isPrivate(location);
  const diesOnReturn = isOp(underlyingObject(location.base), 'alloca');
  let budget = SEARCH_BUDGET;

  const starts = new Set([store.next]);
  for (const start of starts) {
    for (let inst = start; inst; inst = inst.next) {
      if (budget-- === 0 || isComputedFrom(location, inst) || aliases.mayRead(inst, location)) return false;
      const written = writtenLocation(inst);
      if (written && covers(written, location)) break;
      if (!isPrivate && !alwaysContinues(inst)) return false;
      if (inst.opcode === 'ret' && !diesOnReturn) return false;
      for (const successor of inst.successors()) {
        // Others must get to see the store even if a loop after it never ends.
        if (!isPrivate && (order.get(successor) ?? 0) <= (order.get(inst.block) ?? 0)) return false;
        starts.add(successor.instructions.first);
      }
    }
  }
  return true;
}
