/**
 * Hardware does not stall for a load's result. It only counts operations in flight, so we put an `s_waitcnt` before the
 * first instruction that reads or overwrites a register that one of them holds. Operations of one kind finish in order,
 * so the wait can leave younger ones running. What is in flight at each block is a forward dataflow problem.
 *
 * Upstream: SIInsertWaitcnts.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import { CacheScope } from '../isa/caches.ts';
import type { CountedAccess, Counter } from '../isa/features.ts';
import { takesSampler } from '../isa/graphics-opcodes.ts';
import { hasOpcode } from '../isa/opcodes.ts';
import { VCC_INDEX } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import { withModifiers, type MachineInstr } from '../mir/instruction.ts';
import { isVgpr, registersOf, startsAtSgpr, vccOf } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';
import { Scoreboard } from './scoreboard.ts';
import { WaitWriter, type Wait } from './wait-writer.ts';

export const insertWaits: MachinePass = machinePass({
  name: 'si-insert-waitcnts',
  summary: 'Wait for memory results before they are used',
  explanation:
    'Loads run in the background. `s_waitcnt vmcnt(n)` stalls until at most n vector memory operations are left, and ' +
    '`lgkmcnt` does so for LDS and scalar loads. RDNA 4 has an `s_wait_…` for each kind. Each wait comes as late, and ' +
    'leaves as much running, as is safe, unless it can join one just before it.',
  form: 'physical',
  run(fn) {
    const atStart = solve(fn);
    for (const block of fn.blocks) {
      const builder = new WaitWriter(fn);
      if (block.index === 0 && fn.kind === 'function') builder.wait(drainOf(countersOf(ALL_BUT_STORES, fn.subtarget)));
      runBlock(block, atStart[block.index] ?? new Scoreboard(fn.subtarget.counterLimits), fn.subtarget, builder);
      block.setInstructions(builder.output);
    }
  },
});

/**
 * Always resumes at the earliest block whose start changed, so that a loop settles before what follows it is visited.
 */
function solve(fn: MachineFunction): (Scoreboard | undefined)[] {
  const { successors } = fn.cfg();
  const entry = new Scoreboard(fn.subtarget.counterLimits);
  if (fn.kind === 'function') assumeStoresInFlight(entry, fn.subtarget);
  const atStart: (Scoreboard | undefined)[] = [entry];
  const stale = new Set([0]);
  for (let index = 0; stale.size > 0;) {
    let next = index + 1;
    const board = stale.delete(index) ? atStart[index]?.clone() : undefined;
    if (board) {
      runBlock(fn.blocks[index], board, fn.subtarget);
      for (const successor of successors[index]) {
        if (atStart[successor]?.merge(board) === false) continue;
        atStart[successor] ??= board.clone();
        stale.add(successor);
        next = Math.min(next, successor);
      }
    }
    index = next;
  }
  return atStart;
}

/** Advances the scoreboard over a block. With a builder, also writes out the block with its waits. */
function runBlock(block: MachineBlock, board: Scoreboard, subtarget: Subtarget, builder?: WaitWriter): void {
  for (const instr of block.instructions) {
    const repairsVccz = board.hasStaleVccz && (instr.opcode.condition === 'vccz' || instr.opcode.condition === 'vccnz');
    const wait = board.isIdle ? undefined : waitBefore(instr, board, subtarget, repairsVccz);
    if (wait)
      for (const counter of board.counters) if (wait[counter] !== undefined) board.waitFor(counter, wait[counter]);
    if (repairsVccz) board.hasStaleVccz = false;
    if (builder) {
      builder.from = instr;
      if (wait) builder.wait(absorbWait(instr, wait));
      if (repairsVccz) builder.append('s_mov_b64', [vccOf(subtarget)], [vccOf(subtarget)]);
      if (instr.name !== 'memory_wait') builder.output.push(instr);
    }
    recordIssue(instr, board, subtarget);
    if (subtarget.hasStaleVccz) trackVccz(instr, board, subtarget);
    if (subtarget.hasPreciseMemory && instr.opcode.memory) drainMemory(board, builder);
  }
}

function drainMemory(board: Scoreboard, builder: WaitWriter | undefined): void {
  const busy = board.counters.filter((counter) => board.isBusy(counter));
  for (const counter of busy) board.waitFor(counter, 0);
  builder?.wait(drainOf(busy));
}

function drainOf(counters: readonly Counter[]): Wait {
  return Object.fromEntries(counters.map((counter) => [counter, 0]));
}

function waitBefore(
  instr: MachineInstr,
  board: Scoreboard,
  subtarget: Subtarget,
  repairsVccz: boolean,
): Wait | undefined {
  let wait: Wait | undefined;
  const drained = countersDrainedBy(instr, subtarget);
  for (const counter of board.counters) {
    if (!board.isBusy(counter)) continue;
    // An export reads EXEC only when its turn comes, as it does its data.
    const guardsExport = counter === 'exp' && instr.changesExec && !board.isOrdered('exp');
    const mustDrain =
      guardsExport || drained.includes(counter) || (repairsVccz && subtarget.hasVcczBug && counter === 'lgkm');
    const count = mustDrain ? 0 : countToFree(instr, counter, board, subtarget);
    if (count !== Infinity) (wait ??= {})[counter] = count;
  }
  return wait;
}

