/** A notation for writing expansions as formulas: `x.mul(y).add(1)` builds IR at a site, in reading order. */
import { numberToFloat, type FloatFormat } from '../support/float.ts';
import { Builder } from './builder.ts';
import { splitBlock } from './cfg-edits.ts';
import { floatConstant, intConstant, poisonConstant, splatConstant } from './constants.ts';
import { foldInstruction } from './fold/fold.ts';
import type { Instruction } from './instruction.ts';
import type { BinaryOpcode, CastOpcode, FloatPredicate, IntPredicate } from './opcodes.ts';
import { addIncoming } from './phi.ts';
import { I1, I32, intType, scalarOf, vectorType, withScalar, type Type } from './types.ts';
import type { Value } from './value.ts';

/** A number stands for a constant of the other operand's type. */
export type TermLike = Term | number | bigint;

/** One trip round a loop: the next values of its variables, and whether to go round again. */
export interface Trip {
  readonly next: readonly Term[];
  readonly again: Term;
}

/** The place just before an instruction that is being expanded. */
export class Site {
  readonly inst: Instruction;
  builder: Builder;
  private readonly folds: boolean;

  /** Constants fold on the way, unless the formula is to be seen as it was written. */
  constructor(inst: Instruction, { folds = true } = {}) {
    this.inst = inst;
    this.folds = folds;
    this.builder = Builder.before(inst);
  }

  term(value: Value): Term {
    return new Term(this, value);
  }

  constant(type: Type, value: number | bigint): Term {
    const scalar = scalarOf(type);
    if (scalar.kind !== 'float') return this.term(intConstant(type, value));
    return this.term(
      splatConstant(type, floatConstant(scalar, numberToFloat(scalar.format as FloatFormat, Number(value)))),
    );
  }

  /** A new instruction, or the constant that this site folds it to. */
  made(inst: Instruction): Term {
    return this.folds ? this.term(inst).folded() : this.term(inst);
  }

  vector(elements: readonly Term[]): Term {
    const empty = this.term(poisonConstant(vectorType(elements[0].type, elements.length)));
    return elements.reduce(
      (vector, { value }, at) => this.made(this.builder.insertElement(vector.value, value, at)),
      empty,
    );
  }

  /** Builds a loop of one block, and gives its variables' last values. It is skipped unless `enter` holds. */
  loop(name: string, initial: readonly Term[], body: (...variables: Term[]) => Trip, enter?: Term): Term[] {
    const before = this.inst.block;
    const after = splitBlock(this.inst, `${name}.end`);
    const block = before.function.createBlock(`${name}.loop`, after, this.inst);
    before.terminator.erase();
    if (enter) Builder.atEnd(before, this.inst).condBr(enter.value, block, after);
    else Builder.atEnd(before, this.inst).br(block);

    this.builder = Builder.atEnd(block, this.inst);
    const phis = initial.map(({ value }) => this.builder.phi(value.type, [{ value, block: before }]));
    const { next, again } = body(...phis.map((phi) => this.term(phi)));
    phis.forEach((phi, at) => addIncoming(phi, next[at].value, block));
    this.builder.condBr(again.value, block, after);

    this.builder = Builder.before(this.inst);
    return next.map(({ value }, at) => {
      const entries = [
        { value: initial[at].value, block: before },
        { value, block },
      ];
      return this.term(enter ? this.builder.phi(value.type, entries) : value);
    });
  }
}

export class Term {
  readonly site: Site;
  readonly value: Value;

  constructor(site: Site, value: Value) {
    this.site = site;
    this.value = value;
  }

  get type(): Type {
    return this.value.type;
  }

  /** Of the value, or of each element. */
  get bits(): number {
    return this.site.builder.module.layout.sizeInBits(scalarOf(this.type));
  }

  get isFloat(): boolean {
    return scalarOf(this.type).kind === 'float';
  }

  /** Of a term that was just made, and that nothing uses yet. */
  folded(): Term {
    if (this.value.kind !== 'instruction') return this;
    const constant = foldInstruction(this.value);
    if (!constant || constant.kind === 'expression') return this;
    this.value.erase();
    return this.site.term(constant);
  }

