import type { ProcessorMode } from './catalog.ts';
import type { Place } from './common.ts';
import type { StepKind } from './compile.ts';

export interface Line {
  readonly text: string;
  /** The instruction or block on this line. It keeps its id from step to step, whatever its printed name. */
  readonly id?: number;
  /** A second instruction on this line, which is issued with the first. */
  readonly partnerId?: number;
  /** The line of the user's text that it comes from. */
  readonly sourceLine?: number;
  /** As in a span. */
  readonly sourceFile?: string;
  /** Whether its value differs between lanes. Absent when that is unknown or it has no value. */
  readonly divergent?: boolean;
}

export interface Edge {
  /** An index into the listing's blocks. */
  readonly to: number;
  /** `T`, `F`, a case value or `default`; empty for an unconditional branch. */
  readonly label: string;
  /**
   * Set when it closes a cycle. A `back` edge leads to a block that dominates its source. Any other is only
   * `retreating`, and shows that the cycle is irreducible.
   */
  readonly closes?: 'back' | 'retreating';
  /** On all that is left of a switch: the label of the edge that was taken, where that is known. */
  readonly taken?: string;
}

export interface Block {
  /** Equal ids in two steps mean the same block. */
  readonly id: number;
  readonly name: string;
  /** Its instructions are `lines.slice(start, end)`, without the label. */
  readonly start: number;
  readonly end: number;
  /** Whether the lanes of one wave can leave it by different edges. */
  readonly divergent: boolean;
  /** In the terminator's order, duplicates included. */
  readonly edges: readonly Edge[];
}

/** The text of one function, or of the module, at one step. */
export interface Listing {
  readonly kind: StepKind;
  /** Empty when the function does not exist at this step. */
  readonly lines: readonly Line[];
  /** The entry comes first. Empty for a whole module and for a step that stayed text. */
  readonly blocks: readonly Block[];
}

export interface Comparison extends Place {
  /** The step to compare with; null for whatever the function was just before `step`. */
  readonly base: number | null;
}

/** Only a graph has `moved`, for what stands elsewhere in the text. A diff shows that as removed and added. */
export type Change = 'same' | 'added' | 'removed' | 'changed' | 'moved';

/** Offsets into a line's text; the end is exclusive. */
export type TextRange = readonly [start: number, end: number];

/** A row is `same` when its two lines differ only in how values are numbered. */
export interface DiffRow {
  readonly change: Exclude<Change, 'moved'>;
  /** Indices into the listings' lines. `added` has no `before`, and `removed` no `after`. */
  readonly before?: number;
  readonly after?: number;
  /** On an `added` row whose line only moved: the index of the line that was `removed` for it. */
  readonly movedFrom?: number;
  /** The parts of a `changed` row that differ. */
  readonly beforeRanges?: readonly TextRange[];
  readonly afterRanges?: readonly TextRange[];
}

/** The rows cover every line of both listings, in order. The input is compared with itself. */
export interface Diff {
  readonly before: Listing;
  readonly after: Listing;
  readonly rows: readonly DiffRow[];
}

/** A changed line counts as one removed and one added. Blank lines do not count. */
export interface ChangeCounts {
  readonly added: number;
  readonly removed: number;
}

export interface CfgLine extends Line {
  readonly change: Change;
}

export interface CfgEdge extends Edge {
  readonly change: Change;
}

export interface CfgBlock {
  readonly id: number;
  readonly name: string;
  readonly change: Change;
  readonly divergent: boolean;
  /** With the lines that the step removed, where they stood. */
  readonly lines: readonly CfgLine[];
  readonly edges: readonly CfgEdge[];
}

/** A step's blocks, followed by those that it removed. */
export interface Cfg {
  readonly kind: StepKind;
  readonly blocks: readonly CfgBlock[];
}

export interface RegisterSummary {
  readonly function: string;
  /** Undefined if another compiler's code is for one that we lack. */
  readonly processor?: ProcessorMode;
  readonly sgprs: number;
  readonly vgprs: number;
  /** Another compiler's code may not say these. */
  readonly scratchBytes?: number;
  readonly ldsBytes?: number;
  readonly codeBytes?: number;
  /** Waves on one SIMD, the most that the target allows, and what holds it there, such as `VGPRs` or `LDS`. */
  readonly occupancy?: { readonly waves: number; readonly maximum: number; readonly limiter: string | null };
  /** When registers limit occupancy: using this many fewer of them would allow this many waves. */
  readonly nextOccupancy?: { readonly fewerRegisters: number; readonly waves: number };
  /** Set when the registers and the occupancy are guesses, as when something that it calls has no body. */
  readonly whyGuessed?: string;
}

export interface AssemblyLine extends Line {
  /** On an instruction, how many registers hold a live value once it has run. */
  readonly pressure?: { readonly sgprs: number; readonly vgprs: number };
  /** On an instruction, what it does, in one line. */
  readonly meaning?: string;
  /** On a line of machine IR, the instruction as assembly spells it. */
  readonly mnemonic?: string;
}

/** Which machine code to show. A null function stands for the whole file. */
export interface CodePlace {
  readonly function: string | null;
  /** In a dump, each step from register allocation on has code of its own. Without one, it is the final code. */
  readonly step?: number;
}

export interface Assembly {
  /** One function's code, or the whole file with its descriptors and metadata. */
  readonly lines: readonly AssemblyLine[];
  /** One for each function in `lines`. */
  readonly summaries: readonly RegisterSummary[];
  /** Set for another compiler's code: what it is. */
  readonly caveat?: string;
  /** Set for the DXIL target, whose output is IR. */
  readonly language?: 'llvm';
  /** The DXIL container, unless the shader is a library. */
  readonly container?: Uint8Array;
}

/** What a pass did and why, or why it declined. */
export interface Remark {
  readonly message: string;
  /** The instructions and blocks concerned. */
  readonly ids: readonly number[];
}

export interface CountsRequest {
  /** Null for the whole module. */
  readonly function: string | null;
  readonly steps: readonly number[];
}

export interface Counts {
  readonly function: string | null;
  /** Without the steps that cannot be counted. */
  readonly steps: readonly (ChangeCounts & { readonly index: number; readonly name: string })[];
}
