// Spells one instruction of machine IR as the assembly that the emulator runs. A pseudo-instruction becomes what it
// means, and not what LLVM will make of it, so that a mistake in its expansion shows at the pass that expands it.

import { refuse } from '../../../exec/wave/faults.ts';
import type { Processor } from '../../../exec/wave/processors.ts';
import { isImmediate, wordsOf, type MirInstruction } from './instruction.ts';
import { misread, mnemonicOf, spellScalar, spellVector, statement } from './spell-alu.ts';
import { isMemoryAccess, needsFrames, scratchAccess, spellMemory } from './spell-memory.ts';

export interface Context {
  readonly processor: Processor;
  readonly waveSize: 32 | 64;
  readonly labelOf: (blockNumber: string) => string;
  /** The addresses that stand in for those of the stack objects, until the program has frames. */
  readonly stackObjects: ReadonlyMap<number, number> | undefined;
}

const NO_CODE =
  /^(?:BUNDLE|KILL|IMPLICIT_DEF|FAKE_USE|DBG_\w+|(?:FAKE_)?CFI_INSTRUCTION|(?:EH|GC|ANNOTATION)_LABEL|LIFETIME_\w+|ADJCALLSTACK\w+|(?:ATOMIC|ARITH)_FENCE|MEMBARRIER|WAVE_BARRIER|SCHED_(?:GROUP_)?BARRIER|IGLP_OPT|SI_MASKED_UNREACHABLE|S_WAITCNT_lds_direct)$/;

const SAME_AS: ReadonlyMap<string, string> = new Map([
  ['SI_SPILL_S32_TO_VGPR', 'V_WRITELANE_B32'],
  ['SI_RESTORE_S32_FROM_VGPR', 'V_READLANE_B32'],
  ['S_SETPC_B64_return', 'S_SETPC_B64'],
  ['S_BARRIER_SIGNAL_IMM', 'S_BARRIER_SIGNAL'],
]);

export function hasNoCode({ opcode }: MirInstruction): boolean {
  return NO_CODE.test(opcode);
}

/** Throws a `Trap` for what it cannot spell. */
export function spellInstruction(printed: MirInstruction, context: Context): string[] {
  if (hasNoCode(printed)) return [];
  const opcode = SAME_AS.get(printed.opcode) ?? printed.opcode.replace(/_soft$/, '');
  const instruction = { ...printed, opcode, uses: printed.uses.map((operand) => resolve(operand, opcode, context)) };
  const expanded = expandPseudo(instruction, context) ?? expandSpill(instruction, context);
  if (expanded) return expanded;
  if (isMemoryAccess(opcode)) return [spellMemory(instruction, context.stackObjects === undefined)];
  if (opcode.startsWith('V_')) return [spellVector(instruction, context.processor)];
  if (opcode.startsWith('S_')) return [spellScalar(instruction, context.processor)];
  // Caches are not modelled, so their controls need no operands.
  if (/^(?:BUFFER|GLOBAL)_\w*(?:INV|WB)/.test(opcode)) return [mnemonicOf(opcode)];
  return refuse(`the emulator does not know the instruction ${opcode}`);
}

function resolve(operand: string, opcode: string, { labelOf, stackObjects }: Context): string {
  const [, kind, number] = /^%(bb|stack|fixed-stack)\.(\d+)/.exec(operand) ?? [];
  if (kind === 'bb') return labelOf(number);
  if (kind) return String((kind === 'stack' ? stackObjects?.get(Number(number)) : undefined) ?? needsFrames(operand));
  if (stackObjects && /^(?:s32|[sf]p_reg)$/.test(operand) && !opcode.startsWith('SI_SPILL'))
    needsFrames('a use of the stack pointer');
  const symbol = symbolOf(operand);
  return symbol && opcode !== 'SI_PC_ADD_REL_OFFSET' ? spellSymbol(symbol) : operand;
}

interface SymbolOperand {
  readonly name: string;
  readonly relocation: string;
  readonly offset: number;
}

function symbolOf(operand: string): SymbolOperand | undefined {
  const [, flag, name, offset = '0'] =
    /^target-flags\(amdgpu-([\w-]+)\) [@&]("[^"]*"|\S+)( [-+] \d+)?$/.exec(operand) ?? [];
  if (!flag) return undefined;
  const relocation = flag.replace('gotprel', 'gotpcrel').replace('-', '@');
  return { name, relocation, offset: Number(offset.replaceAll(' ', '')) };
}

function spellSymbol({ name, relocation, offset }: SymbolOperand, extra: number = 0): string {
  return `${name}@${relocation}${offset + extra < 0 ? '' : '+'}${offset + extra}`;
}

