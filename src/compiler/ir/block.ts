import { defined } from '../support/assert.ts';
import type { BlockAddress } from './constants.ts';
import type { Func } from './function.ts';
import type { Instruction } from './instruction.ts';
import { IntrusiveList } from './intrusive-list.ts';
import { OPCODES } from './opcodes.ts';
import { UNKNOWN_ORIGIN, type Origin } from './origin.ts';
import { LABEL } from './types.ts';
import { ValueBase } from './value.ts';

/** A basic block. Its uses are the terminator operands that branch to it. */
export class Block extends ValueBase {
  readonly kind = 'block';
  id = 0;
  slot = 0;
  origin: Origin = UNKNOWN_ORIGIN;
  name: string;
  parent: Func | undefined = undefined;
  previous: Block | undefined = undefined;
  next: Block | undefined = undefined;
  readonly instructions = new IntrusiveList<Instruction>();
  /** Set when a `blockaddress` names it. Such a block must not be merged away. */
  address: BlockAddress | undefined = undefined;
  private isNumbered = false;

  constructor(name = '') {
    super(LABEL, true);
    this.name = name;
  }

  get function(): Func {
    return defined(this.parent, "a block's function");
  }

  /** For code that knows the block is complete. */
  get terminator(): Instruction {
    return defined(this.findTerminator(), "a block's terminator");
  }

  findTerminator(): Instruction | undefined {
    const { last } = this.instructions;
    return last?.isTerminator ? last : undefined;
  }

  /** One entry an edge. */
  successors(): Block[] {
    return this.findTerminator()?.successors() ?? [];
  }

  /** One entry an edge, newest first. */
  predecessors(): Block[] {
    // A literal for the usual one or two, because V8 reserves 17 elements on an array's first `push`.
    const newest = this.firstUse?.user;
    const second = this.firstUse?.nextUse;
    if (newest?.parent && newest.isTerminator) {
      if (!second) return [newest.parent];
      if (!second.nextUse && second.user.parent && second.user.isTerminator) return [newest.parent, second.user.parent];
    }
    const predecessors: Block[] = [];
    for (let use = this.firstUse; use; use = use.nextUse) {
      if (use.user.parent && use.user.isTerminator) predecessors.push(use.user.parent);
    }
    return predecessors;
  }

  /** The source of its only incoming edge. */
  singlePredecessor(): Block | undefined {
    return this.hasOneUse ? this.firstUse?.user.parent : undefined;
  }

  /** The target of its only outgoing edge. */
  singleSuccessor(): Block | undefined {
    const successors = this.successors();
    return successors.length === 1 ? successors[0] : undefined;
  }

  phis(): Instruction<'phi'>[] {
    const phis: Instruction<'phi'>[] = [];
    for (let inst = this.instructions.first; inst?.is('phi'); inst = inst.next) phis.push(inst);
    return phis;
  }

  firstNonPhi(): Instruction | undefined {
    let inst = this.instructions.first;
    while (inst?.opcode === 'phi') inst = inst.next;
    return inst;
  }

  /** Where ordinary code may first go: after the phis and any exception pad. */
  firstInsertionPoint(): Instruction | undefined {
    const first = this.firstNonPhi();
    return first && OPCODES[first.opcode] === 'pad' ? first.next : first;
  }

  /** Edges into an exception pad cannot be split or redirected. */
  get isExceptionPad(): boolean {
    const first = this.firstNonPhi();
    return first !== undefined && (OPCODES[first.opcode] === 'pad' || first.opcode === 'catchswitch');
  }

  setName(name: string): void {
    if (this.parent) this.parent.rename(this, name);
    else this.name = name;
  }

  /** Puts `inst` in front of `before`, or at the end, taking it from wherever it was. */
  insert(inst: Instruction, before?: Instruction): void {
    if (inst === before) return;
    const staysInFunction = this.parent !== undefined && inst.parent?.parent === this.parent;
    if (staysInFunction) inst.block.unlink(inst);
    else inst.parent?.remove(inst);

    this.instructions.link(inst, before);
    inst.parent = this;
    this.isNumbered = false;
    if (!staysInFunction) this.parent?.adopt(inst);
    this.touchFor(inst);
  }

  /** Takes `inst` out but keeps its operands and uses, so it can be placed again. */
  remove(inst: Instruction): void {
    this.parent?.release(inst);
    this.unlink(inst);
  }

  numberInstructions(): void {
    if (this.isNumbered) return;
    let position = 0;
    for (let inst = this.instructions.first; inst; inst = inst.next) inst.position = position++;
    this.isNumbered = true;
  }

  private unlink(inst: Instruction): void {
    this.instructions.unlink(inst);
    inst.parent = undefined;
    this.touchFor(inst);
  }

  private touchFor(inst: Instruction): void {
    if (inst.isTerminator) this.parent?.touchCfg(this);
    else this.parent?.touch();
  }
}
