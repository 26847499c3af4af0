/** Operations across the lanes of a wave, and on the wave itself. */
import type { Instruction } from '../../../../ir/instruction.ts';
import { FLOAT_PREDICATES, INT_PREDICATES } from '../../../../ir/opcodes.ts';
import { spellDppPattern } from '../../isa/dpp.ts';
import { maskOpcode } from '../../isa/opcodes.ts';
import { lowBits } from '../../isa/word-bits.ts';
import { hex } from '../../mir/format-modifiers.ts';
import { immediate, M0, sameRegisters, type Tuple } from '../../mir/operand.ts';
import { ALWAYS } from '../emit/booleans.ts';
import { compare } from '../emit/compares.ts';
import {
  areScalar,
  isConstantWord,
  UNDEFINED,
  wordCount,
  wordsOf,
  ZERO,
  type Word,
  type Words,
} from '../emit/words.ts';
import { asBool, packWords, unpackWords, type Leaf } from '../leaves.ts';
import { inputsOf, type Rule, type Rules, type Selector } from '../selector.ts';
import { compareFloatValues } from './floats.ts';

/** `llvm.amdgcn.icmp` numbers its predicates from here. */
const FIRST_INT_PREDICATE = 32;
const WORKGROUP_BARRIER = -1;

/** Applies `operate` to each word of the inputs at `positions`, which have the type of the result. */
function wordByWord(positions: number[], operate: (s: Selector, words: Word[], args: Word[]) => Word): Rule {
  return (s, inst) => {
    const inputs = inputsOf(inst);
    const values = positions.map((at) => packWords(s, s.leaves(inputs[at]), inst.type));
    const args = inputs.filter((_, at) => !positions.includes(at)).map((input) => s.word(input));
    const results = values[0].map((_, at) =>
      operate(
        s,
        values.map((words) => words[at]),
        args,
      ),
    );
    return unpackWords(s, results, inst.type);
  };
}

function ballot(s: Selector, inst: Instruction, condition: Leaf): Words[] {
  const { mask } = asBool(s, condition);
  const lanes =
    isConstantWord(mask) && mask.value === 0 ? [] : wordsOf(s.op(maskOpcode('s_and', s.subtarget), [mask, s.exec]));
  return [Array.from({ length: wordCount(s.bitsOf(inst)) }, (_, at) => lanes[at] ?? ZERO)];
}

/**
 * Some front ends ask for the active lanes by reading EXEC. Other registers hold nothing that a program can rely on.
 */
function readRegister(s: Selector, inst: Instruction): Words[] {
  const argument = inst.operand(1);
  const name = argument.kind === 'metadata' && argument.metadata.kind === 'node' ? argument.metadata.operands[0] : null;
  const isLowHalf = name?.kind === 'string' && name.text === 'exec_lo' && s.bitsOf(inst) === 32;
  const isWhole = name?.kind === 'string' && name.text === 'exec' && s.bitsOf(inst) === 64;
  if (!isLowHalf && !isWhole) s.refuse('Reconverge reads by name only exec, as an i64, and exec_lo, as an i32');
  return ballot(s, inst, ALWAYS);
}

function ballotOfIntegers(s: Selector, inst: Instruction): Words[] {
  const [a, b, code] = inputsOf(inst);
  const predicate =
    INT_PREDICATES[s.immediateArgument(code) - FIRST_INT_PREDICATE] ?? s.refuse('this is no integer predicate');
  return ballot(s, inst, compare(s, predicate, s.words(a), s.words(b), s.bitsOf(a)));
}

function ballotOfFloats(s: Selector, inst: Instruction): Words[] {
  const [a, b, code] = inputsOf(inst);
  const predicate =
    FLOAT_PREDICATES.slice(0, -1)[s.immediateArgument(code) || -1] ?? s.refuse('this is no float predicate');
  return ballot(s, inst, compareFloatValues(s, predicate, a, b));
}

function inverseBallot(s: Selector, inst: Instruction): Leaf[] {
  const words = s.words(inst.operand(1));
  if (words.length !== s.subtarget.maskWidth) s.refuse(`this mask is not for a wave of ${s.subtarget.waveSize} lanes`);
  return [{ mask: s.tuple(words, 'sgpr') }];
}

function countLanesBelow(half: 'lo' | 'hi'): Rule {
  return (s, inst) => {
    const [mask, addend] = inputsOf(inst).map((input) => s.word(input));
    const possible = s.largest(addend) < 2 ** 30 ? lowBits(32 - Math.clz32(s.largest(addend) + 32)) : -1;
    return [[s.knowing(s.op(`v_mbcnt_${half}_u32_b32`, [mask, addend]), { possible })]];
  };
}

/** Where only one scalar source is allowed, the lane goes in M0. */
function writeLane(s: Selector, [value, old]: Word[], [lane]: Word[]): Word {
  const needsM0 = s.subtarget.constantBusLimit === 1 && !isConstantWord(lane);
  const [scalar, previous] = [s.tuple([value], 'sgpr'), s.tuple([old], 'vgpr')];
  const index = isConstantWord(lane) ? immediate(lane.value & (s.subtarget.waveSize - 1)) : lane;
  return s.op('v_writelane_b32', [scalar, needsM0 ? setM0(s, index) : index, previous]);
}

