/**
 * A machine function as it stood at one step. It is printed only if someone asks, since most steps are never looked at.
 */
import type { FunctionSnapshot } from '../../../pass/pass.ts';
import { defined } from '../../../support/assert.ts';
import { sameItems } from '../../../support/lists.ts';
import type { Listing } from '../../../text/listing.ts';
import { isVirtual } from '../isa/registers.ts';
import type { MachineBlock } from './block.ts';
import { blockName, formatMachineInstr, formatRegister, formatTuple, machineStyle, type Style } from './format.ts';
import type { MachineFunction } from './function.ts';
import type { MachineInstr } from './instruction.ts';
import { ListingWriter } from './listing-writer.ts';

/** Most passes touch few instructions, so most keep their line from one step to the next. */
const lines = new WeakMap<MachineInstr, string>();

export class MachineSnapshot implements FunctionSnapshot {
  private readonly fn: MachineFunction;
  private readonly isSsa: boolean;
  private readonly inputRoles: string;
  private readonly blocks: readonly MachineBlock[];
  /** The function's latest version that reads like this. */
  version: number;
  private listed: Listing | undefined;

  private constructor(fn: MachineFunction, earlier: MachineSnapshot | undefined) {
    this.fn = fn;
    this.version = fn.version;
    this.isSsa = fn.form === 'ssa';
    this.inputRoles = fn.inputRoles.join(', ');
    this.blocks = fn.blocks.map((block, index) => block.frozen(earlier?.blocks.at(index)));
  }

  /** Gives `earlier` again if the function reads as it did then. */
  static take(fn: MachineFunction, earlier: MachineSnapshot | undefined): MachineSnapshot {
    if (earlier?.version === fn.version) return earlier;
    const snapshot = new MachineSnapshot(fn, earlier);
    if (!earlier || !snapshot.readsLike(earlier)) return snapshot;
    earlier.version = fn.version;
    return earlier;
  }

  listing(): Listing {
    return (this.listed ??= this.list());
  }

  /** Edits may cancel out, or change only what is not printed. The first line that differs settles it. */
  private readsLike(other: MachineSnapshot): boolean {
    const style = machineStyle(this.fn);
    const isAlike = (a: MachineInstr, b: MachineInstr): boolean =>
      a === b || (a.id === b.id && lineOf(a, style) === lineOf(b, style));
    return (
      this.inputRoles === other.inputRoles &&
      this.blocks.length === other.blocks.length &&
      this.blocks.every(({ id, instructions }, index) => {
        const { id: otherId, instructions: others } = other.blocks[index];
        if (id !== otherId || instructions.length !== others.length) return false;
        return sameItems(instructions, others) || instructions.every((instr, at) => isAlike(instr, others[at]));
      })
    );
  }

  private list(): Listing {
    const { fn, blocks } = this;
    const positions = new Map(blocks.map(({ id }, index) => [id, index]));
    const names = blocks.map(({ name }, index) => blockName(index, name));
    const positionOf = ({ id }: MachineBlock): number => defined(positions.get(id), "a block's position");
    const style: Style = { subtarget: fn.subtarget, blockLabel: (block) => `%${names[positionOf(block)]}` };
    const writer = new ListingWriter();
    writer.write(`${fn.kind} @${fn.name} {`, fn.source);
    blocks.forEach((block, index) => {
      const start = writer.lines.length;
      writer.localIds.set(`%${names[index]}`, block.id);
      writer.write(`${names[index]}:`, block);
      for (const instr of block.instructions) {
        const comment = instr.name === 'inputs' && this.inputRoles ? ` ; ${this.inputRoles}` : '';
        writer.write(lineOf(instr, style) + comment, instr);
        if (this.isSsa) recordDefinitions(writer, instr);
      }
      writer.endBlock(block, blocks.at(index + 1), names[index], start, positionOf);
    });
    writer.write('}');
    return writer.finish('mir');
  }
}

function lineOf(instr: MachineInstr, style: Style): string {
  const known = lines.get(instr);
  if (known !== undefined) return known;
  const line = `  ${formatMachineInstr(instr, style)}`;
  // The names of blocks change with their positions.
  if (instr.target === undefined && instr.incoming.length === 0) lines.set(instr, line);
  return line;
}

function recordDefinitions({ localIds }: ListingWriter, instr: MachineInstr): void {
  for (const def of instr.defs) {
    if (!isVirtual(def.registers[0])) continue;
    if (def.registers.length > 1) localIds.set(formatTuple(def), instr.id);
    for (const register of def.registers) localIds.set(formatRegister(register), instr.id);
  }
}