/** The count to wait for before no operation on this counter holds a register that the instruction needs. */
function countToFree(
  { opcode, reads, writes }: MachineInstr,
  counter: Counter,
  board: Scoreboard,
  subtarget: Subtarget,
): number {
  // `exp` guards data that is still being read, which only a write can harm. It also counts attribute loads.
  const mayRead = counter === 'exp' && !(hasOpcode('lds_param_load', subtarget) && board.hasOrdered('exp'));
  const landsAfterOlderLoads =
    opcode.unit === 'vmem' &&
    subtarget.ordersLoadResults &&
    counter === 'vm' &&
    board.isOrdered('vm') &&
    (subtarget.ordersSampleResults || !board.hasImage('vm')) &&
    opcode.encoding !== 'flat' &&
    opcode.encoding !== 'mimg';
  return Math.min(
    mayRead ? Infinity : board.countToFree(counter, reads),
    landsAfterOlderLoads ? Infinity : board.countToFree(counter, writes),
  );
}

const NO_COUNTERS: readonly Counter[] = [];
const ALL_BUT_STORES: readonly CountedAccess[] = ['load', 'sample', 'export', 'lds', 'scalar'];

/** What each count of a `memory_wait` stands for, on any processor. */
const AWAITED: Partial<Record<Counter, readonly CountedAccess[]>> = {
  vm: ['load', 'sample'],
  vs: ['store'],
  lgkm: ['lds', 'scalar'],
  exp: ['export'],
};

function countersOf(accesses: readonly CountedAccess[], { counters }: Subtarget): Counter[] {
  return accesses.map((access) => counters[access]);
}

function countersDrainedBy({ name, opcode, modifiers }: MachineInstr, subtarget: Subtarget): readonly Counter[] {
  // RDNA 4 needs its memory accesses finished before a store that the whole system is to see.
  if (opcode.memory?.access === 'store' && modifiers.scope === CacheScope.system)
    return countersOf(['load', 'sample', 'scalar', 'store'], subtarget);
  const drainsAll =
    name === 's_setpc_b64' || name === 'si_return' || (name === 's_barrier' && subtarget.barrierNeedsWait);
  if (drainsAll) return countersOf(ALL_BUT_STORES, subtarget);
  if (name !== 'memory_wait') return NO_COUNTERS;
  return Object.keys(modifiers.wait ?? {}).flatMap((count) => countersOf(AWAITED[count as Counter] ?? [], subtarget));
}

function recordIssue(instr: MachineInstr, board: Scoreboard, subtarget: Subtarget): void {
  const { opcode, writes, uses } = instr;
  const { counters } = subtarget;
  switch (opcode.unit) {
    case 'smem':
      return board.issue(counters.scalar, writes, false);
    case 'lds':
      return board.issue(counters.lds, writes, true);
    case 'attribute':
      return board.issue(counters.export, writes, true);
    case 'export':
      return board.issue(counters.export, registersOf(uses.filter(isVgpr)), false);
    case 'vmem':
      return recordVectorMemory(instr, board, subtarget);
    default:
      if (opcode.name === 's_sendmsg') board.issue(counters.scalar, [], false);
      if (opcode.name === 's_swappc_b64') {
        // A callee waits on entry and again before it returns.
        for (const counter of countersOf(ALL_BUT_STORES, subtarget)) board.waitFor(counter, 0);
        assumeStoresInFlight(board, subtarget);
      }
  }
}

function recordVectorMemory({ opcode, writes, uses }: MachineInstr, board: Scoreboard, subtarget: Subtarget): void {
  const { counters } = subtarget;
  if (opcode.countsAs) board.issue(counters[opcode.countsAs], [], true);
  if (!opcode.memory) return;
  // A flat access goes to LDS or to memory, and is done at once on the counter that it did not need.
  const isFlat = opcode.encoding === 'flat';
  const kind = writes.length === 0 ? 'store' : takesSampler(opcode) ? 'sample' : 'load';
  board.issue(counters[kind], writes, !isFlat, opcode.encoding === 'mimg');
  if (isFlat) board.issue(counters.lds, writes, false);
  if (subtarget.locksStoreData && opcode.memory.access !== 'load')
    board.issue(counters.export, registersOf([uses[0]]), true);
}

function assumeStoresInFlight(board: Scoreboard, { counters }: Subtarget): void {
  if (counters.store !== counters.load) board.issue(counters.store, [], false);
}

/** Before gfx10, VCCZ follows only a write of all of VCC, and on gfx600 only with no scalar load in flight. */
function trackVccz({ opcode, defs }: MachineInstr, board: Scoreboard, { hasVcczBug }: Subtarget): void {
  if (hasVcczBug && opcode.unit === 'smem') board.hasStaleVccz = true;
  for (let at = 0; at < defs.length; at++) {
    const def = defs[at];
    if (!startsAtSgpr(def, VCC_INDEX) && !startsAtSgpr(def, VCC_INDEX + 1)) continue;
    board.hasStaleVccz = def.registers.length < 2 || (hasVcczBug && !board.isOrdered('lgkm'));
  }
}

/** gfx11's interpolation has a field for its own wait on `exp`. Gives the rest of the wait. */
function absorbWait(instr: MachineInstr, wait: Wait): Wait {
  if (instr.opcode.encoding !== 'vinterp' || wait.exp === undefined) return wait;
  const { exp, ...others } = wait;
  instr.setModifiers(withModifiers(instr.modifiers, { waitExp: exp }));
  return others;
}
