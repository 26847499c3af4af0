/**
 * Turns the remaining simple pseudo-instructions into real ones, or into nothing.
 *
 * Upstream: ExpandPostRAPseudos.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import { isInlineInteger } from '../isa/constants.ts';
import { hasOpcode, opcodeNamed } from '../isa/opcodes.ts';
import { registerIndex, M0_INDEX, physicalRegister, VCC_INDEX } from '../isa/registers.ts';
import { rewriteInstructions, type MachineBuilder } from '../mir/builder.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import {
  bankOf,
  concat,
  immediate,
  isAgpr,
  isVgpr,
  M0,
  OFF,
  slice,
  startsAtSgpr,
  type Operand,
  type SymbolOperand,
  type Tuple,
} from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';
import { isLocalSymbol } from '../mir/symbols.ts';

export const expandPseudos: MachinePass = machinePass({
  name: 'postrapseudos',
  summary: 'Turn copies and addresses into real instructions',
  explanation:
    'A copy becomes the move that suits its registers, and the address of a global is computed from the program counter.',
  form: 'physical',
  run(fn) {
    rewriteInstructions(fn, (instr, builder) => {
      if (instr.name === 'copy') return expandCopy(instr, builder);
      if (instr.name === 'global_address') emitAddress(builder, instr.defs[0], instr.uses[0] as SymbolOperand);
      return instr.name === 'global_address' || instr.name === 'implicit_def' || instr.name === 'wave_barrier';
    });
    if (fn.subtarget.ldsNeedsM0) openLds(fn);
  },
});

function expandCopy(copy: MachineInstr, builder: MachineBuilder): boolean {
  const [destination] = copy.defs;
  const previous = builder.output.at(-1);
  const move = moveFor(destination, copy.uses[0]);
  const wide = WIDE_MOVES[move];
  if (previous?.name === move && wide && hasOpcode(wide, builder.fn.subtarget) && tryToWiden(previous, copy, wide))
    return true;
  copy.setOpcode(opcodeNamed(move));
  return false;
}

const WIDE_MOVES: Partial<Record<string, string>> = { s_mov_b32: 's_mov_b64', v_mov_b32: 'v_mov_b64' };

function moveFor(destination: Tuple, source: Operand): string {
  if (isAgpr(destination)) return isAgpr(source) ? 'v_accvgpr_mov_b32' : 'v_accvgpr_write_b32';
  if (isVgpr(destination)) return isAgpr(source) ? 'v_accvgpr_read_b32' : 'v_mov_b32';
  return destination.registers.length === 2 ? 's_mov_b64' : 's_mov_b32';
}

/** Makes one 64-bit move of two that fill the halves of a pair. */
function tryToWiden(low: MachineInstr, high: MachineInstr, name: string): boolean {
  const destination = asPair(low.defs[0], high.defs[0]);
  const [a, b] = [low.uses[0], high.uses[0]];
  const isConstant =
    a.kind === 'immediate' && b.kind === 'immediate' && isInlineInteger(a.value) && b.value === a.value >> 31;
  const source = isConstant ? a : asPair(a, b);
  if (!destination || !source) return false;
  low.become(opcodeNamed(name), [destination], [isConstant ? immediate(a.value) : source]);
  return true;
}

function asPair(low: Operand, high: Operand): Tuple | undefined {
  if (low.kind !== 'tuple' || high.kind !== 'tuple' || high.registers.length !== 1) return undefined;
  const [bank, index] = [bankOf(low), registerIndex(low.registers[0])];
  const startsPair = index % 2 === 0 && (bank === 'vgpr' || index <= VCC_INDEX);
  return startsPair && high.registers[0] === physicalRegister(bank, index + 1) ? concat(low, high) : undefined;
}

/** Each relocation counts from its own literal, which lies some bytes past the address that `s_getpc` gives. */
function emitAddress(builder: MachineBuilder, result: Tuple, target: SymbolOperand): void {
  const global = builder.fn.source.module.find(target.name);
  const isDirect = !global || isLocalSymbol(global);
  const [relocation, offset] = isDirect ? ['rel32', target.offset] : ['gotpcrel32', 0];
  const add = (low: Operand, high: Operand): void => {
    builder.append('s_add_u32', [slice(result, 0)], [slice(result, 0), low]);
    builder.append('s_addc_u32', [slice(result, 1)], [slice(result, 1), high]);
  };
  builder.append('s_getpc_b64', [result], []);
  const { hasShortPc } = builder.fn.subtarget;
  if (hasShortPc) builder.append('s_sext_i32_i16', [slice(result, 1)], [slice(result, 1)]);
  const literal = offset + (hasShortPc ? 8 : 4);
  add(
    { ...target, relocation: `${relocation}@lo`, offset: literal },
    { ...target, relocation: `${relocation}@hi`, offset: literal + 8 },
  );
  if (isDirect) return;
  builder.append('s_load_dwordx2', [result], [result, OFF]);
  if (target.offset !== 0) add(immediate(target.offset), immediate(target.offset >> 31));
}

/** Sets M0 to -1, which lifts the limit on LDS addresses: once if nothing else changes it, or else wherever needed. */
function openLds(fn: MachineFunction): void {
  const changesM0 = ({ name, defs }: MachineInstr): boolean =>
    name === 's_swappc_b64' || defs.some((def) => startsAtSgpr(def, M0_INDEX));
  const usesLds = ({ opcode }: MachineInstr): boolean => opcode.memory?.space === 'lds';
  const users = fn.blocks.filter((block) => block.instructions.some(usesLds));
  if (users.length > 1 && !fn.instructions().some(changesM0)) {
    fn.blocks[0].edit().unshift(fn.createInstr('s_mov_b32', [M0], [immediate(-1)], fn.source));
    return;
  }
  let openIn: MachineBlock | undefined;
  rewriteInstructions(fn, (instr, builder, block) => {
    if (changesM0(instr)) openIn = undefined;
    if (usesLds(instr) && openIn !== block) {
      builder.append('s_mov_b32', [M0], [immediate(-1)]);
      openIn = block;
    }
    return false;
  });
}