/** The instruction that reads M0 must come next. */
export function setM0(s: Selector, value: Word): Tuple {
  const source = s.toScalar(value);
  // Calls change M0, and so may inline assembly and the set-up for LDS.
  const last = s.output.findLast(
    ({ name, opcode, defs }) => defs[0] === M0 || name === 'si_call' || name === 'inline_asm' || opcode.unit === 'lds',
  );
  if (last?.defs[0] !== M0 || !sameRegisters(last.uses[0], source)) s.append('s_mov_b32', [M0], [source]);
  return M0;
}

function moveAcrossLanes(s: Selector, old: Word, value: Word, args: Word[]): Word {
  const [control, rows, banks, zeroFill] = args.map((arg) =>
    isConstantWord(arg) ? arg.value : s.refuse('DPP controls must be constants'),
  );
  if (!spellDppPattern(control, s.subtarget)) s.refuse(`${s.subtarget.cpu} has no DPP control ${hex(control)}`);
  const dpp = { pattern: control, rowMask: rows & 15, bankMask: banks & 15, readsZero: zeroFill !== 0 };
  return s.op('v_mov_b32_dpp', [value, old === UNDEFINED ? s.implicitDef('vgpr') : old], { dpp });
}

function permuteRows(name: string): Rule {
  return wordByWord([0, 1], (s, [old, value], [low, high, ...flags]) => {
    const bits = flags.map((flag) => isConstantWord(flag) && flag.value !== 0);
    return s.op(name, [value, low, high, old], { opSel: bits.includes(true) ? bits : undefined });
  });
}

/** A workgroup of one wave has nobody to wait for. */
function barrier(s: Selector): undefined {
  if (isOneWave(s)) return void s.instr('wave_barrier');
  if (s.has('s_barrier')) return void s.instr('s_barrier');
  for (const half of ['s_barrier_signal', 's_barrier_wait']) s.instr(half, [immediate(WORKGROUP_BARRIER)]);
}

function isOneWave({ fn, subtarget }: Selector): boolean {
  return fn.kind === 'kernel' && fn.maxWorkgroupSize <= subtarget.waveSize;
}

function barrierHalf(name: string): Rule {
  return (s, inst) => {
    s.require(name);
    if ((s.immediateArgument(inst.operand(1)) & 0xffff) !== (WORKGROUP_BARRIER & 0xffff))
      s.refuse("Reconverge compiles only the workgroup's own barrier, which is number -1");
    if (isOneWave(s)) return void s.instr('wave_barrier');
    return void s.instr(name, [immediate(WORKGROUP_BARRIER)]);
  };
}

export const WAVE_RULES: Rules = {
  'llvm.amdgcn.readfirstlane': wordByWord([0], (s, [word]) => s.toScalar(word)),
  'llvm.amdgcn.readlane': wordByWord([0], (s, [word], [lane]) =>
    areScalar(word) ? word : s.op('v_readlane_b32', [word, lane]),
  ),
  'llvm.amdgcn.writelane': wordByWord([0, 2], writeLane),
  'llvm.amdgcn.ballot': (s, inst) => ballot(s, inst, s.bool(inst.operand(1))),
  'llvm.read_register': readRegister,
  'llvm.amdgcn.icmp': ballotOfIntegers,
  'llvm.amdgcn.fcmp': ballotOfFloats,
  'llvm.amdgcn.inverse.ballot': inverseBallot,
  'llvm.amdgcn.mbcnt.lo': countLanesBelow('lo'),
  'llvm.amdgcn.mbcnt.hi': countLanesBelow('hi'),
  'llvm.amdgcn.ds.bpermute': wordByWord([1], (s, [word], [lane]) => s.op('ds_bpermute_b32', [lane, word])),
  'llvm.amdgcn.ds.permute': wordByWord([1], (s, [word], [lane]) => s.op('ds_permute_b32', [lane, word])),
  'llvm.amdgcn.ds.swizzle': (s, inst) => [
    [s.op('ds_swizzle_b32', [s.word(inst.operand(1))], { offset: s.immediateArgument(inst.operand(2)) & 0xffff })],
  ],
  'llvm.amdgcn.mov.dpp': wordByWord([0], (s, [word], args) => moveAcrossLanes(s, word, word, args)),
  'llvm.amdgcn.update.dpp': wordByWord([0, 1], (s, [old, word], args) => moveAcrossLanes(s, old, word, args)),
  'llvm.amdgcn.permlane16': permuteRows('v_permlane16_b32'),
  'llvm.amdgcn.permlanex16': permuteRows('v_permlanex16_b32'),
  'llvm.amdgcn.s.barrier': barrier,
  'llvm.amdgcn.s.barrier.signal': barrierHalf('s_barrier_signal'),
  'llvm.amdgcn.s.barrier.wait': barrierHalf('s_barrier_wait'),
  'llvm.amdgcn.wave.barrier': (s) => void s.instr('wave_barrier'),
};
