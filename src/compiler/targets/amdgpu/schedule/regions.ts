/** Cuts each block's body into regions that may be reordered, and finds what is live around each. */
import { isVirtual, keyOf } from '../isa/registers.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { computeLiveness, registerWithKey } from '../regalloc/liveness.ts';
import { fileOf, StepLinker, type Counts, type Dependences } from './dependences.ts';

/** Its steps hold the instructions of its block from `start` on. */
export interface Region extends Dependences {
  readonly block: MachineBlock;
  readonly start: number;
  /** What is live when it starts. */
  readonly initialPressure: Readonly<Counts>;
}

interface Stretch {
  readonly start: number;
  readonly end: number;
  /** What moves as one. */
  readonly bundles: readonly (readonly MachineInstr[])[];
}

/** In program order. */
export function findRegions(fn: MachineFunction): Region[] {
  const { liveOut } = computeLiveness(fn, fn.cfg());
  const linker = new StepLinker(fn);
  // By key: the last block that is known to read it later, or to leave it live.
  const lastLiveIn = new Int32Array(fn.keyCount).fill(-1);
  const regions: Region[] = [];
  for (const block of fn.blocks) {
    const stretches = findStretches(block);
    if (stretches.length === 0) continue;
    const live: Counts = [0, 0];
    const isLive = (key: number): boolean => lastLiveIn[key] === block.index;
    const markLive = (key: number): void => {
      if (!isLive(key)) live[fileOf(registerWithKey(fn, key))]++;
      lastLiveIn[key] = block.index;
    };
    let position = block.instructions.length;
    const goBackTo = (goal: number): void => {
      while (position > goal) {
        const { reads, writes } = block.instructions[--position];
        for (let at = 0; at < writes.length; at++) if (isLive(keyOf(writes[at]))) live[fileOf(writes[at])]--;
        for (let at = 0; at < reads.length; at++) if (isVirtual(reads[at])) markLive(keyOf(reads[at]));
      }
    };
    liveOut[block.index].forEach(markLive);
    const ofBlock = stretches.reverse().map(({ start, end, bundles }): Region => {
      goBackTo(end);
      const { steps, values } = linker.link(bundles, isLive);
      goBackTo(start);
      return { steps, values, block, start, initialPressure: [live[0], live[1]] };
    });
    for (const region of ofBlock.reverse()) regions.push(region);
  }
  return regions;
}

function findStretches(block: MachineBlock): Stretch[] {
  const { instructions, bodyStart, bodyEnd } = block;
  const stretches: Stretch[] = [];
  if (bodyEnd - bodyStart < 2) return stretches;
  const bundleEnds = findBundleEnds(instructions);
  let start = bodyStart;
  let bundles: MachineInstr[][] = [];
  for (let position = 0; position < bodyEnd; position = bundleEnds[position]) {
    const bundle = instructions.slice(position, bundleEnds[position]);
    if (position >= bodyStart && bundleEnds[position] <= bodyEnd && !bundle.some(isBarrier)) {
      bundles.push(bundle);
      continue;
    }
    if (bundles.length > 1) stretches.push({ start, end: position, bundles });
    start = bundleEnds[position];
    bundles = [];
  }
  if (bundles.length > 1) stretches.push({ start, end: bodyEnd, bundles });
  return stretches;
}

/** A write of M0 has side effects, so those that read it stay between it and the next. */
function isBarrier(instr: MachineInstr): boolean {
  return instr.opcode.memory ? instr.modifiers.ordered === true : instr.hasSideEffects;
}

/** For each position, the end of the bundle that would start there. A writer of SCC keeps its readers with it. */
function findBundleEnds(instructions: readonly MachineInstr[]): number[] {
  const ends: number[] = [];
  let sccWriter = -1;
  for (let position = 0; position < instructions.length; position++) {
    const { opcode } = instructions[position];
    ends.push(position + 1);
    if (opcode.readsScc && sccWriter >= 0) ends[sccWriter] = position + 1;
    if (opcode.writesScc) sccWriter = position;
  }
  for (let start = 0; start < ends.length; start = ends[start]) {
    for (let inner = start + 1; inner < ends[start]; inner++) ends[start] = Math.max(ends[start], ends[inner]);
  }
  return ends;
}
