/** Finds physical registers for the groups of one bank, without changing the code. */
import { Probe } from '../../../support/probe.ts';
import type { Bank } from '../isa/opcode.ts';
import { physicalRegister, VCC_INDEX, type Register } from '../isa/registers.ts';
import type { LiveRanges } from './build-ranges.ts';
import type { Affinity, Candidate } from './candidates.ts';
import type { Group, Groups } from './groups.ts';
import { LiveRange, type Segment } from './live-range.ts';
import { keyOf } from './liveness.ts';

export interface Problem {
  readonly bank: Bank;
  readonly candidates: readonly Candidate[];
  readonly groups: Groups;
  /** Also says where physical registers are already taken. */
  readonly ranges: LiveRanges['ranges'];
  /** Only registers below this may be used, and VCC. */
  readonly limit: number;
  readonly reserved: ReadonlySet<Register>;
  readonly maskWidth: number;
  readonly isSpillable: (group: Group) => boolean;
}

export interface Placement {
  /** The register of each group's first cell. */
  readonly bases: ReadonlyMap<Group, number>;
  /** One more than the highest numbered register given out. */
  readonly count: number;
  /** The groups for which there was no room. */
  readonly failed: readonly Candidate[];
}

/** `bases` tells which attempt this is part of. `base` is undefined if there was no room. */
export interface Placed {
  readonly bases: Placement['bases'];
  readonly problem: Problem;
  readonly candidate: Candidate;
  readonly base: number | undefined;
  readonly isPreferred: boolean;
}

export const placementProbe = new Probe<Placed>();

type Order = (a: Candidate, b: Candidate) => number;

const width = ({ group }: Candidate): number => group.cells.length;
const hasFixedHome = ({ affinities }: Candidate): boolean =>
  affinities.some(({ partner, savesCopy }) => savesCopy && !partner.isVirtual);

const byStart: Order = (a, b) => a.start - b.start;
const widestFirst: Order = (a, b) => width(b) - width(a) || byStart(a, b);
const longestFirst: Order = (a, b) => b.size - a.size || byStart(a, b);
const widestThenLongest: Order = (a, b) => width(b) - width(a) || longestFirst(a, b);

/**
 * Program order would be optimal for single registers in SSA form. Tuples and coalesced phis make the problem hard, so
 * for VGPRs, whose count decides occupancy, we try other orders until one needs no more than the peak pressure.
 */
const ORDERS: Record<Bank, readonly Order[]> = {
  sgpr: [byStart],
  vgpr: [byStart, widestFirst, longestFirst, widestThenLongest],
  agpr: [byStart, widestFirst],
};

export function placeGroups(problem: Problem): Placement {
  const floor = peakPressure(problem.candidates);
  const homed = problem.candidates.filter(hasFixedHome);
  const others = problem.candidates.filter((candidate) => !hasFixedHome(candidate));
  let best: Placement | undefined;
  for (const order of floor <= problem.limit ? ORDERS[problem.bank] : []) {
    const placement = placeInOrder(problem, [...homed.toSorted(order), ...others.toSorted(order)], floor);
    if (placement.failed.length === 0 && placement.count < (best?.count ?? Infinity)) best = placement;
    if (best && best.count <= floor) break;
  }
  return best ?? placeInOrder(problem, problem.candidates.toSorted(costliestFirst(problem)), floor);
}

/** When registers run out, those left over should be the ones that free the most room for the fewest reloads. */
function costliestFirst({ isSpillable }: Problem): Order {
  return (a, b) => {
    const [aSpills, bSpills] = [isSpillable(a.group), isSpillable(b.group)];
    if (aSpills !== bSpills) return aSpills ? 1 : -1;
    return aSpills ? b.spillCost / b.size - a.spillCost / a.size || byStart(a, b) : widestFirst(a, b);
  };
}

