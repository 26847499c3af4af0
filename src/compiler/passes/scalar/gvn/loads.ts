// Searches backwards from a load for the stores and loads that settle its value.

import { covers, distanceBetween, isComputedFrom, type Location, locationOf } from '../../../analysis/address.ts';
import type { AliasAnalysis } from '../../../analysis/alias.ts';
import type { BlockDominators } from '../../../analysis/dominators.ts';
import { SsaUpdater } from '../../../ir/ssa-updater.ts';
import type { Block } from '../../../ir/block.ts';
import { Builder } from '../../../ir/builder.ts';
import { isSimpleAccess } from '../../../ir/effects.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Value } from '../../../ir/value.ts';
import { defined } from '../../../support/assert.ts';
import { weakenToMatch } from '../../equivalence.ts';
import { extractBytes, isPlainBytes } from '../reinterpret.ts';

/** The most instructions that one search looks at, which keeps the pass linear. */
const SEARCH_BUDGET = 300;

/** The value that `load` reads, if every path to it settles that. It adds the phis and casts that the value needs. */
export function findLoadedValue(
  load: Instruction<'load'>,
  aliases: AliasAnalysis,
  dominators: BlockDominators,
): Value | undefined {
  const search = new BackwardSearch(load, aliases);
  const local = search.scan(load.previous);
  if (local === 'unknown') return undefined;
  if (local !== 'untouched') return search.valueFrom(local);

  const sources: Instruction[] = [];
  const blocks = new Set<Block>(load.block.predecessors());
  for (const block of blocks) {
    if (!dominators.isReachable(block)) continue;
    const found = search.scan(block.instructions.last);
    if (found === 'unknown' || (found === 'untouched' && !block.hasUses)) return undefined;
    if (found === 'untouched') for (const predecessor of block.predecessors()) blocks.add(predecessor);
    else if (found !== load) sources.push(found);
  }
  if (sources.length === 0) return undefined;

  const updater = new SsaUpdater(load.type, load.name, load);
  for (const source of sources) updater.define(source.block, search.valueFrom(source));
  return updater.valueAtStart(load.block);
}

class BackwardSearch {
  private readonly load: Instruction<'load'>;
  private readonly location: Location;
  private readonly aliases: AliasAnalysis;
  private budget = SEARCH_BUDGET;

  constructor(load: Instruction<'load'>, aliases: AliasAnalysis) {
    this.load = load;
    this.location = defined(locationOf(load), "a load's location");
    this.aliases = aliases;
  }

  /** The nearest access from `start` up to the top of its block that settles the value. */
  scan(start: Instruction | undefined): Instruction | 'untouched' | 'unknown' {
    for (let inst = start; inst; inst = inst.previous) {
      if (this.budget-- === 0 || isComputedFrom(this.location, inst)) return 'unknown';
      if (this.settles(inst)) return inst;
      if (this.aliases.mayWrite(inst, this.location)) return 'unknown';
    }
    return 'untouched';
  }

  valueFrom(source: Instruction): Value {
    if (source.opcode === 'load') weakenToMatch(source, this.load);
    const whole = accessedValue(source);
    if (whole.type === this.load.type) return whole;
    const offset = distanceBetween(defined(this.aliases.locationOf(source), "a source's location"), this.location);
    return extractBytes(Builder.after(source, this.load), whole, Number(offset), this.load.type);
  }

  private settles(inst: Instruction): boolean {
    const accessed = isSimpleAccess(inst) ? this.aliases.locationOf(inst) : undefined;
    if (!accessed || !covers(accessed, this.location)) return false;
    const types = [accessedValue(inst).type, this.load.type];
    const { layout } = inst.function.module;
    const isNumeric = types.every((type) => type.kind !== 'pointer' && isPlainBytes(type, layout));
    return types[0] === types[1] || (isNumeric && !layout.isBigEndian);
  }
}

function accessedValue(access: Instruction): Value {
  return access.opcode === 'store' ? access.operand(0) : access;
}
