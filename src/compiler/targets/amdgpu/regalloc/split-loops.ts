/**
 * A value often has to be spilled because of the pressure in just one place. Before it is spilled, each loop that uses
 * it and has room for it gets a register of its own, filled once before the loop. The copies then become the reloads
 * and the spills.
 *
 * Upstream: RAGreedy's region splitting, which also weighs regions that are no loops.
 */
import type { Cycle, CycleForest } from '../../../graph/cycle-forest.ts';
import { keyOf, registerBank, type Register } from '../isa/registers.ts';
import { MachineBuilder } from '../mir/builder.ts';
import type { MachineFunction } from '../mir/function.ts';
import { loopsOf } from '../mir/loops.ts';
import { renamedAll, tupleOf } from '../mir/operand.ts';
import type { LiveRanges } from './build-ranges.ts';
import type { Group } from './groups.ts';

/** For each new register, the one that it stands for in its loop. */
type LoopPieces = Map<Register, Register>;

/** `room` is by block: how many more registers of the groups' bank would fit. The first groups get it first. */
export function splitAroundLoops(
  fn: MachineFunction,
  live: LiveRanges,
  groups: readonly Group[],
  room: Int32Array,
): LoopPieces {
  const loops = loopsOf(fn);
  const reads = findReadsInLoops(fn, loops, groups);
  const chosen = new Map<Cycle, Register[]>();
  for (const group of groups) {
    const pending = [...loops.topLevel];
    for (let loop = pending.pop(); loop; loop = pending.pop()) {
      if (!reads.get(group)?.has(loop)) continue;
      const registers = group.cells.map(({ members }) => members[0]);
      if (loop.nodes.every((block) => room[block] >= registers.length)) {
        for (const block of loop.nodes) room[block] -= registers.length;
        if (!chosen.get(loop)?.push(...registers)) chosen.set(loop, registers);
      } else {
        pending.push(...loop.children);
      }
    }
  }
  const pieces: LoopPieces = new Map();
  for (const [loop, registers] of chosen) splitAround(fn, live, loop, registers, pieces);
  return pieces;
}

/** The loops that read each group, with those around them. */
function findReadsInLoops(fn: MachineFunction, loops: CycleForest, groups: readonly Group[]): Map<Group, Set<Cycle>> {
  const groupOf = new Map(groups.flatMap((group) => group.cells.map(({ members }) => [members[0], group] as const)));
  const reads = new Map(groups.map((group) => [group, new Set<Cycle>()]));
  fn.forEachInstr((instr, block) => {
    for (const register of instr.reads) {
      const group = groupOf.get(register);
      const found = group && reads.get(group);
      for (let loop = loops.innermost(block.index); found && loop && !found.has(loop); loop = loop.parent)
        found.add(loop);
    }
  });
  return reads;
}

function splitAround(
  fn: MachineFunction,
  { ranges, blockStarts }: LiveRanges,
  loop: Cycle,
  originals: readonly Register[],
  pieces: LoopPieces,
): void {
  const isLiveInto = (block: number, register: Register): boolean =>
    ranges[keyOf(register)]?.covers(blockStarts[block]) ?? false;
  const own = new Map(originals.map((original) => [original, fn.createTuple(registerBank(original)).registers[0]]));
  const outliving = new Set(originals.filter((original) => loop.exits().some((exit) => isLiveInto(exit, original))));
  const rename = (register: Register): Register => own.get(register) ?? register;

  for (const block of loop.nodes.map((index) => fn.blocks[index])) {
    const builder = new MachineBuilder(fn);
    for (const instr of block.instructions) {
      const written = instr.name === 'implicit_def' ? [] : instr.writes.filter((register) => outliving.has(register));
      instr.become(instr.opcode, renamedAll(instr.defs, rename), renamedAll(instr.uses, rename));
      builder.from = instr;
      builder.output.push(instr);
      // Lanes leave in different iterations, so the original follows each write, under the same EXEC.
      for (const original of written) builder.append('copy', [tupleOf([original])], [tupleOf([rename(original)])]);
    }
    block.setInstructions(builder.output);
  }

  const entrances = fn.cfg().predecessors[loop.header].filter((index) => !loop.contains(index));
  for (const [original, piece] of own) {
    pieces.set(piece, original);
    const name = fn.valueNames.get(original);
    if (name !== undefined) fn.valueNames.set(piece, name);
    for (const block of isLiveInto(loop.header, original) ? entrances.map((index) => fn.blocks[index]) : []) {
      // A lane mask may be written in the block's tail, where no vector code can stand.
      const position = registerBank(original) === 'sgpr' ? block.branchStart : block.bodyEnd;
      block.edit().splice(position, 0, fn.createInstr('copy', [tupleOf([piece])], [tupleOf([original])], block));
    }
  }
}
