import type { Features } from './features.ts';
import type { Bank } from './opcode.ts';

/**
 * One 32-bit register, as a number: its key, and under that two bits for its bank. Keys are dense. The physical
 * registers of all banks come first, and then a function's virtual ones. No register is zero.
 */
export type Register = number & { readonly brand: 'register' };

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

const BANKS: readonly Bank[] = ['sgpr', 'vgpr', 'agpr'];

/** The keys below this are those of physical registers. */
export const PHYSICAL_COUNT = SGPR_COUNT + 2 * VGPR_COUNT;

function registerOf(key: number, bank: Bank): Register {
  return ((key << 2) | (bank === 'sgpr' ? 1 : bank === 'vgpr' ? 2 : 3)) as Register;
}

function firstKeyOf(bank: Bank): number {
  return bank === 'sgpr' ? 0 : bank === 'vgpr' ? SGPR_COUNT : SGPR_COUNT + VGPR_COUNT;
}

export function physicalRegister(bank: Bank, index: number): Register {
  return registerOf(firstKeyOf(bank) + index, bank);
}

/** A function numbers its virtual registers from zero, across all banks. */
export function virtualRegister(bank: Bank, index: number): Register {
  return registerOf(PHYSICAL_COUNT + index, bank);
}

export function physicalRegisterWithKey(key: number): Register {
  return registerOf(key, key < SGPR_COUNT ? 'sgpr' : key < SGPR_COUNT + VGPR_COUNT ? 'vgpr' : 'agpr');
}

/** Its place in a side table. */
export function keyOf(register: Register): number {
  return register >> 2;
}

export function registerBank(register: Register): Bank {
  return BANKS[(register & 3) - 1];
}

export function isVirtual(register: Register): boolean {
  return register >> 2 >= PHYSICAL_COUNT;
}

/** The number in its name: 7 for `v7` and for `%v7`. */
export function registerIndex(register: Register): number {
  return keyOf(register) - (isVirtual(register) ? PHYSICAL_COUNT : firstKeyOf(registerBank(register)));
}

/** EXEC, M0 and the others past VCC, which are always live. */
export function isSpecial(register: Register): boolean {
  return register >> 2 > VCC_INDEX + 1 && register >> 2 < SGPR_COUNT;
}

/** SGPR pairs start at even numbers and wider tuples at multiples of four. */
export function tupleAlignment(bank: Bank, width: number, { vgprAlignment }: Features): number {
  if (width === 1) return 1;
  if (bank !== 'sgpr') return vgprAlignment;
  return width === 2 ? 2 : 4;
}

/** `v3`, `s[4:7]`, `vcc_lo`. */
export function physicalName(register: Register, width: number): string {
  const bank = registerBank(register);
  const index = registerIndex(register);
  if (bank === 'sgpr' && index >= VCC_INDEX) {
    if (index === M0_INDEX) return 'm0';
    if (index === WORKGROUP_X_INDEX || index === WORKGROUP_YZ_INDEX) return `ttmp${index - TTMP_INDEX}`;
    const name = SPECIAL_NAMES[index & ~1];
    return width === 2 ? `${name}` : `${name}_${index & 1 ? 'hi' : 'lo'}`;
  }
  return width === 1 ? `${bank[0]}${index}` : `${bank[0]}[${index}:${index + width - 1}]`;
}
