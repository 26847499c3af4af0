/**
 * Phis. Their registers are chosen before any code is selected, since a loop reads them before their inputs exist.
 * A uniform phi is scalar unless its inputs are expected in VGPRs, as the results of float arithmetic are.
 */
import { knownBits, maxUnsigned } from '../../../analysis/known-bits.ts';
import { reachableFrom } from '../../../graph/orders.ts';
import type { Block } from '../../../ir/block.ts';
import { intrinsicName } from '../../../ir/calls.ts';
import { isUndefOrPoison } from '../../../ir/constants.ts';
import { isOp, type Instruction } from '../../../ir/instruction.ts';
import { incomingValue, type Phi } from '../../../ir/phi.ts';
import { branchCondition } from '../../../ir/terminators.ts';
import { F32, I1, I32, scalarOf } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { Bank } from '../isa/opcode.ts';
import { addIncoming } from '../mir/builder.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { bankOf, UNDEF, type Operand } from '../mir/operand.ts';
import { areScalar, isConstantWord, UNDEFINED, wordCount, wordsOf, type Words } from './emit/words.ts';
import { asBool, asWords, isHeldInPairs, leafSlots, packWords, type Leaf } from './leaves.ts';
import { inputsOf, type Selector } from './selector.ts';

const TAKES_MASKS = /^llvm\.amdgcn\.(else|if\.break|loop|end\.cf)$/;
const SCALAR_RESULTS = /^llvm\.amdgcn\.(readfirstlane|readlane|ballot|[if]cmp)$/;
const FLOAT_ARITHMETIC = new Set(['fadd', 'fsub', 'fmul', 'fdiv', 'fpext', 'fptrunc', 'uitofp', 'sitofp']);

/** What the scalar unit does on f32, where it does floats at all. */
const SCALAR_FLOAT_OPERATIONS =
  /^(f(add|sub|mul)|[su]itofp|llvm\.(fma|fmuladd|m..num|floor|ceil|trunc|rint|roundeven))$/;

function staysScalar(inst: Instruction): boolean {
  return inst.type === F32 && SCALAR_FLOAT_OPERATIONS.test(intrinsicName(inst) ?? inst.opcode);
}

export class PhiSelector {
  private readonly s: Selector;
  /** For each leaf of a phi, one machine phi for every two words. */
  private readonly parts = new Map<Phi, MachineInstr[][]>();
  /** The phis that carry saved EXEC masks, which belong to the wave whatever uniformity says. */
  private readonly savedMasks: ReadonlySet<Value>;
  private readonly inVgprs: ReadonlySet<Value>;

  constructor(s: Selector, blocks: readonly Block[]) {
    this.s = s;
    const instructions = s.fn.source.instructions();
    const masks = instructions.filter((inst) => TAKES_MASKS.test(intrinsicName(inst) ?? '')).flatMap(inputsOf);
    this.savedMasks = reachableFrom<Value>(
      masks.filter(({ type }) => type !== I1),
      (value) => (isOp(value, 'phi') ? value.operands() : []),
    );
    this.inVgprs = reachableFrom<Value>(
      instructions.filter((inst) => s.uniformity.isUniform(inst) && this.needsVectorUnit(inst)),
      (value) => value.users().filter(passesBankOn),
    );
    for (const block of blocks) for (const phi of block.phis()) if (!this.isAlias(phi)) this.create(phi);
  }

  /** Defines the phis that need no register of their own, once their input has been selected. */
  enter(block: Block): void {
    const { s } = this;
    for (const phi of block.phis()) {
      if (this.parts.has(phi)) continue;
      const packed = s.packedPhis.get(phi.operand(0));
      if (packed) s.packedPhis.set(phi, packed);
      else s.define(phi, s.leaves(phi.operand(0)));
    }
  }

