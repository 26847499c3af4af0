import { assert, defined } from '../support/assert.ts';
import { mapShort } from '../support/lists.ts';
import type { Block } from './block.ts';
import { undefConstant } from './constants.ts';
import type { Func } from './function.ts';
import type { Attachment, DebugRecord, MetadataNode } from './metadata.ts';
import { OPCODES, type Opcode, type OpcodeClass, type Payload } from './opcodes.ts';
import { UNKNOWN_ORIGIN, type Origin } from './origin.ts';
import type { Type } from './types.ts';
import { Use, ValueBase, type Value } from './value.ts';

const NOTHING: readonly never[] = [];

const valueOfUse = ({ value }: Use): Value => value;

/**
 * Every instruction is this one class. `is('load')` narrows it and types its `data`; opcodes.ts gives operand orders.
 * Edit a placed instruction only through its methods: they advance the function's version, which is how analyses and
 * snapshots learn of a change.
 */
export class Instruction<O extends Opcode = Opcode> extends ValueBase {
  readonly kind = 'instruction';
  readonly opcode: O;
  /** The opcode's row of the table, kept here because nearly every walk asks for it. */
  readonly opcodeClass: OpcodeClass;
  data: Payload<O>;
  flags: number;
  /** Both are given when it first enters a function. */
  id = 0;
  slot = 0;
  origin: Origin = UNKNOWN_ORIGIN;
  /** Bytes, one a character. Empty means that it prints as a number. */
  name = '';
  parent: Block | undefined = undefined;
  previous: Instruction | undefined = undefined;
  next: Instruction | undefined = undefined;
  /** Scratch for `comesBefore`. */
  position = 0;
  readonly operandUses: Use[];
  attachments: readonly Attachment[] = NOTHING;
  debugRecords: readonly DebugRecord[] = NOTHING;

  constructor(opcode: O, type: Type, operands: readonly Value[], data: Payload<O>, flags = 0) {
    super(type, true);
    this.opcode = opcode;
    this.opcodeClass = OPCODES[opcode];
    this.data = data;
    this.flags = flags;
    this.operandUses = operands.map((value, index) => new Use(this, index, value));
  }

  is<K extends Opcode>(opcode: K): this is Instruction<K> {
    return (this.opcode as Opcode) === opcode;
  }

  get isTerminator(): boolean {
    return this.opcodeClass === 'terminator';
  }

  /** Its block, for code that knows it is placed. */
  get block(): Block {
    return defined(this.parent, "an instruction's block");
  }

  get function(): Func {
    return this.block.function;
  }

  get operandCount(): number {
    return this.operandUses.length;
  }

  operand(index: number): Value {
    return this.operandUses[index].value;
  }

  operands(): Value[] {
    return mapShort(this.operandUses, valueOfUse);
  }

  setOperand(index: number, value: Value): void {
    const use = this.operandUses[index];
    if (use.value !== value) use.set(value);
  }

  replaceOperand(old: Value, replacement: Value): void {
    for (const use of this.operandUses) if (use.value === old) use.set(replacement);
  }

  appendOperand(value: Value): void {
    this.operandUses.push(new Use(this, this.operandUses.length, value));
    this.touchOperands();
  }

  /** Removes the operands for which `drop` holds and keeps the order of the rest. */
  removeOperands(drop: (index: number) => boolean): void {
    let kept = 0;
    for (const use of this.operandUses) {
      if (drop(use.index)) {
        use.unlink();
      } else {
        use.index = kept;
        this.operandUses[kept++] = use;
      }
    }
    while (this.operandUses.length > kept) this.operandUses.pop();
    this.touchOperands();
  }

  /** One entry an edge, in operand order. */
  successors(): Block[] {
    const uses = this.operandUses;
    // Most terminators are branches, and a first push would reserve room for seventeen.
    if (this.opcode === 'br' && (uses.length === 1 || uses.length === 3)) {
      const last = uses[uses.length - 1].value;
      const first = uses.length === 3 ? uses[1].value : last;
      if (first.kind === 'block' && last.kind === 'block') return uses.length === 1 ? [last] : [first, last];
    }
    const successors: Block[] = [];
    for (const { value } of uses) if (value.kind === 'block') successors.push(value);
    return successors;
  }

  hasFlag(flag: number): boolean {
    return (this.flags & flag) === flag;
  }

  setFlags(flags: number): void {
    if (flags === this.flags) return;
    this.flags = flags;
    this.touch();
  }

  /** Payloads may be shared between instructions, so this replaces the payload rather than editing it. */
  update(changes: Partial<Payload<O>>): void {
    this.data = Object.assign({}, this.data, changes);
    this.touch();
  }

  /** A name that is taken gets a number appended, as in LLVM. */
  setName(name: string): void {
    const fn = this.parent?.parent;
    if (fn) fn.rename(this, name);
    else this.name = name;
  }

  takeName(other: Instruction): void {
    const { name } = other;
    other.setName('');
    this.setName(name);
  }

  attachment(name: string): MetadataNode | undefined {
    return this.attachments.find((attachment) => attachment.name === name)?.node;
  }

  setAttachment(name: string, node: MetadataNode | undefined): void {
    if (this.attachment(name) === node) return;
    const others = this.attachments.filter((attachment) => attachment.name !== name);
    this.attachments = node ? [...others, { name, node }] : others;
    this.touch();
  }

  /** Both must be in one block. */
  comesBefore(other: Instruction): boolean {
    this.block.numberInstructions();
    return this.position < other.position;
  }

  /** Places a new instruction, or moves a placed one. */
  moveBefore(other: Instruction): void {
    other.block.insert(this, other);
  }

  /** Gives its uses to `replacement` and erases it. */
  replaceWith(replacement: Value): void {
    this.replaceAllUsesWith(replacement);
    this.erase();
  }

  /** It must have no uses left but its own. */
  erase(): void {
    this.dropOperands();
    assert(!this.hasUses, `an erased ${this.opcode} has no uses`);
    if (this.mentions) this.moveMentionsTo(undefConstant(this.type));
    this.leaveDebugRecords();
    this.parent?.remove(this);
  }

  /** Debug records belong to a place, not an instruction. Call this before moving one away from its place. */
  leaveDebugRecords(): void {
    // A terminator's replacement may have been put in front of it.
    const heir = this.next ?? (this.previous?.isTerminator ? this.previous : undefined);
    if (!heir || this.debugRecords.length === 0) return;
    heir.debugRecords = this.debugRecords.concat(heir.debugRecords);
    this.debugRecords = NOTHING;
  }

  /** Lets go of every operand, so that a dead cycle of instructions can be erased in any order. */
  dropOperands(): void {
    this.removeOperands(() => true);
  }

  touch(): void {
    this.parent?.parent?.touch();
  }

  private touchOperands(): void {
    if (this.isTerminator) this.parent?.parent?.touchCfg(this.parent);
    else this.touch();
  }
}

/** Narrows any value to an instruction with this opcode. */
export function isOp<K extends Opcode>(value: Value | undefined, opcode: K): value is Instruction<K> {
  return value?.kind === 'instruction' && value.opcode === opcode;
}