/** The most cells that are live at once. */
function peakPressure(candidates: readonly Candidate[]): number {
  const segments: Segment[] = [];
  for (const { group } of candidates)
    for (const { range } of group.cells) for (const segment of range.segments) segments.push(segment);
  const changes = new Int32Array(segments.reduce((last, { end }) => Math.max(last, end), 0) + 1);
  for (const { start, end } of segments) {
    changes[start]++;
    changes[end]--;
  }
  let [live, peak] = [0, 0];
  for (const change of changes) peak = Math.max(peak, (live += change));
  return peak;
}

function placeInOrder(problem: Problem, candidates: readonly Candidate[], floor: number): Placement {
  const file = new RegisterFile(problem);
  const failed: Candidate[] = [];
  for (const candidate of candidates) {
    const preferred = file.preferredBase(candidate, floor);
    const base = preferred ?? file.lowestBase(candidate.group);
    if (base === undefined) failed.push(candidate);
    else file.occupy(candidate.group, base);
    placementProbe.report?.({ bases: file.bases, problem, candidate, base, isPreferred: preferred !== undefined });
  }
  return { bases: file.bases, count: file.count, failed };
}

/** What each physical register of a bank holds, over the whole function. */
class RegisterFile {
  readonly bases = new Map<Group, number>();
  count = 0;
  private readonly problem: Problem;
  private readonly occupied: (LiveRange | undefined)[] = [];

  constructor(problem: Problem) {
    this.problem = problem;
  }

  /** A place that an affinity asks for. One that saves only bytes must not raise the register count. */
  preferredBase(candidate: Candidate, floor: number): number | undefined {
    const { group, affinities } = candidate;
    for (const savesCopy of [true, false]) {
      for (const affinity of affinities) {
        const base = affinity.savesCopy === savesCopy ? this.baseFor(affinity) : undefined;
        if (base === undefined) continue;
        const room = savesCopy ? this.problem.limit : Math.min(this.problem.limit, Math.max(this.count, floor));
        const isAllowed = this.isVcc(base) ? this.suitsVcc(candidate) : base >= 0 && base + group.cells.length <= room;
        if (isAllowed && this.isFree(group, base)) return base;
      }
    }
    return undefined;
  }

  lowestBase(group: Group): number | undefined {
    for (let base = group.phase; base + group.cells.length <= this.problem.limit; base += group.alignment) {
      if (this.isFree(group, base)) return base;
    }
    return undefined;
  }

  occupy(group: Group, base: number): void {
    this.bases.set(group, base);
    group.cells.forEach(({ range }, offset) => this.contentsOf(base + offset).absorb(range));
    if (!this.isVcc(base)) this.count = Math.max(this.count, base + group.cells.length);
  }

  private baseFor({ offset, partner }: Affinity): number | undefined {
    if (!partner.isVirtual) return partner.index - offset;
    const cell = this.problem.groups.cellOf(partner);
    const base = this.bases.get(cell.group);
    return base === undefined ? undefined : base + cell.offset - offset;
  }

  private isVcc(base: number): boolean {
    return this.problem.bank === 'sgpr' && base === VCC_INDEX;
  }

  private suitsVcc({ group, touchesMemory }: Candidate): boolean {
    return group.cells.length === this.problem.maskWidth && !touchesMemory;
  }

  private isFree({ cells, alignment, phase }: Group, base: number): boolean {
    if (base % alignment !== phase) return false;
    const { bank, reserved } = this.problem;
    for (let offset = 0; offset < cells.length; offset++) {
      if (this.contentsOf(base + offset).interferesWith(cells[offset].range)) return false;
      if (reserved.has(physicalRegister(bank, base + offset))) return false;
    }
    return true;
  }

  private contentsOf(index: number): LiveRange {
    let contents = this.occupied[index];
    if (!contents) {
      contents = this.occupied[index] = new LiveRange();
      const fixed = this.problem.ranges[keyOf(physicalRegister(this.problem.bank, index))];
      if (fixed) contents.absorb(fixed);
    }
    return contents;
  }
}
