// Which registers hold a value that is still needed, in code whose registers are allocated. A set of them is a bigint.

import type { Listing } from '../../compiler/text/listing.ts';
import type { CodeFunction, Effects } from './code.ts';
import { wordsOf } from './mir/instruction.ts';

const BANKS = { s: 0, v: 128, a: 384 } as const;
const VCC = 106;
const SCALARS = (1n << BigInt(BANKS.v)) - 1n;
/** v0 to v31, in which functions take their arguments and give their results. */
const ARGUMENTS = 0xffffffffn << BigInt(BANKS.v);

/** EXEC, SCC and the like cost no register, and have no bit. */
export function setOf(registers: readonly string[]): bigint {
  let set = 0n;
  for (const word of registers.flatMap(wordsOf)) {
    const [, bank, number] = /^([sva])(\d{1,3})(?:\.[lh])?$/.exec(word) ?? [];
    if (bank === 's' || bank === 'v' || bank === 'a') set |= 1n << BigInt(BANKS[bank] + Number(number));
    else if (word.startsWith('vcc_')) set |= 1n << BigInt(VCC + Number(word === 'vcc_hi'));
  }
  return set;
}

export function namesIn(set: bigint): string[] {
  const digits = set.toString(2);
  const names: string[] = [];
  for (let bit = 0; bit < digits.length; bit++) {
    if (digits[digits.length - 1 - bit] === '0') continue;
    const bank = bit >= BANKS.a ? 'a' : bit >= BANKS.v ? 'v' : 's';
    names.push(bit === VCC ? 'vcc_lo' : bit === VCC + 1 ? 'vcc_hi' : `${bank}${bit - BANKS[bank]}`);
  }
  return names;
}

export function countsOf(set: bigint): { sgprs: number; vgprs: number } {
  const count = (bits: bigint): number => bits.toString(2).replaceAll('0', '').length;
  return { sgprs: count(set & SCALARS), vgprs: count(set & ~SCALARS) };
}

export function predecessorsOf({ blocks }: Listing): number[][] {
  const predecessors = blocks.map((): number[] => []);
  blocks.forEach(({ successors }, from) => successors.forEach(({ target }) => predecessors[target].push(from)));
  return predecessors;
}

const known = new WeakMap<CodeFunction, readonly bigint[]>();

/** For each line, the registers that are live once it has run. */
export function liveAfter(fn: CodeFunction): readonly bigint[] {
  const live = known.get(fn) ?? solve(fn);
  known.set(fn, live);
  return live;
}

function solve(fn: CodeFunction): bigint[] {
  const { listing, effects } = fn;
  const writes = effects.map((each) => setOf(each?.writes ?? []));
  const kills = effects.map((each, row) => (each?.kind === 'partial' ? 0n : writes[row]));
  const reads = readsOf(effects, writes);
  const bypasses = bypassesOf(effects);
  const [before, after] = [effects.map(() => 0n), effects.map(() => 0n)];
  for (let hasChanged = true; hasChanged;) {
    hasChanged = false;
    for (const { start, end, successors } of listing.blocks.toReversed()) {
      let live = successors.reduce((set, { target }) => set | before[listing.blocks[target].start], 0n);
      for (let row = end - 1; row >= start; row--) {
        const rejoins = bypasses.get(row);
        if (rejoins !== undefined) live |= before[rejoins] & ~SCALARS;
        after[row] = live;
        if (effects[row]) live = (live & ~kills[row]) | reads[row];
        hasChanged ||= before[row] !== live;
        before[row] = live;
      }
    }
  }
  const held = mayHoldValues(fn, writes, before[listing.blocks.at(0)?.start ?? 0] ?? 0n);
  return after.map((live, row) => live & held[row]);
}

/** A call or a return in assembly is taken to read the argument registers that were written for nothing else. */
function readsOf(effects: CodeFunction['effects'], writes: readonly bigint[]): bigint[] {
  let unread = 0n;
  return effects.map((each, row) => {
    const reads = setOf(each?.reads ?? []) | (each?.kind === 'call' ? unread & ARGUMENTS : 0n);
    unread = each?.kind === 'call' ? 0n : (unread & ~reads) | (each?.mnemonic ? writes[row] : 0n);
    return reads;
  });
}

function writesExec({ mnemonic, writes }: Effects): boolean {
  return mnemonic !== undefined && writes.some((register) => register.startsWith('exec'));
}

/**
 * Lanes that are switched off skip the code up to the next write of EXEC, even where the branch around it was dropped.
 * This gives the row at which they rejoin, by the row at which they part.
 */
function bypassesOf(effects: CodeFunction['effects']): Map<number, number> {
  const bypasses = new Map<number, number>();
  let parting: number | undefined;
  effects.forEach((each, row) => {
    if (/^s_c?branch/.test(each?.mnemonic ?? '')) parting = undefined;
    if (!each || !writesExec(each)) return;
    if (parting !== undefined) bypasses.set(parting, row);
    parting = /^s_or_(?:b|saveexec)/.test(each.mnemonic ?? '') ? undefined : row;
  });
  return bypasses;
}

/** A register that some path reads before any write holds nothing until it is first written, unless it is an input. */
function mayHoldValues({ listing }: CodeFunction, writes: readonly bigint[], liveOnEntry: bigint): bigint[] {
  const { blocks } = listing;
  const held = writes.map(() => 0n);
  const predecessors = predecessorsOf(listing);
  const inputs = liveOnEntry & (SCALARS | ARGUMENTS);
  for (let hasChanged = true; hasChanged;) {
    hasChanged = false;
    blocks.forEach(({ start, end }, index) => {
      let set = predecessors[index].reduce((all, from) => all | held[blocks[from].end - 1], index === 0 ? inputs : 0n);
      for (let row = start; row < end; row++) {
        set |= writes[row];
        hasChanged ||= held[row] !== set;
        held[row] = set;
      }
    });
  }
  return held;
}
