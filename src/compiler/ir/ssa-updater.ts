import { GenericSsaUpdater } from '../graph/ssa-updater.ts';
import type { Block } from './block.ts';
import { Builder } from './builder.ts';
import { poisonConstant } from './constants.ts';
import { Instruction, isOp } from './instruction.ts';
import type { Identified } from './origin.ts';
import { addIncoming, blockOfUse, incomingEntries, type Phi } from './phi.ts';
import { inheritVariables } from './source-variables.ts';
import type { Type } from './types.ts';
import type { Use, Value } from './value.ts';

/**
 * Rebuilds SSA form for one variable. `define` its value at the end of some blocks, then ask for its value anywhere.
 * Where no definition reaches, it is poison.
 */
export class SsaUpdater extends GenericSsaUpdater<Block, Value> {
  /** The phis created so far, oldest first. */
  readonly insertedPhis: readonly Phi[];

  /** New phis are called `name`, and are recorded as made from `origin`. */
  constructor(type: Type, name: string, origin?: Identified) {
    const insertedPhis: Phi[] = [];
    super({
      // Following the block's first phi keeps all its phis in one order.
      predecessors: (block) => {
        const first = block.instructions.first;
        return isOp(first, 'phi') && first.operandCount > 0 ? first.data.blocks : block.predecessors();
      },
      successors: (block) => block.successors(),
      undefinedValue: () => poisonConstant(type),
      createPhi: (block) => {
        const phi = Builder.atStart(block, origin).phi(type, [], name);
        if (origin instanceof Instruction) inheritVariables(phi, origin);
        insertedPhis.push(phi);
        return phi;
      },
      addIncoming: (phi, value, predecessor) => addIncoming(phi as Phi, value, predecessor),
      existingPhis: (block) => block.phis().filter((phi) => phi.type === type),
      incomingOf: (phi, block) => (isOp(phi, 'phi') && phi.parent === block ? incomingEntries(phi) : undefined),
    });
    this.insertedPhis = insertedPhis;
  }

  /** Points a use at the right value. The use must come before any definition in its own block. */
  rewriteUse(use: Use): void {
    const block = blockOfUse(use);
    use.set(use.user.opcode === 'phi' ? this.valueAtEnd(block) : this.valueAtStart(block));
  }

  /** As `rewriteUse`, for a use that comes after any definition in its own block. */
  rewriteUseAfterDefinitions(use: Use): void {
    use.set(this.valueAtEnd(blockOfUse(use)));
  }
}
