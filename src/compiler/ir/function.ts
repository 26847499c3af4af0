import { assert, defined } from '../support/assert.ts';
import { NO_ATTRIBUTES, type AttributeList, type AttributeSet } from './attributes.ts';
import { Block } from './block.ts';
import type { Constant } from './constants.ts';
import { GlobalBase } from './globals.ts';
import type { Instruction } from './instruction.ts';
import { IntrusiveList } from './intrusive-list.ts';
import { UNKNOWN_ORIGIN, type Identified, type Origin } from './origin.ts';
import { SymbolTable } from './symbol-table.ts';
import type { FunctionType, Type } from './types.ts';
import { ValueBase, type Value } from './value.ts';

export class Argument extends ValueBase {
  readonly kind = 'argument';
  readonly parent: Func;
  readonly index: number;
  id = 0;
  slot = 0;
  origin: Origin = UNKNOWN_ORIGIN;
  name = '';

  constructor(parent: Func, index: number, type: Type) {
    super(type, true);
    this.parent = parent;
    this.index = index;
  }

  get attributes(): AttributeSet {
    return this.parent.attributes.parameters[this.index] ?? [];
  }

  setName(name: string): void {
    this.parent.rename(this, name);
  }
}

/** What is named with `%` inside a function. */
export type Local = Argument | Block | Instruction;

/** A definition, or a declaration if it has no blocks. Add it to a module before giving it blocks. */
export class Func extends GlobalBase {
  readonly kind = 'function';
  functionType: FunctionType;
  arguments: readonly Argument[] = [];
  readonly blocks = new IntrusiveList<Block>();
  /** As written; undefined for the C convention. */
  callingConvention: string | undefined = undefined;
  attributes: AttributeList = NO_ATTRIBUTES;
  gc: string | undefined = undefined;
  prefix: Constant | undefined = undefined;
  prologue: Constant | undefined = undefined;
  personality: Constant | undefined = undefined;
  /** For an intrinsic that the source calls without declaring it, the name in those calls. It prints the same way. */
  undeclaredAs: string | undefined = undefined;
  readonly locals = new SymbolTable<Local>('');

  /** By slot, the id of each local that it has or had. Slots are dense, and index the tables of local-tables.ts. */
  private readonly idsBySlot = [-1];

  readonly memos: unknown[] = [];

  /** Advances on every edit. */
  version = 0;
  /** Advances when a block or an edge comes, goes or moves. */
  cfgVersion = 0;
  /** Told of each block that was added or removed, or whose successors may have changed, in the middle of the edit. */
  cfgListener: ((block: Block) => void) | undefined = undefined;

  constructor(name: string, type: Type, functionType: FunctionType) {
    super(name, type);
    this.functionType = functionType;
    this.setSignature(functionType);
  }

  get isDeclaration(): boolean {
    return this.blocks.size === 0;
  }

  get entry(): Block {
    return defined(this.blocks.first, 'the entry block');
  }

  get slotCount(): number {
    return this.idsBySlot.length;
  }

  /** -1 for a local that was never in this function. */
  slotOf({ id, slot }: Local): number {
    return slot < this.idsBySlot.length && this.idsBySlot[slot] === id ? slot : -1;
  }

  /** Replaces the arguments with fresh ones. */
  setSignature(functionType: FunctionType): void {
    for (const argument of this.arguments) this.locals.remove(argument);
    this.functionType = functionType;
    this.arguments = functionType.parameters.map((type, index) => new Argument(this, index, type));
    if (this.parent) for (const argument of this.arguments) this.adopt(argument);
    this.touch();
  }

  setAttributes(attributes: AttributeList): void {
    this.attributes = attributes;
    this.touch();
  }

  /** A copy, so it is safe to edit while walking it. An instruction erased meanwhile has no `parent`. */
  instructions(): Instruction[] {
    const all: Instruction[] = [];
    for (let block = this.blocks.first; block; block = block.next) {
      for (let inst = block.instructions.first; inst; inst = inst.next) all.push(inst);
    }
    return all;
  }

  /** In order, without copying. `visit` must not move or erase instructions. */
  forEachInstruction(visit: (inst: Instruction) => void): void {
    for (let block = this.blocks.first; block; block = block.next) {
      for (let inst = block.instructions.first; inst; inst = inst.next) visit(inst);
    }
  }

  /** A copy, so it is safe to edit while walking it. */
  blockList(): Block[] {
    const all: Block[] = [];
    for (let block = this.blocks.first; block; block = block.next) all.push(block);
    return all;
  }

  /** A new empty block in front of `before`, or at the end. `from` is what it is made for. */
  createBlock(name: string, before?: Block, from?: Identified): Block {
    const block = new Block(name);
    block.origin = this.module.identities.derive(from);
    this.insertBlock(block, before);
    return block;
  }

  /** Places a new block, or moves one within this function. */
  insertBlock(block: Block, before?: Block): void {
    if (block === before) return;
    if (block.parent) {
      assert(block.parent === this, 'a block moves only within its function');
      this.blocks.unlink(block);
    } else {
      block.parent = this;
      this.adopt(block);
      for (const inst of block.instructions) this.adopt(inst);
    }
    this.blocks.link(block, before);
    this.touchCfg(block);
  }

  /** Takes a block out as it is. Passes use `eraseBlocks`, which also mends phis. */
  removeBlock(block: Block): void {
    for (const inst of block.instructions) this.release(inst);
    this.release(block);
    this.blocks.unlink(block);
    block.parent = undefined;
    this.touchCfg(block);
  }

  rename(local: Local, name: string): void {
    if (local.name === name) return;
    this.locals.remove(local);
    local.name = name;
    this.locals.add(local);
    this.touch();
  }

  /** Gives a newcomer its id, number, origin and a free name. */
  adopt(local: Local): void {
    if (local.id === 0) {
      const { identities } = this.module;
      local.id = identities.nextId();
      if (local.origin === UNKNOWN_ORIGIN && identities.step > 0) local.origin = identities.derive();
    }
    if (this.slotOf(local) < 0) local.slot = this.idsBySlot.push(local.id) - 1;
    this.locals.add(local);
  }

  release(local: Local): void {
    this.locals.remove(local);
  }

  touch(): void {
    this.version++;
  }

  touchCfg(block: Block): void {
    this.version++;
    this.cfgVersion++;
    this.cfgListener?.(block);
  }
}

export function isLocal(value: Value): value is Local {
  return value.kind === 'instruction' || value.kind === 'block' || value.kind === 'argument';
}
