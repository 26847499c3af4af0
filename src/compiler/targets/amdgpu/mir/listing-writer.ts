import type { Identified, Origin } from '../../../ir/origin.ts';
import type { ListedBlock, Listing } from '../../../text/listing.ts';
import type { MachineBlock } from './block.ts';

export type Positions = (block: MachineBlock) => number;

/** Collects the lines of machine IR or of assembly, with what each one shows. */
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

  /** Records that the lines from `start` to here are a block. `next` is the one below it. */
  endBlock(
    block: MachineBlock,
    next: MachineBlock | undefined,
    name: string,
    start: number,
    positionOf: Positions,
  ): void {
    const conditional = block.instructions.slice(block.branchStart).find((instr) => instr.opcode.flow === 'branch');
    const condition = conditional?.opcode.condition ?? '';
    // The edge of a conditional branch is labelled with its condition: `execz`, `scc1`.
    const successors = block.successors(next).map((successor) => ({
      target: positionOf(successor),
      label: successor === conditional?.target ? condition : '',
    }));
    const divergent = condition === 'execz' || condition === 'execnz';
    this.blocks.push({ id: block.id, name, start, end: this.lines.length, successors, divergent });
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
