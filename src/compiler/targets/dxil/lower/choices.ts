// DXIL must see which object a pointer or handle belongs to, so none may pass through a phi or select. The choice is
// made among integers instead, and a branch picks the object.

import { reachableFrom } from '../../../graph/orders.ts';
import { Builder } from '../../../ir/builder.ts';
import { splitBlock } from '../../../ir/cfg-edits.ts';
import { cloneInstruction } from '../../../ir/clone.ts';
import { i32Constant, isUndefOrPoison, undefConstant } from '../../../ir/constants.ts';
import { isOp, type Instruction } from '../../../ir/instruction.ts';
import { addIncoming, incomingEntries } from '../../../ir/phi.ts';
import { VOID, type Type } from '../../../ir/types.ts';
import type { Use, Value } from '../../../ir/value.ts';
import { defined } from '../../../support/assert.ts';

export function isChoice(value: Value): value is Instruction {
  return isOp(value, 'phi') || isOp(value, 'select');
}

/** A static variable for a handle starts as zero, which is no handle. */
function isUnset(value: Value): boolean {
  return isUndefOrPoison(value) || (value.kind === 'zero' && value.type.kind === 'target');
}

function optionsOf(choice: Instruction): Value[] {
  return choice.operands().slice(choice.opcode === 'select' ? 1 : 0);
}

/** The phis and selects that lead to one value. */
export class Choices {
  /** What is chosen among. */
  readonly sources: readonly Value[];
  private readonly last: Instruction;
  readonly choices: readonly Instruction[];
  private readonly baseOf: (option: Value) => Value;

  /** `baseOf` looks through whatever may stand between two choices, such as a GEP. */
  constructor(last: Instruction, baseOf: (option: Value) => Value = (option) => option) {
    const reached = [...reachableFrom<Value>([last], (value) => (isChoice(value) ? optionsOf(value).map(baseOf) : []))];
    this.last = last;
    this.baseOf = baseOf;
    this.choices = reached.filter(isChoice);
    this.sources = reached.filter((value) => !isChoice(value) && !isUnset(value));
  }

  /**
   * Makes the same choices among one property of the sources. `along` says how the way from its base to an option
   * changes that property.
   */
  mirror(
    type: Type,
    propertyOf: (source: Value) => Value,
    along: (builder: Builder, option: Value, property: Value) => Value = (_, __, property) => property,
  ): Value {
    const blank = undefConstant(type);
    const mirrors = new Map<Value, Instruction>(
      this.choices.map((choice) => {
        const builder = Builder.before(choice);
        return [choice, choice.is('phi') ? builder.phi(type) : builder.select(choice.operand(0), blank, blank)];
      }),
    );
    const mirrored = (option: Value, place: Instruction): Value => {
      const base = this.baseOf(option);
      return isUnset(base) ? blank : along(Builder.before(place), option, mirrors.get(base) ?? propertyOf(base));
    };
    for (const choice of this.choices) {
      const mirror = defined(mirrors.get(choice), 'a mirrored choice');
      if (choice.is('phi') && mirror.is('phi')) {
        const entries = incomingEntries(choice);
        // Twin edges must carry the very same value.
        const values = new Map(entries.map(({ value, block }) => [block, mirrored(value, block.terminator)]));
        for (const { block } of entries) addIncoming(mirror, values.get(block) ?? blank, block);
      } else {
        for (const at of [1, 2]) mirror.setOperand(at, mirrored(choice.operand(at), mirror));
      }
    }
    return defined(mirrors.get(this.last), 'the last choice');
  }

  /** Like `mirror`, for a property that is often the same constant for all. */
  choose(type: Type, propertyOf: (source: Value) => Value): Value {
    const [first, ...others] = this.sources.map(propertyOf);
    return first.kind === 'int' && others.every((other) => other === first) ? first : this.mirror(type, propertyOf);
  }
}

/** Gives the user one copy for each of `operands`, and runs the copy that `selector` numbers. Returns the copies. */
export function branchOver(
  use: Use,
  selector: Value,
  operands: readonly ((builder: Builder) => Value)[],
): Instruction[] {
  const { user, index } = use;
  if (operands.length === 1) {
    use.set(operands[0](Builder.before(user)));
    return [user];
  }
  const head = user.block;
  const tail = splitBlock(user, 'chosen');
  const copies = operands.map((operand) => {
    const builder = Builder.atEnd(head.function.createBlock('choice', tail, user), user);
    const value = operand(builder);
    const copy = builder.insert(cloneInstruction(user));
    copy.setOperand(index, value);
    builder.br(tail);
    return copy;
  });
  head.terminator.erase();
  const cases = copies.map(({ block }, at) => ({ value: i32Constant(at), target: block }));
  Builder.atEnd(head, user).switch(selector, copies[0].block, cases.slice(1));
  if (user.type !== VOID) {
    const results = copies.map((copy) => ({ value: copy, block: copy.block }));
    user.replaceAllUsesWith(Builder.before(user).phi(user.type, results));
  }
  user.erase();
  return copies;
}

/** Erases the pointers and handles that only keep one another alive, as round a loop. */
export function eraseUnusedChoices(instructions: readonly Instruction[]): void {
  const carries = (inst: Value): inst is Instruction =>
    ['pointer', 'target'].includes(inst.type.kind) && (isChoice(inst) || isOp(inst, 'getelementptr'));
  const carriers = instructions.filter(carries);
  const needed = carriers.filter((inst) => !inst.users().every(carries));
  const live = reachableFrom(needed, (inst) => inst.operands().filter(carries));
  const dead = carriers.filter((inst) => !live.has(inst));
  for (const inst of dead) inst.dropOperands();
  for (const inst of dead) inst.erase();
}
