import type { Block } from './block.ts';
import type { Constant } from './constants.ts';
import type { Argument } from './function.ts';
import type { InlineAsm } from './inline-asm.ts';
import type { Instruction } from './instruction.ts';
import type { MetadataValue, ValueMetadata } from './metadata.ts';
import { inheritVariables, type VariableMarks } from './source-variables.ts';
import type { Type } from './types.ts';

/** Anything that can be an operand. Switch on `kind` to narrow it. */
export type Value = Instruction | Argument | Block | Constant | InlineAsm | MetadataValue;

/** One operand of one instruction: a link in its value's use list. */
export class Use {
  readonly user: Instruction;
  /** Its position among the user's operands. */
  index: number;
  /** Read it freely; change it with `set`. */
  value: Value;
  nextUse: Use | undefined = undefined;
  private previousUse: Use | undefined = undefined;

  constructor(user: Instruction, index: number, value: Value) {
    this.user = user;
    this.index = index;
    this.value = value;
    this.link();
  }

  set(value: Value): void {
    const changesEdge = value.kind === 'block' || this.value.kind === 'block';
    this.unlink();
    this.value = value;
    this.link();
    const block = this.user.parent;
    if (changesEdge) block?.parent?.touchCfg(block);
    else block?.parent?.touch();
  }

  unlink(): void {
    if (this.previousUse) this.previousUse.nextUse = this.nextUse;
    else if (this.value.firstUse === this) this.value.firstUse = this.nextUse;
    if (this.nextUse) this.nextUse.previousUse = this.previousUse;
    this.previousUse = this.nextUse = undefined;
  }

  private link(): void {
    const { value } = this;
    if (!value.tracksUses) return;
    this.nextUse = value.firstUse;
    if (this.nextUse) this.nextUse.previousUse = this;
    value.firstUse = this;
  }
}

/** Its fields are only declared: V8 defines a base class's fields many times slower than it assigns them. */
export abstract class ValueBase {
  declare type: Type;
  /** The newest use. Lists run newest first, as LLVM's do, because `; preds =` and phi order show it. */
  declare firstUse: Use | undefined;
  /** Metadata that mentions this value. It follows replacement but is no use, so it keeps nothing alive. */
  declare mentions: ValueMetadata[] | undefined;
  /** The variables of the source that it is, or that live at it. */
  declare variables: VariableMarks | undefined;
  /** False for constants that modules share: a use list would keep every module alive. */
  declare readonly tracksUses: boolean;

  constructor(type: Type, tracksUses: boolean) {
    this.type = type;
    this.firstUse = undefined;
    this.mentions = undefined;
    this.variables = undefined;
    this.tracksUses = tracksUses;
  }

  get hasUses(): boolean {
    return this.firstUse !== undefined;
  }

  get hasOneUse(): boolean {
    return this.firstUse !== undefined && this.firstUse.nextUse === undefined;
  }

  /** A copy of the use list, so it is safe to edit uses while walking it. */
  uses(): Use[] {
    const uses: Use[] = [];
    for (let use = this.firstUse; use; use = use.nextUse) uses.push(use);
    return uses;
  }

  /** One entry a use: an instruction that uses the value twice is listed twice. */
  users(): Instruction[] {
    const users: Instruction[] = [];
    for (let use = this.firstUse; use; use = use.nextUse) users.push(use.user);
    return users;
  }

  /** Rewrites operands and metadata. Phis' incoming blocks and the insides of constants are not uses. */
  replaceAllUsesWith(replacement: Value): void {
    if ((replacement as ValueBase) === this) return;
    while (this.firstUse) this.firstUse.set(replacement);
    this.moveMentionsTo(replacement);
    if (this.variables) inheritVariables(replacement, this);
  }

  moveMentionsTo(replacement: Value, shouldMove: (mention: ValueMetadata) => boolean = () => true): void {
    const { mentions } = this;
    if (!mentions) return;
    this.mentions = undefined;
    for (const mention of mentions) {
      if (!shouldMove(mention)) {
        (this.mentions ??= []).push(mention);
        continue;
      }
      mention.value = replacement;
      if (replacement.tracksUses) (replacement.mentions ??= []).push(mention);
    }
  }
}
