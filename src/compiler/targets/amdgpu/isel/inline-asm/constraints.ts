/** What the constraints of inline assembly ask for, as LangRef gives them for AMDGPU. */
import type { Bank } from '../../isa/opcode.ts';
import { M0_INDEX, VCC_INDEX } from '../../isa/registers.ts';

/** Registers by name. Without a count, there are as many as the value needs. */
export interface NamedRegisters {
  readonly bank: Bank;
  readonly first: number;
  readonly count?: number;
}

export interface Constraint {
  readonly text: string;
  readonly role: 'output' | 'input' | 'clobber';
  readonly isEarlyClobber: boolean;
  /** The first of the banks that it allows. */
  readonly bank: Bank | undefined;
  readonly named: NamedRegisters | undefined;
  /** The output whose registers an input shares. */
  readonly tiedTo: number | undefined;
  readonly takesConstant: boolean;
}

const BANKS: Partial<Record<string, Bank>> = { s: 'sgpr', r: 'sgpr', v: 'vgpr', V: 'vgpr', a: 'agpr' };

const SPECIAL_REGISTERS = new Map<string, NamedRegisters>([
  ['vcc', { bank: 'sgpr', first: VCC_INDEX, count: 2 }],
  ['vcc_lo', { bank: 'sgpr', first: VCC_INDEX, count: 1 }],
  ['vcc_hi', { bank: 'sgpr', first: VCC_INDEX + 1, count: 1 }],
  ['m0', { bank: 'sgpr', first: M0_INDEX, count: 1 }],
]);

export function parseConstraints(list: string): Constraint[] {
  return list.split(',').filter(Boolean).map(parseConstraint);
}

function parseConstraint(text: string): Constraint {
  const name = /\{(.*?)\}/.exec(text)?.[1].toLowerCase();
  // What is given by its address allows none of these.
  const codes = text.includes('*') ? '' : text.replace(/\{.*?\}/g, '').replace('VA', 'V');
  const named = name === undefined || text.includes('*') ? undefined : parseRegisters(name);
  const tie = /\d+/.exec(codes)?.[0];
  return {
    text,
    role: text.startsWith('=') ? 'output' : text.startsWith('~') ? 'clobber' : 'input',
    isEarlyClobber: codes.includes('&'),
    bank: named?.bank ?? BANKS[/[srvVa]/.exec(codes)?.[0] ?? ''],
    named,
    tiedTo: tie === undefined ? undefined : Number(tie),
    takesConstant: /[inIJABCX]/.test(codes),
  };
}

function parseRegisters(name: string): NamedRegisters | undefined {
  const [, letter = '', single, first = single, last] = /^([sva])(?:(\d+)|\[(\d+)(?::(\d+))?\])$/.exec(name) ?? [];
  const bank = BANKS[letter];
  if (!bank) return SPECIAL_REGISTERS.get(name);
  // The numbers past the last SGPR stand for the special registers here.
  if (bank === 'sgpr' && Number(last ?? first) >= VCC_INDEX) return undefined;
  return { bank, first: Number(first), count: last === undefined ? undefined : Number(last) - Number(first) + 1 };
}
