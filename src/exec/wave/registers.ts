/** One numbering for all 32-bit registers: the SGPRs from 0, then the special ones, then the VGPRs and the AGPRs. */

export const VCC = 106;
export const FLAT_SCRATCH = 108;
export const M0 = 110;
export const SCC = 111;
export const EXEC = 112;
/** Reads as zero and discards what is written. */
export const NULL = 114;
/** The hardware register that holds the float modes. No operand can name it. */
export const MODE = 116;
/** Stays undefined, since no operand can name it. */
export const NEVER_WRITTEN = 118;
/** ttmp7, ttmp8 and ttmp9, in which some processors start a wave with its ids. */
export const TTMP7 = 120;
export const FIRST_VGPR = 128;
export const FIRST_AGPR = FIRST_VGPR + 256;
const REGISTER_COUNT = FIRST_AGPR + 256;

/** Consecutive registers, such as `s[4:7]` or `vcc`. */
export interface RegisterRange {
  readonly first: number;
  readonly count: number;
}

export const NAMED_REGISTERS: ReadonlyMap<string, RegisterRange> = new Map([
  ['vcc', { first: VCC, count: 2 }],
  ['vcc_lo', { first: VCC, count: 1 }],
  ['vcc_hi', { first: VCC + 1, count: 1 }],
  ['exec', { first: EXEC, count: 2 }],
  ['exec_lo', { first: EXEC, count: 1 }],
  ['exec_hi', { first: EXEC + 1, count: 1 }],
  ['flat_scratch', { first: FLAT_SCRATCH, count: 2 }],
  ['flat_scratch_lo', { first: FLAT_SCRATCH, count: 1 }],
  ['flat_scratch_hi', { first: FLAT_SCRATCH + 1, count: 1 }],
  ['m0', { first: M0, count: 1 }],
  ['scc', { first: SCC, count: 1 }],
  ['src_scc', { first: SCC, count: 1 }],
  ...[7, 8, 9].map((number) => [`ttmp${number}`, { first: TTMP7 + number - 7, count: 1 }] as const),
  ['null', { first: NULL, count: 1 }],
]);

export function isVector(register: number): boolean {
  return register >= FIRST_VGPR;
}

export function registerName(register: number): string {
  if (register === MODE) return 'mode';
  if (register >= FIRST_AGPR) return `a${register - FIRST_AGPR}`;
  if (isVector(register)) return `v${register - FIRST_VGPR}`;
  for (const [name, { first, count }] of NAMED_REGISTERS) {
    if (first === register && count === 1) return name;
  }
  return `s${register}`;
}

/** The low (0) or high (1) 16 bits of a register. */
export type Half = 0 | 1;

/** The checks follow each half of a register on its own, since 16-bit values live and load in halves. */
export type Cell = number;

export const CELL_COUNT = 2 * REGISTER_COUNT;

export function cellsOf({ first, count }: RegisterRange, half?: Half): Cell[] {
  if (first === NULL) return [];
  if (half !== undefined) return [2 * first + half];
  const cells: Cell[] = [];
  for (let cell = 2 * first; cell < 2 * (first + count); cell++) cells.push(cell);
  return cells;
}

export function registerOf(cell: Cell): number {
  return cell >> 1;
}

export function isVectorCell(cell: Cell): boolean {
  return isVector(registerOf(cell));
}

export function cellName(cell: Cell): string {
  return registerName(registerOf(cell));
}
