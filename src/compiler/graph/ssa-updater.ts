/**
 * Rebuilds SSA form for one variable that has been given several definitions, for any IR with blocks and phis.
 *
 * A query looks only at the blocks between the use and the definitions that reach it, so it needs no dominator tree
 * of the function and works in the middle of CFG surgery. Phis are placed on the iterated dominance frontier within
 * that region, and phis that already say the right thing are reused. Upstream counterpart: `SSAUpdater`, whose order
 * of creating phis we keep, since it decides their names.
 */
import { defined } from '../support/assert.ts';
import { cfgFromPredecessors, ENTRY } from './cfg.ts';
import { DominatorTree } from './dominators.ts';
import { iteratedFrontier } from './frontiers.ts';

/** What the updater needs to know about an IR. A phi is the `Value` that it defines. */
export interface SsaHost<Block, Value> {
  /** One for each edge, in the order that a new phi should list them. */
  predecessors(block: Block): readonly Block[];
  successors(block: Block): readonly Block[];
  /** The value at the end of a block that no definition reaches. */
  undefinedValue(block: Block): Value;
  createPhi(block: Block): Value;
  addIncoming(phi: Value, value: Value, predecessor: Block): void;
  /** The block's phis that could hold the variable. Return none to have no phi reused. */
  existingPhis(block: Block): readonly Value[];
  /** The entries of `value` if it is a phi in `block`. */
  incomingOf(value: Value, block: Block): readonly { readonly value: Value; readonly block: Block }[] | undefined;
}

export class GenericSsaUpdater<Block, Value> {
  private readonly host: SsaHost<Block, Value>;
  /** The value at the end of each block: the definitions, and the answers found so far. */
  private readonly available = new Map<Block, Value>();

  constructor(host: SsaHost<Block, Value>) {
    this.host = host;
  }

  /** Says that the variable holds `value` at the end of `block`. Give every definition before the first query. */
  define(block: Block, value: Value): void {
    this.available.set(block, value);
  }

  hasValueFor(block: Block): boolean {
    return this.available.has(block);
  }

  valueAtEnd(block: Block): Value {
    if (!this.available.has(block)) new Region(this.host, this.available, block).resolve();
    return defined(this.available.get(block), 'the value of a resolved block');
  }

  /** The value that a use sees when it comes before the block's own definition, if there is one. */
  valueAtStart(block: Block): Value {
    if (!this.available.has(block)) return this.valueAtEnd(block);
    const predecessors = this.host.predecessors(block);
    if (predecessors.length === 0) return this.host.undefinedValue(block);
    const values = predecessors.map((predecessor) => this.valueAtEnd(predecessor));
    if (values.every((value) => value === values[0])) return values[0];

    for (const phi of this.host.existingPhis(block)) {
      const entries = this.host.incomingOf(phi, block) ?? [];
      if (
        entries.length === values.length &&
        entries.every(({ value, block: from }) => this.available.get(from) === value)
      ) {
        return phi;
      }
    }
    const phi = this.host.createPhi(block);
    predecessors.forEach((predecessor, index) => this.host.addIncoming(phi, values[index], predecessor));
    return phi;
  }
}

/** The blocks from which one block is reached without passing a known value, and the blocks with those values. */
class Region<Block, Value> {
  private readonly host: SsaHost<Block, Value>;
  private readonly available: Map<Block, Value>;
  private readonly start: Block;
  private readonly predecessors = new Map<Block, readonly Block[]>();
  /** For each block, the block whose definition or phi gives the value at its end. */
  private readonly sources = new Map<Block, Block>();

  constructor(host: SsaHost<Block, Value>, available: Map<Block, Value>, start: Block) {
    this.host = host;
    this.available = available;
    this.start = start;
  }

  resolve(): void {
    const blocks = this.orderForwards(this.searchBackwards());
    if (blocks.length === 0) {
      this.available.set(this.start, this.host.undefinedValue(this.start));
      return;
    }
    if (!this.findSourcesInOnePass(blocks)) this.findSources(blocks);

    const newPhis = new Set<Block>();
    for (const block of blocks) {
      if (this.sources.get(block) !== block || this.available.has(block) || this.avoidPhi(block)) continue;
      this.available.set(block, this.host.createPhi(block));
      newPhis.add(block);
    }
    for (const block of blocks.toReversed()) {
      const value = defined(this.valueAtEnd(block), 'a reaching definition');
      this.available.set(block, value);
      if (!newPhis.has(block)) continue;
      for (const from of this.predecessorsOf(block)) {
        this.host.addIncoming(value, defined(this.valueAtEnd(from), 'an incoming value'), from);
      }
    }
  }

  private predecessorsOf(block: Block): readonly Block[] {
    return this.predecessors.get(block) ?? [];
  }

  private sourceOf(block: Block): Block {
    return this.sources.get(block) ?? block;
  }

