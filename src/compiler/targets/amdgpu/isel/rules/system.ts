/** Intrinsics that are one instruction or none: hints, traps, hardware registers and special arithmetic. */
import type { Instruction } from '../../../../ir/instruction.ts';
import { AddressSpace } from '../../address-spaces.ts';
import { immediate, symbol, type Immediate } from '../../mir/operand.ts';
import { compareWord } from '../emit/compares.ts';
import { constantWords, wordCount, wordsOf, ZERO, type Words } from '../emit/words.ts';
import { leafSlots, packWords, unpackWords } from '../leaves.ts';
import { inputsOf, type Rule, type Rules, type Selector } from '../selector.ts';
import { aperture } from './casts.ts';
import { direct } from './floats.ts';
import { setM0 } from './wave.ts';

/** The codes that the trap handler knows. */
const TRAP = 2;
const DEBUG_TRAP = 3;

// prettier-ignore
const HINTS = [
  'assume', 'donothing', 'sideeffect', 'prefetch', 'lifetime.start', 'lifetime.end', 'invariant.end', 'var.annotation',
  'experimental.noalias.scope.decl', 'dbg.value', 'dbg.declare', 'dbg.label', 'dbg.assign', 'pseudoprobe', 'fake.use',
  'amdgcn.unreachable', 'amdgcn.sched.barrier', 'amdgcn.sched.group.barrier', 'amdgcn.iglp.opt',
  'experimental.convergence.entry', 'experimental.convergence.anchor', 'experimental.convergence.loop',
];

// prettier-ignore
const IDENTITIES = [
  'expect', 'expect.with.probability', 'ssa.copy', 'arithmetic.fence', 'launder.invariant.group', 'strip.invariant.group',
  'annotation', 'ptr.annotation',
];

const INTEGER_OPERATIONS = {
  'mul.u24': 'v_mul_u32_u24',
  'mul.i24': 'v_mul_i32_i24',
  'mulhi.u24': 'v_mul_hi_u32_u24',
  'mulhi.i24': 'v_mul_hi_i32_i24',
  sffbh: 'v_ffbh_i32',
  alignbyte: 'v_alignbyte_b32',
  perm: 'v_perm_b32',
  lerp: 'v_lerp_u8',
  'sad.u8': 'v_sad_u8',
  'sad.u16': 'v_sad_u16',
  'msad.u8': 'v_msad_u8',
};

const HIGH_HALVES: Partial<Record<string, string>> = {
  v_mul_u32_u24: 'v_mul_hi_u32_u24',
  v_mul_i32_i24: 'v_mul_hi_i32_i24',
};

const PACKED_OPERATIONS = {
  'cvt.pkrtz': 'v_cvt_pkrtz_f16_f32',
  'cvt.pk.i16': 'v_cvt_pk_i16_i32',
  'cvt.pk.u16': 'v_cvt_pk_u16_u32',
  'cvt.pk.u8': 'v_cvt_pk_u8_f32',
  'cvt.pknorm.i16': 'v_cvt_pknorm_i16_f32',
  'cvt.pknorm.u16': 'v_cvt_pknorm_u16_f32',
  fdot2: 'v_dot2_f32_f16',
  sdot2: 'v_dot2_i32_i16',
  udot2: 'v_dot2_u32_u16',
  sdot4: 'v_dot4_i32_i8',
  udot4: 'v_dot4_u32_u8',
  sdot8: 'v_dot8_i32_i4',
  udot8: 'v_dot8_u32_u4',
};

function shortConstant(s: Selector, inst: Instruction): Immediate {
  return immediate(s.immediateArgument(inst.operand(1)) & 0xffff);
}

/** An instruction whose operands are 16-bit constants. */
function control(name: string): Rule {
  return (s, inst) => {
    const constants = inputsOf(inst).map((input) => immediate(s.immediateArgument(input) & 0xffff));
    return s.instr(name, constants).defs.map(wordsOf);
  };
}

/** The 24-bit multiplies may ask for both halves of the product. */
function integerOperation(name: string): Rule {
  return (s, inst) => {
    if (s.bitsOf(inst) === 32) return direct(name)(s, inst);
    const high = HIGH_HALVES[name] ?? s.refuse('Reconverge compiles this operation only on 32 bits');
    const factors = inputsOf(inst).map((input) => s.word(input));
    return [[s.op(name, factors), s.op(high, factors)]];
  };
}

function trap(s: Selector, code: number): undefined {
  if (s.subtarget.platform !== 'hsa') s.refuse('Reconverge compiles a trap only for HSA, which has a handler for it');
  s.instr('s_trap', [immediate(code)]);
}

function sendMessage(name: string): Rule {
  return (s, inst) => {
    setM0(s, s.word(inst.operand(2)));
    return void s.instr(name, [shortConstant(s, inst)]);
  };
}

