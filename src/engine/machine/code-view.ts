// The Assembly view of another compiler's code.

import { reachableFrom } from '../../compiler/graph/orders.ts';
import type { Answer, Assembly, AssemblyLine, Holder } from '../../protocol/index.ts';
import { viewListing } from '../views/listing.ts';
import type { Code, CodeFunction } from './code.ts';
import { countsOf, liveAfter, namesIn, predecessorsOf, setOf } from './liveness.ts';
import { meaningOf } from './meanings.ts';

const NOT_ALLOCATED = { unavailable: 'This code still has virtual registers, so there are none to count.' };

/** For one function, or the whole text. */
export function viewCode(code: Code, functionName: string | null): Answer<Assembly> {
  const { caveat } = code;
  if (functionName !== null) {
    const fn = code.functionNamed(functionName);
    if (!fn) return { unavailable: `@${functionName} has no machine code here.` };
    return fn.summary ? { lines: linesOf(code, fn), summaries: [fn.summary], caveat } : NOT_ALLOCATED;
  }
  const functions = code.functionNames.flatMap((name) => code.functionNamed(name) ?? []);
  const lines = code.lines.map((text): AssemblyLine => ({ text }));
  for (const fn of functions) {
    linesOf(code, fn).forEach((line, row) => {
      const at = fn.lineNumbers[row] - 1;
      if (line.id !== undefined && lines[at].text.trim() === line.text.trim()) lines[at] = line;
    });
  }
  return { lines, summaries: functions.flatMap(({ summary }) => summary ?? []), caveat };
}

function linesOf({ kind }: Code, fn: CodeFunction): AssemblyLine[] {
  const live = fn.summary && liveAfter(fn);
  return viewListing({ kind, listing: fn.listing }).lines.map((line, row) => {
    const mnemonic = fn.effects[row]?.mnemonic;
    if (mnemonic === undefined || !live) return line;
    return { ...line, pressure: countsOf(live[row]), meaning: meaningOf(mnemonic), mnemonic };
  });
}

/** The registers that are live after an instruction, grouped by the nearest instruction that wrote them. */
export function holdersIn(code: Code, functionName: string | null, id: number): Answer<{ holders: Holder[] }> {
  for (const name of functionName === null ? code.functionNames : [functionName]) {
    const fn = code.functionNamed(name);
    const row = fn?.listing.ids.indexOf(id) ?? -1;
    if (fn?.summary && row >= 0) return { holders: holdersAt(fn, row).sort((a, b) => b.vgprs - a.vgprs) };
  }
  return { unavailable: 'This is not an instruction of the assembly.' };
}

function holdersAt(fn: CodeFunction, row: number): Holder[] {
  const { listing, effects } = fn;
  const holders: Holder[] = [];
  let unexplained = liveAfter(fn)[row];
  for (const at of rowsBackFrom(fn, row)) {
    const set = effects[at]?.mnemonic ? unexplained & setOf(effects[at].writes) : 0n;
    if (set === 0n) continue;
    unexplained &= ~set;
    const registers = namesIn(set);
    holders.push({
      id: listing.ids[at],
      name: effects[at]?.writes.find((written) => setOf([written]) & set) ?? registers[0],
      operation: effects[at]?.mnemonic,
      span: listing.origins.at(at)?.span,
      registers,
      vgprs: countsOf(set).vgprs,
    });
  }
  if (unexplained === 0n) return holders;
  return [...holders, { name: 'on entry', registers: namesIn(unexplained), vgprs: countsOf(unexplained).vgprs }];
}

function* rowsBackFrom({ listing }: CodeFunction, row: number): Generator<number> {
  const { blocks } = listing;
  const home = blocks.findIndex(({ start, end }) => start <= row && row < end);
  if (home < 0) return;
  const predecessors = predecessorsOf(listing);
  for (let at = row; at >= blocks[home].start; at--) yield at;
  for (const index of reachableFrom(predecessors[home], (block) => predecessors[block])) {
    for (let at = blocks[index].end - 1; at >= blocks[index].start; at--) yield at;
  }
}
