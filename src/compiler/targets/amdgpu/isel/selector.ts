/** The state of instruction selection in one function, and the form of its rules. */
import { uniformity, type Uniformity } from '../../../analysis/uniformity.ts';
import type { Block } from '../../../ir/block.ts';
import { constantMember, isConstant, type Constant } from '../../../ir/constants.ts';
import type { DataLayout } from '../../../ir/data-layout.ts';
import { isLocal, type Argument } from '../../../ir/function.ts';
import { isGlobal, type Global } from '../../../ir/globals.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { LocalTable } from '../../../ir/local-tables.ts';
import { partsHeldBy } from '../../../ir/source-variables.ts';
import { I1, memberCount, scalarOf, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { defined } from '../../../support/assert.ts';
import { AddressSpace } from '../address-spaces.ts';
import type { Preload } from '../mir/abi.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import { hasSourceModifiers, immediate, registersOf, symbol, type Tuple } from '../mir/operand.ts';
import { symbolName } from '../mir/symbols.ts';
import { ALWAYS, NEVER, type Bool } from './emit/booleans.ts';
import { Emitter } from './emit/emitter.ts';
import { constantWords, UNDEFINED, wordCount, wordsOf, ZERO, type Word, type Words } from './emit/words.ts';
import { asBool, asWords, isBool, leafSlots, unpackWords, type Leaf } from './leaves.ts';
import type { ModulePlan } from './module-plan.ts';
import { QuadOperands } from './quad-operands.ts';
import { findScalarLoads } from './scalar-loads.ts';

/** Emits the code of an instruction, and gives its value. */
export type Rule = (s: Selector, inst: Instruction) => readonly Leaf[] | undefined;
/** Rules by opcode or intrinsic name. */
export type Rules = Readonly<Record<string, Rule>>;

/** A pointer as the sum `base + index + offset`, in the parts that memory instructions add for free. */
export interface Address {
  readonly base: Words;
  /** If present, it is in VGPRs and `base` is scalar. */
  readonly index?: Words;
  readonly offset: number;
  /** `base + index`. */
  readonly sum: Words;
}

export class Selector extends Emitter {
  readonly plan: ModulePlan;
  readonly layout: DataLayout;
  readonly uniformity: Uniformity;
  /** The loads that the scalar unit may do. */
  readonly scalarLoads: ReadonlySet<Instruction>;
  readonly quadOperands: QuadOperands;
  readonly blocks: LocalTable<MachineBlock>;
  readonly addresses = new Map<Value, Address>();
  /** Phis of packed vectors. No vector code may stand at the head of their block, so each use unpacks them. */
  readonly packedPhis = new Map<Value, Words>();
  /** What a callable function gets from its caller in place of the hardware's preloaded registers. */
  readonly inherited = new Map<Preload, Tuple>();
  /** In whole-quad mode, the lanes that are not just helpers. */
  livePixels: Bool | undefined = undefined;
  /** The element of vector operands that an `elementwise` rule is working on. */
  element = 0;
  private readonly values: LocalTable<readonly Leaf[]>;

  constructor(fn: MachineFunction, plan: ModulePlan) {
    super(fn);
    this.plan = plan;
    this.blocks = new LocalTable(fn.source);
    this.values = new LocalTable(fn.source);
    this.layout = fn.source.module.layout;
    this.uniformity = uniformity(fn.source);
    this.quadOperands = new QuadOperands(fn.source, this.uniformity);
    this.scalarLoads = findScalarLoads(fn, this.uniformity);
  }

  blockFor(block: Block): MachineBlock {
    return defined(this.blocks.get(block), 'a reachable block');
  }

  define(value: Argument | Instruction, leaves: readonly Leaf[]): void {
    this.values.set(value, leaves);
    if (value.variables) leaves.forEach((leaf, lane) => this.holdVariables(leaf, value, lane));
    if (value.name === '') return;
    for (const leaf of leaves) {
      for (const register of registersOf(isBool(leaf) ? [leaf.mask] : leaf)) {
        if (!this.fn.valueNames.has(register)) this.fn.valueNames.set(register, value.name);
      }
    }
  }

  leaves(value: Value): readonly Leaf[] {
    const known = isLocal(value) ? this.values.get(value) : undefined;
    if (known) return known;
    if (isConstant(value)) return this.constantLeaves(value);
    const packed = this.packedPhis.get(value);
    return packed ? unpackWords(this, packed, value.type) : this.refuse('this operand has no value in registers');
  }

  /** A scalar, or the current element of a vector. */
  leaf(value: Value): Leaf {
    return this.leaves(value)[value.type.kind === 'vector' ? this.element : 0];
  }

  words(value: Value): Words {
    return asWords(this, this.leaf(value));
  }

  word(value: Value): Word {
    return this.words(value)[0];
  }

  bool(value: Value): Bool {
    return asBool(this, this.leaf(value));
  }

  /** The width of a scalar, or of a vector's element. */
  bitsOf({ type }: { readonly type: Type }): number {
    return this.layout.sizeInBits(scalarOf(type));
  }

  /** An operand that the instruction encodes, and that therefore has to be a constant. */
  immediateArgument(value: Value | undefined): number {
    if (value?.kind !== 'int') this.refuse('an argument of this intrinsic must be a constant integer');
    return Number(BigInt.asIntN(32, value.value));
  }

  preload(role: Preload): Tuple {
    if (this.fn.kind === 'kernel') return this.fn.input(role);
    return (
      this.inherited.get(role) ??
      this.refuse('Reconverge gives launch values only to kernels and the functions that they call')
    );
  }

  private holdVariables(leaf: Leaf, value: Value, lane: number): void {
    const parts = partsHeldBy(value, lane);
    (isBool(leaf) ? [leaf.mask] : leaf).forEach((word, index, words) => {
      if (word.kind !== 'tuple' || hasSourceModifiers(word)) return;
      const held = words.length > 1 ? parts.map((part) => ({ ...part, word: index })) : parts;
      for (const register of word.registers) this.fn.addVariables(register, held);
    });
  }

  private constantLeaves(constant: Constant): Leaf[] {
    if (isGlobal(constant)) return [this.addressOfGlobal(constant)];
    switch (constant.kind) {
      case 'int':
        if (constant.type === I1) return [constant.value === 0n ? NEVER : ALWAYS];
        return [constantWords(constant.signed, wordCount(constant.type.bits))];
      case 'float':
        return [constantWords(constant.bits, wordCount(constant.type.bits))];
      case 'aggregate':
        return Array.from({ length: memberCount(constant.type) }, (_, index) =>
          this.constantLeaves(defined(constantMember(constant, index), 'a member')),
        ).flat();
      case 'zero':
      case 'undef':
      case 'poison': {
        const word = constant.kind === 'zero' ? ZERO : UNDEFINED;
        return leafSlots(this, constant.type).map(({ type, bits }) =>
          type === I1 ? { mask: word } : Array.from({ length: wordCount(bits) }, () => word),
        );
      }
      default:
        return this.refuse(
          constant.kind === 'expression'
            ? 'constant expressions must first be expanded by amdgpu-codegenprepare'
            : 'Reconverge cannot compile the address of a block',
        );
    }
  }

  private addressOfGlobal(global: Global): Words {
    const space = global.type.kind === 'pointer' ? global.type.addressSpace : AddressSpace.flat;
    if (space === AddressSpace.local) {
      const address = this.plan.ldsAddress(this.fn.source, global);
      return [immediate(address ?? this.refuse(`Reconverge cannot give @${global.name} a fixed place in LDS here`))];
    }
    if (space === AddressSpace.private || space === AddressSpace.region || this.bitsOf(global) > 64) {
      this.refuse(`Reconverge cannot compile globals in address space ${space}`);
    }
    const words = wordsOf(this.value('global_address', [symbol(symbolName(global))]));
    return words.slice(0, wordCount(this.bitsOf(global)));
  }
}

/** Makes a rule for scalars and vectors from one for scalars. An `i1` result may be given as a word. */
export function elementwise(rule: (s: Selector, inst: Instruction) => Leaf): Rule {
  return (s, inst) => {
    const leaves = leafSlots(s, inst.type).map(({ type }, element) => {
      s.element = element;
      const leaf = rule(s, inst);
      return type === I1 ? asBool(s, leaf) : leaf;
    });
    s.element = 0;
    return leaves;
  };
}

/** The operands of an instruction, or the arguments of a call. */
export function inputsOf(inst: Instruction): Value[] {
  return inst.is('call') ? inst.operands().slice(1, 1 + inst.data.argumentCount) : inst.operands();
}