/** A number that the driver fills in when it links the code. */
function relocatedConstant(s: Selector, inst: Instruction): Words[] {
  const argument = inst.operand(1);
  const name = argument.kind === 'metadata' && argument.metadata.kind === 'node' ? argument.metadata.operands[0] : null;
  if (name?.kind !== 'string') s.refuse('this needs the name of a symbol, as metadata');
  return [[s.op('s_mov_b32', [{ ...symbol(name.text), relocation: 'abs32@lo' }])]];
}

/** An entry point has no caller, and the frames of callers are not chained. */
function returnAddress(s: Selector, inst: Instruction): Words[] {
  const isKnown = s.fn.kind === 'function' && s.immediateArgument(inst.operand(1)) === 0;
  return [isKnown ? wordsOf(s.fn.input('returnAddress')) : [ZERO, ZERO]];
}

function isInSegment(space: number): Rule {
  return (s, inst) => [compareWord(s, 'eq', s.words(inst.operand(1))[1], aperture(s, space))];
}

/** Each value fills one register. A fourth argument asks for saturation. */
function packedOperation(name: string): Rule {
  return (s, inst) => {
    const inputs = inputsOf(inst);
    const sources = inputs.slice(0, 3).flatMap((input) => packWords(s, s.leaves(input), input.type));
    const clamp = inputs.length > 3 && s.immediateArgument(inputs[3]) !== 0;
    return unpackWords(s, [s.op(name, sources, { clamp })], inst.type);
  };
}

const prefixed = (prefix: string, entries: [string, Rule][]): Rules =>
  Object.fromEntries(entries.map(([name, rule]) => [prefix + name, rule]));

export const SYSTEM_RULES: Rules = {
  ...prefixed(
    'llvm.',
    HINTS.map((name) => [name, () => undefined]),
  ),
  ...prefixed(
    'llvm.',
    IDENTITIES.map((name) => [name, (s, inst) => s.leaves(inst.operand(1))]),
  ),
  ...prefixed(
    'llvm.amdgcn.',
    Object.entries(INTEGER_OPERATIONS).map(([name, opcode]) => [name, integerOperation(opcode)]),
  ),
  ...prefixed(
    'llvm.amdgcn.',
    Object.entries(PACKED_OPERATIONS).map(([name, opcode]) => [name, packedOperation(opcode)]),
  ),
  'llvm.invariant.start': () => [[ZERO, ZERO]],
  'llvm.trap': (s) => trap(s, TRAP),
  'llvm.ubsantrap': (s) => trap(s, TRAP),
  'llvm.debugtrap': (s) => trap(s, DEBUG_TRAP),
  'llvm.readcyclecounter': control('s_memtime'),
  'llvm.readsteadycounter': control('s_memrealtime'),
  'llvm.amdgcn.s.memtime': control('s_memtime'),
  'llvm.amdgcn.s.memrealtime': control('s_memrealtime'),
  'llvm.amdgcn.s.getpc': control('s_getpc_b64'),
  'llvm.amdgcn.s.getreg': control('s_getreg_b32'),
  'llvm.amdgcn.s.sleep': control('s_sleep'),
  'llvm.amdgcn.s.nop': control('s_nop'),
  'llvm.amdgcn.s.setprio': control('s_setprio'),
  'llvm.amdgcn.s.sethalt': control('s_sethalt'),
  'llvm.amdgcn.s.dcache.inv': control('s_dcache_inv'),
  'llvm.amdgcn.s.dcache.inv.vol': control('s_dcache_inv_vol'),
  'llvm.amdgcn.s.dcache.wb': control('s_dcache_wb'),
  'llvm.amdgcn.s.dcache.wb.vol': control('s_dcache_wb_vol'),
  'llvm.amdgcn.buffer.wbinvl1': control('buffer_wbinvl1'),
  'llvm.amdgcn.buffer.wbinvl1.vol': control('buffer_wbinvl1_vol'),
  'llvm.amdgcn.s.waitcnt': (s) => void s.emit('memory_wait', [], { wait: { vm: 0, lgkm: 0, exp: 0 } }),
  'llvm.amdgcn.s.setreg': (s, inst) => void s.instr('s_setreg_b32', [shortConstant(s, inst), s.word(inst.operand(2))]),
  'llvm.amdgcn.s.sendmsg': sendMessage('s_sendmsg'),
  'llvm.amdgcn.s.sendmsghalt': sendMessage('s_sendmsghalt'),
  'llvm.amdgcn.cvt.off': direct('v_cvt_off_f32_i4'),
  'llvm.amdgcn.reloc.constant': relocatedConstant,
  'llvm.returnaddress': returnAddress,
  'llvm.stepvector': (s, inst) =>
    leafSlots(s, inst.type).map(({ bits }, at) => constantWords(BigInt(at), wordCount(bits))),
  'llvm.amdgcn.is.shared': isInSegment(AddressSpace.local),
  'llvm.amdgcn.is.private': isInSegment(AddressSpace.private),
  'llvm.amdgcn.endpgm': control('s_endpgm_early'),
};
