/** Finds physical registers for the groups of one bank, without changing the code. */
import { Probe } from '../../../support/probe.ts';
import type { Bank } from '../isa/opcode.ts';
import { registerIndex, isVirtual, keyOf, physicalRegister, VCC_INDEX, type Register } from '../isa/registers.ts';
import type { LiveRanges } from './build-ranges.ts';
import type { Affinity, Candidate } from './candidates.ts';
import type { Cell, Group, Groups } from './groups.ts';
import { LiveRange, NEVER, UNKNOWN_VALUE } from './live-range.ts';

export interface Problem {
  readonly bank: Bank;
  readonly candidates: readonly Candidate[];
  readonly groups: Groups;
  /** Also says where physical registers are already taken. */
  readonly live: LiveRanges;
  /** Only registers below this may be used, and VCC. */
  readonly limit: number;
  readonly reserved: ReadonlySet<Register>;
  readonly maskWidth: number;
  readonly isSpillable: (group: Group) => boolean;
}

export const UNPLACED = -1;

export interface Placement {
  readonly problem: Problem;
  /** By a group's key, the register of its first cell, or `UNPLACED`. */
  readonly bases: Int16Array;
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
  affinities.some(({ partner, savesCopy }) => savesCopy && !isVirtual(partner));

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
  const floor = pressureOf(problem.candidates, problem.live).reduce((peak, count) => Math.max(peak, count));
  const homed = problem.candidates.filter(hasFixedHome);
  const others = problem.candidates.filter((candidate) => !hasFixedHome(candidate));
  let best: Placement | undefined;
  for (const order of floor <= problem.limit ? ORDERS[problem.bank] : []) {
    const placement = placeInOrder(problem, homed.toSorted(order).concat(others.toSorted(order)), floor);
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

/** By block, how many more cells could be live all through it, beside those that found a place. */
export function roomLeft({ problem: { candidates, live, limit }, bases }: Placement): Int32Array {
  const placed = candidates.filter(({ group }) => bases[group.key] !== UNPLACED);
  return pressureOf(placed, live).map((count) => limit - count);
}

/** By block, the most cells that are live at once. */
function pressureOf(candidates: readonly Candidate[], { blockStarts }: LiveRanges): Int32Array {
  const peaks = new Int32Array(blockStarts.length - 1);
  if (candidates.length === 0) return peaks;
  const changes = new Int32Array(blockStarts[peaks.length] + 1);
  const count = ({ range: { segments } }: Cell): void => {
    for (let at = 0; at < segments.length; at++) {
      changes[segments[at].start]++;
      changes[segments[at].end]--;
    }
  };
  for (const { group } of candidates) group.cells.forEach(count);
  let live = 0;
  for (let block = 0; block < peaks.length; block++) {
    for (let at = blockStarts[block]; at < blockStarts[block + 1]; at++)
      peaks[block] = Math.max(peaks[block], (live += changes[at]));
  }
  return peaks;
}

function placeInOrder(problem: Problem, candidates: readonly Candidate[], floor: number): Placement {
  const file = new RegisterFile(problem);
  const failed: Candidate[] = [];
  for (const candidate of candidates) {
    const preferred = file.preferredBase(candidate, true, problem.limit) ?? file.preferredBase(candidate, false, floor);
    const base = preferred ?? file.lowestBase(candidate.group);
    if (base === undefined) failed.push(candidate);
    else file.occupy(candidate.group, base);
    placementProbe.report?.({ bases: file.bases, problem, candidate, base, isPreferred: preferred !== undefined });
  }
  return { problem, bases: file.bases, count: file.count, failed };
}

/** What each physical register of a bank holds, over the whole function. */
class RegisterFile {
  readonly bases: Int16Array;
  count = 0;
  private readonly problem: Problem;
  private readonly occupied: (LiveRange | undefined)[] = [];

  constructor(problem: Problem) {
    this.problem = problem;
    this.bases = new Int16Array(problem.live.ranges.length).fill(UNPLACED);
  }

  /** A place that one kind of affinity asks for. It may raise the register count only up to `most`. */
  preferredBase(candidate: Candidate, savesCopy: boolean, most: number): number | undefined {
    const { group, affinities } = candidate;
    const room = Math.min(this.problem.limit, Math.max(this.count, most));
    for (let at = 0; at < affinities.length; at++) {
      const base = affinities[at].savesCopy === savesCopy ? this.baseFor(affinities[at]) : undefined;
      if (base === undefined) continue;
      const isAllowed = this.isVcc(base) ? this.suitsVcc(candidate) : base >= 0 && base + group.cells.length <= room;
      if (isAllowed && this.isFree(group, base)) return base;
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
    this.bases[group.key] = base;
    group.cells.forEach(({ range }, offset) => this.contentsOf(base + offset).absorb(range));
    if (!this.isVcc(base)) this.count = Math.max(this.count, base + group.cells.length);
  }

  private baseFor({ offset, partner }: Affinity): number | undefined {
    if (!isVirtual(partner)) return registerIndex(partner) - offset;
    const cell = this.problem.groups.cellOf(partner);
    const base = this.bases[cell.group.key];
    return base === UNPLACED ? undefined : base + cell.offset - offset;
  }

  private isVcc(base: number): boolean {
    return this.problem.bank === 'sgpr' && base === VCC_INDEX;
  }

  private suitsVcc({ group, touchesMemory }: Candidate): boolean {
    return group.cells.length === this.problem.maskWidth && !touchesMemory;
  }

  private isFree({ cells, alignment, phase }: Group, base: number): boolean {
    if (base % alignment !== phase) return false;
    for (let offset = 0; offset < cells.length; offset++) {
      if (this.contentsOf(base + offset).interferesWith(cells[offset].range)) return false;
    }
    return true;
  }

  private contentsOf(index: number): LiveRange {
    let contents = this.occupied[index];
    if (!contents) {
      contents = this.occupied[index] = new LiveRange();
      const register = physicalRegister(this.problem.bank, index);
      const fixed = this.problem.live.ranges[keyOf(register)];
      if (this.problem.reserved.has(register)) contents.append(0, NEVER, UNKNOWN_VALUE, undefined);
      else if (fixed) contents.absorb(fixed);
    }
    return contents;
  }
}