  /** Gives the phis of a block's successors their inputs from it. */
  leave(block: Block): void {
    const { s } = this;
    for (const successor of new Set(block.successors())) {
      for (const phi of successor.phis()) {
        const parts = this.parts.get(phi);
        if (!parts) continue;
        s.from = phi;
        const incoming = s.leaves(incomingValue(phi, block));
        const leaves = s.packedPhis.has(phi) ? [packWords(s, incoming, phi.type)] : incoming;
        parts.forEach((machinePhis, index) => {
          machinePhis.forEach((part, at) =>
            addIncoming(part, this.inputFor(part, leaves[index], at), s.blockFor(block)),
          );
        });
      }
    }
  }

  private inputFor(part: MachineInstr, leaf: Leaf, at: number): Operand {
    const { s } = this;
    const words = part.modifiers.perLane ? [asBool(s, leaf).mask] : asWords(s, leaf).slice(2 * at, 2 * at + 2);
    if (words.every((word) => word === UNDEFINED)) return UNDEF;
    if (words.every(isConstantWord)) return s.source(words);
    const isScalarPair = words.every((word) => word.kind === 'tuple' && areScalar(word));
    return isScalarPair ? s.source(words) : s.tuple(words, bankOf(part.defs[0]));
  }

  /** After a loop that lanes leave one by one, even a phi with one input has work to do. */
  private isAlias(phi: Phi): boolean {
    if (phi.operandCount !== 1) return false;
    const condition = branchCondition(phi.data.blocks[0].terminator);
    const followsDivergentLoop = condition !== undefined && intrinsicName(condition) === 'llvm.amdgcn.loop';
    return this.savedMasks.has(phi) || !followsDivergentLoop;
  }

  private needsVectorUnit(inst: Instruction): boolean {
    if (inst.is('load')) return !this.s.scalarLoads.has(inst);
    if (this.s.has('s_add_f32') && staysScalar(inst)) return false;
    const isFloatCall = inst.is('call') && scalarOf(inst.type).kind === 'float' && passesBankOn(inst);
    return FLOAT_ARITHMETIC.has(inst.opcode) || (isFloatCall && intrinsicName(inst) !== 'llvm.fabs');
  }

  private bankFor(phi: Phi): Bank {
    if (this.savedMasks.has(phi)) return 'sgpr';
    return this.s.uniformity.isDivergent(phi) || this.inVgprs.has(phi) ? 'vgpr' : 'sgpr';
  }

  private create(phi: Phi): void {
    const { s } = this;
    s.from = phi;
    s.output = s.blockFor(phi.block).edit();
    const bank = this.bankFor(phi);
    const isPacked = isHeldInPairs(phi.type, s.subtarget);
    const slots = isPacked ? [{ type: phi.type, bits: s.layout.sizeInBits(phi.type) }] : leafSlots(s, phi.type);
    const parts = slots.map(({ type, bits }) => {
      if (type === I1) return [s.append('phi', [s.fn.createMask()], [], { perLane: true })];
      const count = wordCount(bits);
      return Array.from({ length: Math.ceil(count / 2) }, (_, at) =>
        s.append('phi', [s.fn.createTuple(bank, Math.min(2, count - 2 * at))], []),
      );
    });
    const leafOf = (machinePhis: MachineInstr[], index: number): Leaf =>
      slots[index].type === I1 ? { mask: machinePhis[0].defs[0] } : this.wordsOf(phi, machinePhis);
    this.parts.set(phi, parts);
    if (isPacked) s.packedPhis.set(phi, this.wordsOf(phi, parts[0]));
    else s.define(phi, parts.map(leafOf));
  }

  private wordsOf(phi: Phi, machinePhis: readonly MachineInstr[]): Words {
    const words = machinePhis.flatMap(({ defs }) => wordsOf(defs[0]));
    if (phi.type === I32) this.s.knowing(words[0], { possible: Number(maxUnsigned(knownBits(phi))) | 0 });
    return words;
  }
}

/**
 * Whether a VGPR operand leaves the result in a VGPR. A phi with an undefined input stays scalar: in a VGPR, the lanes
 * that brought nothing would differ from the rest, and the value could no longer be read from any one lane.
 */
function passesBankOn(user: Instruction): boolean {
  if (user.is('phi')) return !user.operands().some(isUndefOrPoison);
  return !user.is('fptoui') && !user.is('fptosi') && !SCALAR_RESULTS.test(intrinsicName(user) ?? '');
}
