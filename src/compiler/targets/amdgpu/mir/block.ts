/** A block of machine IR. function.ts gives its shape. */
import type { Origin } from '../../../ir/origin.ts';
import { sameItems } from '../../../support/lists.ts';
import type { MachineInstr, Versioned } from './instruction.ts';

const NOTHING: readonly never[] = [];

export class MachineBlock {
  readonly id: number;
  readonly origin: Origin;
  /** The name of the IR block that it was made from; may be empty. */
  readonly name: string;
  /** Its position in the function. */
  index = 0;
  /** Read them freely; change them with the methods, which advance the function's version. */
  instructions: readonly MachineInstr[] = [];
  private readonly owner: Versioned;

  constructor(owner: Versioned, id: number, origin: Origin, name: string) {
    this.owner = owner;
    this.id = id;
    this.origin = origin;
    this.name = name;
  }

  /** The instructions, to be changed in place. The version advances now, so ask again after reading the CFG. */
  edit(): MachineInstr[] {
    this.owner.version++;
    return this.instructions as MachineInstr[];
  }

  setInstructions(instructions: readonly MachineInstr[]): void {
    if (sameItems(instructions, this.instructions)) return;
    this.owner.version++;
    this.instructions = instructions;
  }

  /** Asks about each instruction once, in order. Gives how many went. */
  removeWhere(shouldGo: (instr: MachineInstr) => boolean): number {
    const { instructions } = this;
    let kept: MachineInstr[] | undefined;
    for (let at = 0; at < instructions.length; at++) {
      if (shouldGo(instructions[at])) kept ??= instructions.slice(0, at);
      else kept?.push(instructions[at]);
    }
    if (!kept) return 0;
    this.owner.version++;
    this.instructions = kept;
    return instructions.length - kept.length;
  }

  /** A copy that later edits leave alone, or `earlier` if that is still one. Its branches name the live blocks. */
  frozen(earlier: MachineBlock | undefined): MachineBlock {
    const { instructions } = this;
    if (earlier?.id === this.id && earlier.instructions.length === instructions.length) {
      let at = 0;
      while (at < instructions.length && instructions[at].frozen() === earlier.instructions[at]) at++;
      if (at === instructions.length) return earlier;
    }
    const copy = new MachineBlock(this.owner, this.id, this.origin, this.name);
    const copies = instructions.slice();
    for (let at = 0; at < copies.length; at++) copies[at] = copies[at].frozen();
    copy.index = this.index;
    copy.instructions = copies;
    return copy;
  }

  /** Only after branch folding can a block run on into the next. */
  get fallsThrough(): boolean {
    const { instructions } = this;
    const flow = instructions.length > 0 ? instructions[instructions.length - 1].opcode.flow : undefined;
    return flow === undefined || flow === 'branch';
  }

  /** The position after the phis, and in the entry block after `inputs`. */
  get phiEnd(): number {
    const { instructions } = this;
    let position = instructions.length > 0 && instructions[0].name === 'inputs' ? 1 : 0;
    while (position < instructions.length && instructions[position].name === 'phi') position++;
    return position;
  }

  /** The first position at which every lane of the block is awake. */
  get bodyStart(): number {
    return Math.max(this.phiEnd, this.lastThatWritesExec('restore') + 1);
  }

  /** The position of the tail, or else of the branches. */
  get bodyEnd(): number {
    const tail = this.lastThatWritesExec('narrow');
    return tail >= 0 ? tail : this.branchStart;
  }

  get branchStart(): number {
    let position = this.instructions.length;
    while (position > 0 && this.instructions[position - 1].opcode.flow !== undefined) position--;
    return position;
  }

  phis(): readonly MachineInstr[] {
    const { instructions, phiEnd } = this;
    return phiEnd === 0 ? NOTHING : instructions.slice(instructions[0].name === 'inputs' ? 1 : 0, phiEnd);
  }

  /** Where its branches go, once each. */
  targets(): readonly MachineBlock[] {
    let targets: readonly MachineBlock[] = NOTHING;
    for (let position = this.branchStart; position < this.instructions.length; position++) {
      const { target } = this.instructions[position];
      if (target) targets = including(targets, target);
    }
    return targets;
  }

  /** Its targets, and then `next` if it can run on into that. */
  successors(next: MachineBlock | undefined): readonly MachineBlock[] {
    return next && this.fallsThrough ? including(this.targets(), next) : this.targets();
  }

  private lastThatWritesExec(how: 'restore' | 'narrow'): number {
    let position = this.instructions.length - 1;
    while (position >= 0 && this.instructions[position].opcode.writesExec !== how) position--;
    return position;
  }
}

/** By id, so that a frozen block stands for its original. */
function including(blocks: readonly MachineBlock[], block: MachineBlock): readonly MachineBlock[] {
  if (blocks.length === 0) return [block];
  if (blocks.length === 1) return blocks[0].id === block.id ? blocks : [blocks[0], block];
  return blocks.some(({ id }) => id === block.id) ? blocks : [...blocks, block];
}
