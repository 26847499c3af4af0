import type { Builder } from '../../../ir/builder.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { type Opcode, type OpcodeClass, OPCODES } from '../../../ir/opcodes.ts';
import type { Value } from '../../../ir/value.ts';

/** A rewrite that the rule language cannot express. */
export interface Combiner {
  readonly opcodes: readonly Opcode[];
  /** Completes the remark "Rewrote %x: …". */
  readonly effect: string;
  /** Gives the replacement, or `inst` after changing or erasing it. If it does not apply, it must build nothing. */
  readonly apply: (inst: Instruction, builder: Builder) => Value | undefined;
}

export function opcodesOfClass(opcodeClass: OpcodeClass): Opcode[] {
  return (Object.keys(OPCODES) as Opcode[]).filter((opcode) => OPCODES[opcode] === opcodeClass);
}
