// Sums a wave's cycles by unit, block, loop and line of the source.

import { cfgFromSuccessors } from '../../compiler/graph/cfg.ts';
import { findLoops } from '../../compiler/graph/cycles.ts';
import { DominatorTree } from '../../compiler/graph/dominators.ts';
import type { Subtarget } from '../../compiler/targets/amdgpu/isa/subtarget.ts';
import { VECTOR_PIPES } from '../../compiler/targets/amdgpu/isa/timing.ts';
import type { Cost, CostedPart, CostedWait, Line, Spent } from '../../protocol/index.ts';
import { findBlocks, readRows } from '../machine/assembly/outline.ts';
import { busyCycles, describeBound, UNITS } from './bound.ts';
import { LoneWave } from './lone-wave.ts';
import { operationOf, type Operation } from './operations.ts';

/** One instruction that a wave executed. */
export interface Execution {
  readonly row: number;
  readonly activeShare?: number;
}

/** What one line of assembly has cost. */
interface Tally {
  readonly line: Line;
  readonly operation: Operation;
  times: number;
  cycles: number;
  stalls: number;
  /** Summed over `timesWithLanes`. */
  activeShares: number;
  timesWithLanes: number;
  longestWait?: { readonly stall: number; readonly awaited: number };
}

/** `lines` are one function's. Without a `path`, the wave runs them from top to bottom. */
export function estimate(
  lines: readonly Line[],
  subtarget: Subtarget,
  waves: number | undefined,
  path?: readonly Execution[],
): Omit<Cost, 'caveats'> {
  const rows = readRows(lines.map(({ text }) => text));
  const tallies = rows.map(({ statement }, row): Tally | undefined => {
    const zeros = { times: 0, cycles: 0, stalls: 0, activeShares: 0, timesWithLanes: 0 };
    return statement && { line: lines[row], operation: operationOf(statement, subtarget), ...zeros };
  });
  follow(path ?? rows.map((_, row) => ({ row })), tallies, subtarget);

  const all = tallies.filter((tally) => tally !== undefined).filter(({ times }) => times > 0);
  const busy = new Map<string, number>();
  for (const { operation, times } of all) {
    const unit = UNITS[operation.pipe];
    if (unit) busy.set(unit, (busy.get(unit) ?? 0) + times * busyCycles(operation, subtarget));
  }
  const blocks = findBlocks(rows);
  const within = (index: number): Tally[] =>
    tallies.slice(blocks[index].start, blocks[index].end).filter((tally) => tally !== undefined);
  const cfg = cfgFromSuccessors(blocks.map(({ successors }) => successors.map(({ target }) => target)));
  const loops = findLoops(cfg, new DominatorTree(cfg));
  const total = spentOn(all);
  return {
    ...total,
    bound: describeBound(busy, total.cycles, waves),
    units: grouped(all, ({ operation }) => (operation.waits ? 'Waits' : UNITS[operation.pipe])),
    blocks: blocks.map(({ name }, index) => partOf(name, within(index))),
    loops: loops.all.map(({ header, nodes }) =>
      partOf(blocks[header].name, [...new Set([header, ...nodes])].flatMap(within)),
    ),
    sourceLines: grouped(all, ({ line }) => line.sourceLine && `${line.sourceLine} ${line.sourceFile ?? ''}`),
    waits: all
      .filter(({ operation }) => operation.waits)
      .map(({ line, stalls, longestWait }): CostedWait => ({
        line,
        stalls,
        awaited: longestWait && lines[longestWait.awaited],
      }))
      .sort((a, b) => b.stalls - a.stalls),
  };
}

function follow(path: readonly Execution[], tallies: readonly (Tally | undefined)[], subtarget: Subtarget): void {
  const wave = new LoneWave(subtarget);
  for (const { row, activeShare } of path) {
    const tally = tallies.at(row);
    if (!tally) continue;
    const { issue, stall, awaited } = wave.run(tally.operation, row);
    tally.times++;
    tally.cycles += issue + stall;
    tally.stalls += stall;
    if (awaited !== undefined && stall > (tally.longestWait?.stall ?? -1)) tally.longestWait = { stall, awaited };
    if (activeShare === undefined || !VECTOR_PIPES.includes(tally.operation.pipe)) continue;
    tally.activeShares += activeShare;
    tally.timesWithLanes++;
  }
}

function spentOn(tallies: readonly Tally[]): Spent {
  const sum = (count: (tally: Tally) => number): number => tallies.reduce((total, tally) => total + count(tally), 0);
  const withLanes = sum(({ timesWithLanes }) => timesWithLanes);
  return {
    instructions: sum(({ operation, times }) => (operation.pipe === 'none' ? 0 : times)),
    cycles: sum(({ cycles }) => cycles),
    stalls: sum(({ stalls }) => stalls),
    activeShare: withLanes > 0 ? sum(({ activeShares }) => activeShares) / withLanes : undefined,
  };
}

function partOf(title: string, tallies: readonly Tally[]): CostedPart {
  return { title, line: tallies.at(0)?.line, ...spentOn(tallies) };
}

/** The dearest first. */
function grouped(tallies: readonly Tally[], titleOf: (tally: Tally) => string | 0 | undefined): CostedPart[] {
  const groups = new Map<string, Tally[]>();
  for (const tally of tallies) {
    const title = titleOf(tally);
    if (title && !groups.get(title)?.push(tally)) groups.set(title, [tally]);
  }
  return [...groups].map(([title, members]) => partOf(title, members)).sort((a, b) => b.cycles - a.cycles);
}
