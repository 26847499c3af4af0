/** A machine function as a `Listing`, which gives every machine step its diff and its CFG. */
import type { Identified, Origin } from '../../../ir/origin.ts';
import type { ListedBlock, ListedEdge, Listing } from '../../../text/listing.ts';
import { formatMachineInstr, formatRegister, formatTuple, type Style } from './format.ts';
import type { MachineBlock, MachineFunction } from './function.ts';
import type { MachineInstr } from './instruction.ts';

/** Collects lines with what each one shows. The assembly printer uses it too. */
export class ListingWriter {
  readonly lines: string[] = [];
  readonly localIds = new Map<string, number>();
  private readonly ids: number[] = [];
  private readonly partners = new Map<number, number>();
  private readonly origins: (Origin | undefined)[] = [];
  private readonly blocks: ListedBlock[] = [];

  write(text: string, subject?: Identified, partner?: Identified): void {
    if (partner) this.partners.set(this.lines.length, partner.id);
    this.lines.push(text);
    this.ids.push(subject?.id ?? 0);
    this.origins.push(subject?.origin);
  }

  writeAll(lines: readonly string[]): void {
    for (const line of lines) this.write(line);
  }

  /** Appends another listing's lines, but not its blocks. */
  include({ lines, ids, origins, partners = new Map() }: Listing): void {
    for (const [at, id] of partners) this.partners.set(this.lines.length + at, id);
    lines.forEach((line, at) => {
      this.lines.push(line);
      this.ids.push(ids[at]);
      this.origins.push(origins[at]);
    });
  }

  /** Records that the lines from `start` to here are a block. Block positions must be current. */
  endBlock(fn: MachineFunction, block: MachineBlock, name: string, start: number): void {
    const condition = block.instructions.at(block.branchStart)?.opcode.condition;
    const divergent = condition === 'execz' || condition === 'execnz';
    this.blocks.push({ id: block.id, name, start, end: this.lines.length, successors: edgesOf(fn, block), divergent });
  }

  finish(language: Listing['language']): Listing {
    const { lines, origins, localIds, blocks, partners } = this;
    return {
      language,
      lines,
      ids: new Int32Array(this.ids),
      partners,
      origins,
      localIds,
      blocks,
    };
  }
}

/** Most passes touch few instructions, so each keeps its line from one step's listing to the next. */
export class LineCache {
  private readonly known = new Map<MachineInstr, { readonly was: Spelled; readonly line: string }>();

  lineOf(instr: MachineInstr, style: Style): string {
    const known = this.known.get(instr);
    if (known && spellsAlike(known.was, instr)) return known.line;
    const line = `  ${formatMachineInstr(instr, style)}`;
    const { opcode, defs, uses, modifiers, isShort } = instr;
    // The names of blocks change with their positions.
    const namesBlocks = instr.target !== undefined || instr.incoming.length > 0;
    if (!namesBlocks)
      this.known.set(instr, { was: { opcode, defs: [...defs], uses: [...uses], modifiers, isShort }, line });
    return line;
  }
}

type Spelled = Pick<MachineInstr, 'opcode' | 'defs' | 'uses' | 'modifiers' | 'isShort'>;

/** Operands and modifiers are never edited, only replaced. */
function spellsAlike(a: Spelled, b: Spelled): boolean {
  if (a.opcode !== b.opcode || a.modifiers !== b.modifiers || a.isShort !== b.isShort) return false;
  return sameItems(a.defs, b.defs) && sameItems(a.uses, b.uses);
}

function sameItems<T>(a: readonly T[], b: readonly T[]): boolean {
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return a.length === b.length;
}

export function listMachineFunction(fn: MachineFunction, cache: LineCache = new LineCache()): Listing {
  const writer = new ListingWriter();
  const style = machineStyle(fn);
  fn.blocks.forEach((block, index) => (block.index = index));
  writer.write(`${fn.kind} @${fn.name} {`, fn.source);
  for (const block of fn.blocks) {
    const start = writer.lines.length;
    writer.localIds.set(style.blockLabel(block), block.id);
    writer.write(`${blockName(block)}:`, block);
    for (const instr of block.instructions) {
      writer.write(cache.lineOf(instr, style) + commentOn(fn, instr), instr);
      if (fn.form === 'ssa') recordDefinitions(writer, instr);
    }
    writer.endBlock(fn, block, blockName(block), start);
  }
  writer.write('}');
  return writer.finish('mir');
}

export function machineStyle({ subtarget }: MachineFunction): Style {
  return { subtarget, blockLabel: (block) => `%${blockName(block)}` };
}

function blockName({ index, name }: MachineBlock): string {
  return /^[\w.$-]+$/.test(name) ? `bb.${index}.${name}` : `bb.${index}`;
}

function commentOn(fn: MachineFunction, instr: MachineInstr): string {
  return instr === fn.inputs && fn.inputRoles.length > 0 ? ` ; ${fn.inputRoles.join(', ')}` : '';
}

function recordDefinitions({ localIds }: ListingWriter, instr: MachineInstr): void {
  for (const def of instr.defs) {
    if (!def.registers[0].isVirtual) continue;
    if (def.registers.length > 1) localIds.set(formatTuple(def), instr.id);
    for (const register of def.registers) localIds.set(formatRegister(register), instr.id);
  }
}

/** The edge of a conditional branch is labelled with its condition: `execz`, `scc1`. */
function edgesOf(fn: MachineFunction, block: MachineBlock): ListedEdge[] {
  const conditional = block.instructions.slice(block.branchStart).find((instr) => instr.opcode.flow === 'branch');
  return fn.successorsOf(block).map((successor) => ({
    target: successor.index,
    label: successor === conditional?.target ? (conditional.opcode.condition ?? '') : '',
  }));
}
