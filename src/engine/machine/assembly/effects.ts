// Which registers a line of assembly reads and writes. It goes by the conventions of the whole instruction set, and so
// has an answer for instructions that we do not know: the first operand is the result, and the others are read.

import { splitOutsideBrackets } from '../../../exec/wave/assembly/operands.ts';
import type { Effects } from '../code.ts';
import { spellRegister } from '../mir/instruction.ts';
import type { Statement } from './outline.ts';

const REGISTER =
  /(?<![\w.@$])(?:[sva]\d{1,3}(?:\.[lh])?|[sva]\[\d{1,3}(?::\d{1,3})?\]|(?:vcc|exec|flat_scratch)(?:_lo|_hi)?)(?![\w@])/g;

const NO_RESULT =
  /^(?:s_(?:cmpk?_|bitcmp|c?branch|set(?:pc|_pc|reg|_gpr)|wait|sendmsg$|barrier|rfe|prefetch|dcache|sleep)|exp(?:ort)?$|ds_gws)|_(?:store|write)(?!xchg|lane)(?:2|_|$)(?<!accvgpr_write_)|_load_lds_/;
const LDS_RESULT = /^ds_(?:read|load|b?permute|swizzle|append|consume|param|direct|ordered|bvh)|_rtn_/;
const RETURNS_OLD_VALUE = /\b(?:glc|sc0)\b|_RETURN/;
const SECOND_RESULT =
  /^v_(?:(?:add|sub|subrev)[cb]?_co_|subbrev_co_|div_scale|mad_(?:co_)?[iu]64_|swap|permlane\d+_swap)/;
/** On gfx6 to gfx8, adds under these names write a carry too, which shows in their operands. */
const MAY_CARRY = /^v_(?:add|sub|subrev|addc|subb|subbrev)_[iu]32/;
const ACCUMULATES =
  /^(?:[sv]_(?:dual_|pk_)?f?mac_|v_(?:dual_)?dot\d+(?:c|acc)_|s_(?:addk|mulk|bitset|cmov)|v_swap|v_smfmac|v_swmmac|v_permlane\d+_swap|(?:buffer|image)_atomic)/;
const WRITES_PART = /^v_(?:writelane|movreld|\w+_mix(?:lo|hi))|_d16|_dpp$/;

export function effectsOf({ mnemonic, operands }: Statement): Effects {
  const halves = operands.split('::').map((half, at) => {
    const [, name = mnemonic, rest = half] = (at > 0 && /^\s*(\w+)(.*)/.exec(half)) || [];
    return effectsOfOne(name, rest);
  });
  const isPartial = WRITES_PART.test(mnemonic) || /^v\d+\.[lh]|UNUSED_PRESERVE/.test(operands);
  return {
    mnemonic,
    reads: halves.flatMap(({ reads }) => reads),
    writes: halves.flatMap(({ writes }) => writes),
    kind: /^s_(?:swap_?pc|set_?pc|call)_/.test(mnemonic) ? 'call' : isPartial ? 'partial' : undefined,
  };
}

function effectsOfOne(mnemonic: string, text: string): Pick<Effects, 'reads' | 'writes'> {
  const operands = splitOutsideBrackets(text, ',').map((operand) =>
    (operand.match(REGISTER) ?? []).map((register) => register.replace(/\[(\d+)\]/, '$1')),
  );
  const results = resultCount(mnemonic, text, operands);
  const writes = operands.slice(0, results).flat();
  const reads = operands.slice(ACCUMULATES.test(mnemonic) ? 0 : results).flat();
  if (/^s_cbranch_vcc|^v_div_fmas|^v_dual_cndmask/.test(mnemonic)) reads.push('vcc');
  if (/^v_cmpx|_(?:save|wr)exec/.test(mnemonic)) writes.push('exec');
  return { reads, writes };
}

function resultCount(mnemonic: string, text: string, operands: readonly (readonly string[])[]): number {
  if (mnemonic.startsWith('ds_')) return Number(LDS_RESULT.test(mnemonic));
  if (NO_RESULT.test(mnemonic) || /\blds$/.test(text)) return 0;
  if (mnemonic.includes('_atomic_')) return Number(RETURNS_OLD_VALUE.test(text));
  if (mnemonic.startsWith('v_cmpx')) return Number(operands.length > 2);
  return SECOND_RESULT.test(mnemonic) || (MAY_CARRY.test(mnemonic) && operands.length > 3) ? 2 : 1;
}

/** llc notes where a register starts to count as defined although nothing writes it. */
export function effectsOfComment(line: string): Effects | undefined {
  const register = /^\s*; implicit-def: (\$\w+)/.exec(line)?.[1];
  return register === undefined ? undefined : { mnemonic: undefined, reads: [], writes: [spellRegister(register)] };
}