  private valueAtEnd(block: Block): Value | undefined {
    return this.available.get(this.sourceOf(block));
  }

  /** Fills `predecessors`, and returns the blocks with known values at which the search stopped. */
  private searchBackwards(): Block[] {
    const known: Block[] = [];
    const seen = new Set([this.start]);
    const stack = [this.start];
    for (let block = stack.pop(); block !== undefined; block = stack.pop()) {
      const predecessors = this.host.predecessors(block);
      this.predecessors.set(block, predecessors);
      for (const predecessor of predecessors) {
        if (seen.has(predecessor)) continue;
        seen.add(predecessor);
        (this.available.has(predecessor) ? known : stack).push(predecessor);
      }
    }
    return known;
  }

  /** The blocks without a value that a known value reaches, those nearest to the use first. */
  private orderForwards(known: readonly Block[]): Block[] {
    const order: Block[] = [];
    const queued = new Set(known);
    const expanded = new Set<Block>();
    const stack = known.toReversed();
    while (stack.length > 0) {
      const block = stack[stack.length - 1];
      if (expanded.has(block)) {
        stack.pop();
        if (this.predecessors.has(block)) order.push(block);
        continue;
      }
      expanded.add(block);
      for (const successor of this.host.successors(block)) {
        if (!this.predecessors.has(successor) || queued.has(successor)) continue;
        queued.add(successor);
        stack.push(successor);
      }
    }
    return order;
  }

  /**
   * Most regions have no cycle. If each block comes after its predecessors, it needs a phi just when their sources
   * differ. Returns false if one does not.
   */
  private findSourcesInOnePass(blocks: readonly Block[]): boolean {
    for (let index = blocks.length - 1; index >= 0; index--) {
      const predecessors = this.predecessorsOf(blocks[index]);
      if (!predecessors.every((from) => this.sources.has(from) || this.available.has(from))) return false;
      const first = this.sourceOf(predecessors[0]);
      const isJoin = predecessors.some((from) => this.sourceOf(from) !== first);
      for (const from of predecessors) this.sources.set(from, this.sourceOf(from));
      this.sources.set(blocks[index], isJoin ? blocks[index] : first);
    }
    return true;
  }

  /** Numbers the region below an entry that leads to every definition, and applies the classic phi placement. */
  private findSources(blocks: readonly Block[]): void {
    const numbered = [this.start, ...blocks];
    const numbers = new Map(blocks.map((block, index) => [block, index + 1]));
    const predecessors: number[][] = numbered.map(() => []);
    const definitions: number[] = [];
    for (const [index, block] of blocks.entries()) {
      for (const from of this.predecessorsOf(block)) {
        let number = numbers.get(from);
        if (number === undefined) {
          if (!this.available.has(from)) this.available.set(from, this.host.undefinedValue(from));
          number = numbered.push(from) - 1;
          numbers.set(from, number);
          predecessors.push([ENTRY]);
          definitions.push(number);
        }
        predecessors[index + 1].push(number);
      }
    }

    const cfg = cfgFromPredecessors(predecessors);
    const tree = new DominatorTree(cfg);
    const defining = new Set(definitions.concat(iteratedFrontier(cfg, tree, definitions)));
    for (const node of tree.preorder().slice(1)) {
      this.sources.set(numbered[node], defining.has(node) ? numbered[node] : this.sourceOf(numbered[tree.idom(node)]));
    }
  }

  /** Gives a join its value without a new phi, if all edges bring the same value or an existing phi fits. */
  private avoidPhi(block: Block): boolean {
    const values = this.predecessorsOf(block).map((from) => this.valueAtEnd(from));
    if (values[0] !== undefined && values.every((value) => value === values[0])) {
      this.available.set(block, values[0]);
      return true;
    }
    for (const phi of this.host.existingPhis(block)) {
      const web = this.matchPhiWeb(block, phi);
      if (!web) continue;
      for (const [join, value] of web) this.available.set(join, value);
      return true;
    }
    return false;
  }

  /** If `phi` and the phis that feed it are just those we would create, returns them by block. */
  private matchPhiWeb(block: Block, phi: Value): Map<Block, Value> | undefined {
    // A block may have many phis, and most fail at once.
    const mayFit = ({ value, block: from }: { value: Value; block: Block }): boolean =>
      (this.valueAtEnd(from) ?? value) === value;
    if (!this.host.incomingOf(phi, block)?.every(mayFit)) return undefined;
    const web = new Map<Block, Value>().set(block, phi);
    for (const [join, candidate] of web) {
      const entries = this.host.incomingOf(candidate, join) ?? [];
      if (entries.length !== this.predecessorsOf(join).length) return undefined;
      for (const { value, block: from } of entries) {
        const source = this.sourceOf(from);
        const expected = this.available.get(source) ?? web.get(source);
        if (expected === undefined && this.sources.has(source)) web.set(source, value);
        else if (expected !== value) return undefined;
      }
    }
    return web;
  }
}