  /** Names a term that was just made. */
  named(name: string): Term {
    if (this.value.kind === 'instruction') this.value.setName(name);
    return this;
  }

  like(other: TermLike): Term {
    return other instanceof Term ? other : this.site.constant(this.type, other);
  }

  apply(opcode: BinaryOpcode, other: TermLike): Term {
    return this.site.made(this.site.builder.binary(opcode, this.value, this.like(other).value));
  }

  add(other: TermLike): Term {
    return this.apply(this.isFloat ? 'fadd' : 'add', other);
  }

  sub(other: TermLike): Term {
    return this.apply(this.isFloat ? 'fsub' : 'sub', other);
  }

  mul(other: TermLike): Term {
    return this.apply(this.isFloat ? 'fmul' : 'mul', other);
  }

  and(other: TermLike): Term {
    return this.apply('and', other);
  }

  or(other: TermLike): Term {
    return this.apply('or', other);
  }

  xor(other: TermLike): Term {
    return this.apply('xor', other);
  }

  shl(amount: TermLike): Term {
    return amount === 0 ? this : this.apply('shl', amount);
  }

  lshr(amount: TermLike): Term {
    return amount === 0 ? this : this.apply('lshr', amount);
  }

  ashr(amount: TermLike): Term {
    return amount === 0 ? this : this.apply('ashr', amount);
  }

  negate(): Term {
    return this.isFloat ? this.site.made(this.site.builder.fneg(this.value)) : this.like(0).sub(this);
  }

  /** All ones for a negative integer, else zero. */
  sign(): Term {
    return this.ashr(this.bits - 1);
  }

  icmp(predicate: IntPredicate, other: TermLike): Term {
    return this.site.made(this.site.builder.icmp(predicate, this.value, this.like(other).value));
  }

  fcmp(predicate: FloatPredicate, other: TermLike): Term {
    return this.site.made(this.site.builder.fcmp(predicate, this.value, this.like(other).value));
  }

  /** This is the condition. */
  choose(ifTrue: Term, ifFalse: TermLike): Term {
    return this.site.made(this.site.builder.select(this.value, ifTrue.value, ifTrue.like(ifFalse).value));
  }

  /** A vector keeps its length. */
  cast(opcode: CastOpcode, scalar: Type): Term {
    const type = withScalar(this.type, scalar);
    return type === this.type ? this : this.site.made(this.site.builder.cast(opcode, this.value, type));
  }

  resize(bits: number, signed = false): Term {
    return this.cast(bits < this.bits ? 'trunc' : signed ? 'sext' : 'zext', intType(bits));
  }

  asInteger(): Term {
    return this.cast('bitcast', intType(this.bits));
  }

  /** `llvm.<name>`, where the arguments and the result all have this type. */
  call(name: string, ...others: TermLike[]): Term {
    return this.intrinsic(name, [this.type], this.type, ...others.map((other) => this.like(other)));
  }

  intrinsic(name: string, overloads: readonly Type[], result: Type, ...others: Term[]): Term {
    const args = [this, ...others].map(({ value }) => value);
    return this.site.made(this.site.builder.intrinsic(`llvm.${name}`, overloads, result, args));
  }

  fma(factor: TermLike, addend: TermLike): Term {
    return this.call('fma', factor, addend);
  }

  /** This float times 2 to the power of an `i32`. */
  ldexp(exponent: Term): Term {
    return this.intrinsic('ldexp', [this.type, I32], this.type, exponent);
  }

  isInClass(classes: number): Term {
    return this.intrinsic('is.fpclass', [this.type], withScalar(this.type, I1), this.site.constant(I32, classes));
  }

  element(index: number | Value): Term {
    return this.site.made(this.site.builder.extractElement(this.value, index));
  }

  /** For a value that the expansion branches on: the operation itself would only have passed poison on. */
  freeze(): Term {
    return this.site.made(this.site.builder.freeze(this.value));
  }

  /** A scalar is its own only element. */
  elements(): Term[] {
    return this.type.kind === 'vector' ? Array.from({ length: this.type.length }, (_, at) => this.element(at)) : [this];
  }
}
