/** Cuts a block's body into regions that may be reordered, and says what must precede what inside each. */
import type { MemoryClass } from '../isa/opcode.ts';
import type { Register } from '../isa/registers.ts';
import type { MachineBlock } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { registersOf } from '../mir/operand.ts';

/** Instructions that move as one: usually a single one, but a writer of SCC keeps its readers with it. */
export interface Step {
  readonly index: number;
  readonly instructions: readonly MachineInstr[];
  /** The virtual registers that it reads, once each, and those that it writes. */
  readonly reads: readonly Register[];
  readonly writes: readonly Register[];
  readonly access: MemoryClass['access'] | undefined;
  /** What must come before it, and the part of that whose results it reads. */
  readonly predecessors: Step[];
  readonly producers: Step[];
  readonly consumers: Step[];
}

/** The positions from `start` up to but not including `end`. */
export interface Region {
  readonly start: number;
  readonly end: number;
  readonly steps: readonly Step[];
}

export function findRegions(block: MachineBlock): Region[] {
  const { instructions, bodyStart, bodyEnd } = block;
  const bundleEnds = findBundleEnds(instructions);
  const regions: Region[] = [];
  let [start, bundles]: [number, MachineInstr[][]] = [bodyStart, []];
  const endRegion = (end: number, nextStart: number): void => {
    if (bundles.length > 1) regions.push({ start, end, steps: linkSteps(bundles) });
    [start, bundles] = [nextStart, []];
  };
  for (let position = 0; position < bodyEnd; position = bundleEnds[position]) {
    const bundle = instructions.slice(position, bundleEnds[position]);
    const isFixed = position < bodyStart || bundleEnds[position] > bodyEnd || bundle.some(isBarrier);
    if (isFixed) endRegion(position, bundleEnds[position]);
    else bundles.push(bundle);
  }
  endRegion(bodyEnd, bodyEnd);
  return regions;
}

/** A write of M0 has side effects, so those that read it stay between it and the next. */
function isBarrier(instr: MachineInstr): boolean {
  return instr.opcode.memory ? instr.modifiers.ordered === true : instr.hasSideEffects;
}

/** For each position, the end of the bundle that would start there. */
function findBundleEnds(instructions: readonly MachineInstr[]): number[] {
  const ends = instructions.map((_, position) => position + 1);
  let sccWriter = -1;
  instructions.forEach(({ opcode }, position) => {
    if (opcode.readsScc && sccWriter >= 0) ends[sccWriter] = position + 1;
    if (opcode.writesScc) sccWriter = position;
  });
  for (let start = 0; start < ends.length; start = ends[start]) {
    for (let inner = start + 1; inner < ends[start]; inner++) ends[start] = Math.max(ends[start], ends[inner]);
  }
  return ends;
}

function linkSteps(bundles: readonly MachineInstr[][]): Step[] {
  const writers = new Map<Register, Step>();
  const memory = new MemoryOrder();
  const depths: number[] = [];
  return bundles.map((instructions, index) => {
    const { reads, writes, access } = effectsOf(instructions);
    const producers: Step[] = [];
    for (const register of reads) {
      const producer = writers.get(register);
      if (producer && !producers.includes(producer)) producers.push(producer);
    }
    const step: Step = {
      index,
      instructions,
      reads,
      writes,
      access,
      predecessors: producers.slice(),
      producers,
      consumers: [],
    };
    for (const producer of producers) producer.consumers.push(step);
    for (const register of writes) writers.set(register, step);
    for (const { opcode, modifiers } of instructions)
      if (opcode.memory && !modifiers.invariant) memory.add(step, opcode.memory);
    // Doing the longest chain first keeps the results of the shorter ones from waiting in registers.
    step.predecessors.sort((a, b) => depths[b.index] - depths[a.index] || a.index - b.index);
    depths.push(step.predecessors.length > 0 ? depths[step.predecessors[0].index] + 1 : 0);
    return step;
  });
}

function effectsOf(bundle: readonly MachineInstr[]): Pick<Step, 'reads' | 'writes' | 'access'> {
  const reads: Register[] = [];
  const writes: Register[] = [];
  let access: Step['access'];
  for (const { opcode, defs, uses } of bundle) {
    for (const register of registersOf(uses)) {
      if (register.isVirtual && !reads.includes(register) && !writes.includes(register)) reads.push(register);
    }
    for (const def of defs) writes.push(...def.registers);
    if (access === undefined || access === 'load') access = opcode.memory?.access ?? access;
  }
  return { reads, writes, access };
}

type Heap = 'lds' | 'private' | 'global';

function heapsOf({ space }: MemoryClass): Heap[] {
  if (space === 'flat') return ['lds', 'private', 'global'];
  return [space === 'lds' || space === 'private' ? space : 'global'];
}

/** Within one kind of memory, a store keeps its place among all accesses; loads may pass only each other. */
class MemoryOrder {
  private readonly lastStores = new Map<Heap, Step>();
  private readonly loadsSince: Record<Heap, Step[]> = { lds: [], private: [], global: [] };

  add(step: Step, memory: MemoryClass): void {
    for (const heap of heapsOf(memory)) {
      const earlier = [this.lastStores.get(heap)];
      if (memory.access === 'load') {
        this.loadsSince[heap].push(step);
      } else {
        for (const load of this.loadsSince[heap].splice(0)) earlier.push(load);
        this.lastStores.set(heap, step);
      }
      for (const other of earlier) if (other && other !== step) step.predecessors.push(other);
    }
  }
}
