// What an instruction does, in one line, under any of its spellings.

import type { Opcode } from '../../compiler/targets/amdgpu/isa/opcode.ts';
import { allOpcodes } from '../../compiler/targets/amdgpu/isa/opcodes.ts';

/** Families that our backend has no use for, and so does not describe. */
const FAMILIES: readonly (readonly [RegExp, string])[] = [
  [/^v_dual_/, 'two vector operations that are issued together, one on each side of ::'],
  [/^s_(?:set_)?inst_prefetch/, 'a hint of how far ahead to fetch instructions'],
  [/^s_wait_\w*cnt/, 'waits until no more than this many operations of its kind are in flight'],
  [/^s_\w+_saveexec_/, 'copies EXEC to the result, and then combines the source into EXEC'],
  [/^s_load_/, 'loads into SGPRs, from one address for the whole wave'],
  [/^v_s_/, 'a transcendental operation on one value for the whole wave'],
  [/^v_swap_/, 'exchanges two registers'],
  [/^v_(?:fma|mad)_mix/, 'a multiply-add of singles, any of whose sources may be a half'],
  [/^ds_\w+(?:2st64|_2addr_stride64)_/, 'reaches two places in LDS; its offsets count rows of 64 elements'],
  [/_(?:load|read)\w*_d16/, 'loads into one half of a register, and leaves the other alone'],
  [/_(?:store|write)\w*_d16_hi/, 'stores from the high half of a register'],
  [/^copy$/, 'copies registers; a later pass makes moves of it'],
  [/^si_call$/, 'calls the function at an address'],
  [/^si_return$/, 'returns to the caller'],
  [/^si_pc_add_rel_offset$/, 'works out the address of a function or of data'],
  [/^si_spill_/, 'keeps a register elsewhere for a while, or fetches it back'],
];

let bySpelling: Map<string, Opcode> | undefined;

export function opcodeSpelled(mnemonic: string): Opcode | undefined {
  if (!bySpelling) {
    const opcodes = [...allOpcodes().values()].filter(({ unit }) => unit !== 'pseudo');
    // Where two opcodes are spelled alike, the one whose own name that is comes last, and wins.
    bySpelling = new Map([
      ...opcodes.flatMap((opcode) =>
        [opcode.spelling ?? [], Object.values(opcode.respellings ?? {})].flat().map((each) => [each, opcode] as const),
      ),
      ...opcodes.map((opcode) => [opcode.name, opcode] as const),
    ]);
  }
  return bySpelling.get(mnemonic.replace(/(?:_e32|_e64)?(?:_sdwa|_dpp)?$/, ''));
}

export function meaningOf(mnemonic: string): string | undefined {
  if (!mnemonic.startsWith('v_cmpx_'))
    return opcodeSpelled(mnemonic)?.description ?? FAMILIES.find(([pattern]) => pattern.test(mnemonic))?.[1];
  const compare = opcodeSpelled(mnemonic.replace('cmpx', 'cmp'));
  return compare && `${compare.description}; the result becomes EXEC`;
}
