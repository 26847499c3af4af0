import type { Features } from './features.ts';
import type { Bank } from './opcode.ts';

/** One 32-bit register. Physical ones are interned, so `===` compares them. */
export interface Register {
  readonly bank: Bank;
  readonly isVirtual: boolean;
  /** A virtual register's number is dense in its function, across all banks. */
  readonly index: number;
}

/** Where there are AGPRs, there are as many of those. */
export const VGPR_COUNT = 256;

/** The special registers are numbered after the ordinary SGPRs. The allocator hands out none past VCC. */
export const VCC_INDEX = 106;
export const FLAT_SCRATCH_INDEX = 108;
/** ttmp7 and ttmp9, which hold the workgroup's ids on some processors. */
export const WORKGROUP_YZ_INDEX = 115;
export const WORKGROUP_X_INDEX = 117;
const TTMP_INDEX = 108;
export const M0_INDEX = 124;
export const EXEC_INDEX = 126;
export const SGPR_COUNT = 128;

const SPECIAL_NAMES: Partial<Record<number, string>> = {
  [VCC_INDEX]: 'vcc',
  [FLAT_SCRATCH_INDEX]: 'flat_scratch',
  [EXEC_INDEX]: 'exec',
};

const physical: Record<Bank, Register[]> = { sgpr: [], vgpr: [], agpr: [] };

export function physicalRegister(bank: Bank, index: number): Register {
  return (physical[bank][index] ??= { bank, isVirtual: false, index });
}

const FIRST_UNITS: Record<Bank, number> = { sgpr: 0, vgpr: SGPR_COUNT, agpr: SGPR_COUNT + VGPR_COUNT };

export const UNIT_COUNT = SGPR_COUNT + 2 * VGPR_COUNT;

/** Numbers the physical registers of all banks together, for tables. */
export function unitOf({ bank, index }: Register): number {
  return FIRST_UNITS[bank] + index;
}

export function registerOfUnit(unit: number): Register {
  const bank = unit < FIRST_UNITS.vgpr ? 'sgpr' : unit < FIRST_UNITS.agpr ? 'vgpr' : 'agpr';
  return physicalRegister(bank, unit - FIRST_UNITS[bank]);
}

/** SGPR pairs start at even numbers and wider tuples at multiples of four. */
export function tupleAlignment(bank: Bank, width: number, { vgprAlignment }: Features): number {
  if (width === 1) return 1;
  if (bank !== 'sgpr') return vgprAlignment;
  return width === 2 ? 2 : 4;
}

/** `v3`, `s[4:7]`, `vcc_lo`. */
export function physicalName({ bank, index }: Register, width: number): string {
  if (bank === 'sgpr' && index >= VCC_INDEX) {
    if (index === M0_INDEX) return 'm0';
    if (index === WORKGROUP_X_INDEX || index === WORKGROUP_YZ_INDEX) return `ttmp${index - TTMP_INDEX}`;
    const name = SPECIAL_NAMES[index & ~1];
    return width === 2 ? `${name}` : `${name}_${index & 1 ? 'hi' : 'lo'}`;
  }
  return width === 1 ? `${bank[0]}${index}` : `${bank[0]}[${index}:${index + width - 1}]`;
}