function expandPseudo(instruction: MirInstruction, { waveSize, stackObjects }: Context): string[] | undefined {
  const { opcode, defs, uses, implicitDefs } = instruction;
  const [result] = defs;
  switch (opcode) {
    case 'COPY':
      return copy(result, uses[0]);
    case 'V_MOV_B64_PSEUDO':
    case 'AV_MOV_B32_IMM_PSEUDO':
    case 'AV_MOV_B64_IMM_PSEUDO':
    case 'S_MOV_B64_IMM_PSEUDO':
      return copy(result, uses[0]);
    case 'V_SET_INACTIVE_B32':
      return uses.length === 5 ? [`v_cndmask_b32 ${result}, ${uses[3]}, ${uses[1]}, ${uses[4]}`] : misread(instruction);
    case 'ENTER_STRICT_WWM':
      return [`s_or_saveexec_b${waveSize} ${result}, -1`];
    case 'EXIT_STRICT_WWM':
      return [`s_mov_b${waveSize} ${result}, ${uses[0]}`];
    case 'S_GETPC_B64_pseudo':
      return [`s_getpc_b64 ${result}`];
    case 'SI_PC_ADD_REL_OFFSET':
      return addressOf(instruction);
    case 'SI_CALL': {
      const call = `s_swappc_b64 ${result}, ${uses[0]}`;
      return stackObjects ? keepingRegisters([call], implicitDefs) : [call];
    }
    case 'SI_RETURN':
      return ['s_setpc_b64 s[30:31]'];
    case 'SI_TCRETURN':
    case 'SI_TCRETURN_GFX':
      return [`s_setpc_b64 ${uses[0]}`];
    case 'S_SETREG_B32':
    case 'S_SETREG_B32_mode':
    case 'S_SETREG_IMM32_B32':
    case 'S_SETREG_IMM32_B32_mode':
      return [statement(opcode.replace('_mode', '').toLowerCase(), uses.toReversed())];
    case 'S_ENDPGM':
    case 'S_DELAY_ALU':
      return [opcode.toLowerCase()];
    case 'S_SENDMSG':
      return [`s_sendmsg ${uses[0] === '3' ? 'sendmsg(MSG_DEALLOC_VGPRS)' : uses[0]}`];
    case 'INLINEASM':
      return /^&"(?:;[^"\\]*)?"/.test(uses[0]) ? [] : refuse('inline assembly is run only once it has been printed');
    default:
      return undefined;
  }
}

/** Tuples may overlap, so the words go in the order that reads each before it is overwritten. */
function copy(to: string, from: string): string[] {
  if (from === 'scc') return [`s_cselect_b${32 * wordsOf(to).length} ${to}, 1, 0`];
  if (to === 'scc') return [`s_cmp_lg_u${32 * wordsOf(from).length} ${from}, 0`];
  if (to === from || from === 'private_rsrc_reg') return [];
  if (/\.[lh]$/.test(to)) return [`v_mov_b16 ${to}, ${from.replace(/^(s\d+)\.l$/, '$1')}`];
  const targets = wordsOf(to);
  if (/^(?:exec|vcc)$/.test(to) && !isImmediate(from)) return [`s_mov_b64 ${to}, ${from}`];
  const constant = isImmediate(from) ? from : from.startsWith('src_') && targets.length === 2 ? from : undefined;
  const sources =
    constant === undefined ? wordsOf(from) : targets.map((_, word) => `((${constant})>>${32 * word})&0xffffffff`);
  if (sources.length !== targets.length) refuse(`cannot copy ${from} to ${to}`);
  const moves = targets.map((target, at) => `${/^[va]\d/.test(target) ? 'v' : 's'}_mov_b32 ${target}, ${sources[at]}`);
  return sources.includes(targets[0]) ? moves.reverse() : moves;
}

function addressOf(instruction: MirInstruction): string[] {
  const [low, high] = instruction.uses.map(symbolOf);
  if (!low || !high) return misread(instruction);
  const [pair] = instruction.defs;
  const [first, second] = wordsOf(pair);
  // Older LLVMs have already added the distances from `s_getpc_b64` to the two literals.
  const [toLow, toHigh] = low.offset === high.offset ? [4, 12] : [0, 0];
  return [
    `s_getpc_b64 ${pair}`,
    `s_add_u32 ${first}, ${first}, ${spellSymbol(low, toLow)}`,
    `s_addc_u32 ${second}, ${second}, ${spellSymbol(high, toHigh)}`,
  ];
}

function expandSpill({ opcode, defs, uses }: MirInstruction, { waveSize }: Context): string[] | undefined {
  const [, isWholeWave, action] = /^SI_SPILL_(WWM_)?(?:V|A|AV)\d\d+_(SAVE|RESTORE)$/.exec(opcode) ?? [];
  if (!action) return undefined;
  const [register, slot, , offset] = [...defs, ...uses];
  if (/\.[lh]$/.test(register)) needsFrames('a spill of half a register');
  const name = action === 'SAVE' ? 'scratch_store_dword' : 'scratch_load_dword';
  const moves = wordsOf(register).map((word, at) => scratchAccess(name, word, Number(slot) + Number(offset) + 4 * at));
  const wake = waveSize === 32 ? 's_mov_b32 exec_lo, -1' : 's_mov_b64 exec, -1';
  return isWholeWave ? keepingRegisters([wake, ...moves], defs) : moves;
}

function keepingRegisters(code: readonly string[], results: readonly string[]): string[] {
  return [
    'keep_registers',
    ...code,
    statement(
      'restore_registers',
      results.filter((each) => /^[sva][\d[]/.test(each)),
    ),
  ];
}
