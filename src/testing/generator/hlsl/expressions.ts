// Expressions with exactly one right value. Floats stay small and whole, so no order of rounding can matter, and an
// `int` never overflows. None has a side effect.

import type { Random } from '../../../compiler/support/random.ts';
import { listOf, numeric, randomNumeric, randomPart, scalarsIn, SCALARS, spell } from './types.ts';
import type { Named, Numeric, Scalar, Type } from './types.ts';

export interface PureFunction extends Named {
  readonly parameters: readonly Type[];
}

export interface Names {
  readonly readable: readonly Named[];
  readonly functions: readonly PureFunction[];
  readonly isStatic?: boolean;
}

const LIMITS = { int: 1009, float: 61 } as const;

export class Expressions {
  private readonly random: Random;
  private readonly names: Names;
  private readonly isHlsl2021: boolean;

  constructor(random: Random, names: Names, isHlsl2021: boolean) {
    this.random = random;
    this.names = names;
    this.isHlsl2021 = isHlsl2021;
  }

  /** An initialiser, which for an aggregate may be a list. */
  initialiser(type: Type, depth: number): string {
    if (type.kind === 'numeric') return this.number(type, depth);
    const whole = this.random.chance(0.4) ? this.existing(type, depth) : undefined;
    if (whole) return whole;
    if (type.kind === 'struct' && this.random.chance(0.2)) return `(${type.name})${this.random.below(3)}`;
    const scalars = scalarsIn(type);
    const items: string[] = [];
    while (scalars.length > 0) {
      const alike = scalars.slice(0, 4).findIndex((scalar) => scalar !== scalars[0]);
      const [scalar, ...others] = scalars.splice(
        0,
        this.random.between(1, alike < 0 ? Math.min(4, scalars.length) : alike),
      );
      items.push(this.number(numeric(scalar, others.length + 1), Math.min(depth, 1) - 1));
    }
    return `{ ${items.join(', ')} }`;
  }

  /** A variable, a part of one or a call, if there is one of this type. */
  existing(type: Type, depth: number): string | undefined {
    const { random, names } = this;
    // DXC jumbles an array of matrices that it copies out of a constant buffer.
    if (type.kind === 'array' && type.element.kind === 'numeric' && type.element.rows > 1) return undefined;
    const callees = depth > 0 ? names.functions.filter((fn) => spell(fn.type) === spell(type)) : [];
    if (callees.length > 0 && random.chance(0.5)) {
      const { name, parameters } = random.pick(callees);
      const args = parameters.map((parameter) => this.value(parameter, depth - 1));
      if (args.every((arg) => arg !== undefined)) return `${name}(${args.join(', ')})`;
    }
    for (let tries = names.readable.length > 0 ? 12 : 0; tries > 0; tries--) {
      for (let part: Named | undefined = random.pick(names.readable); part; part = this.partOf(part)) {
        if (spell(part.type) === spell(type)) return part.name;
      }
    }
    return undefined;
  }

  value(type: Type, depth: number): string | undefined {
    return type.kind === 'numeric' ? this.number(type, depth) : this.existing(type, depth);
  }

  partOf(whole: Named): Named | undefined {
    const { random, names } = this;
    const indices = names.readable.filter(({ type }) => spell(type) === 'uint');
    const isVariable = (limit: number): boolean => limit > 1 && indices.length > 0 && random.chance(0.4);
    return randomPart(random, whole, (limit) =>
      isVariable(limit) ? `${random.pick(indices).name} % ${limit}` : `${random.below(limit)}`,
    );
  }

  number(type: Numeric, depth: number): string {
    const { random } = this;
    if (depth <= 0 || random.chance(0.2))
      return (random.chance(0.85) && this.existing(type, depth)) || this.literal(type);
    const forms = [...this.anyForms(type, depth - 1), ...this.ownForms(type, depth - 1)];
    return random.pick(forms)();
  }

  /** Brings a result back into range. */
  tame(type: Numeric, text: string): string {
    if (type.scalar === 'uint' || type.scalar === 'bool') return `(${text})`;
    const whole = `(${spell({ ...type, scalar: 'int' })})(${text}) % ${LIMITS[type.scalar]}`;
    return type.scalar === 'int' ? `(${whole})` : `((${spell(type)})(${whole}))`;
  }

  private literal(type: Numeric): string {
    const { random } = this;
    const spellings: Record<Scalar, () => string> = {
      int: () => `${random.between(-40, 40)}`,
      uint: () => `${random.chance(0.3) ? random.word() : random.below(40)}u`,
      float: () => `${random.between(-9, 9)}.0${random.pick(['', 'f'])}`,
      bool: () => `${random.chance(0.5)}`,
    };
    return `${spell(type)}(${listOf(type.rows * type.columns, spellings[type.scalar]).join(', ')})`;
  }

  private ownForms(type: Numeric, depth: number): (() => string)[] {
    if (type.scalar === 'float') return this.float(type, depth);
    if (type.scalar === 'bool') return this.bool(type, depth);
    return type.scalar === 'int' ? this.int(type, depth) : this.uint(type, depth);
  }

  private anyForms(type: Numeric, depth: number): (() => string)[] {
    const { random } = this;
    const { scalar, rows, columns } = type;
    const same = (): string => this.number(type, depth);
    // In a static variable's initialiser, DXC truncates a constant matrix wrongly.
    const mayTruncate = rows === 1 || !this.names.isStatic;
    const forms = [
      (): string => `(${this.number(numeric('bool'), depth)} ? ${same()} : ${same()})`,
      (): string => this.converted(type, depth),
      (): string =>
        `((${spell(type)})${this.number(random.chance(0.5) || !mayTruncate ? numeric(scalar) : numeric(scalar, 4, rows > 1 ? 4 : 1), depth)})`,
    ];
    if (rows > 1) {
      forms.push(
        () => `transpose(${this.number(numeric(scalar, rows, columns), depth)})`,
        () => `${spell(type)}(${listOf(rows, () => this.number(numeric(scalar, columns), depth - 1)).join(', ')})`,
      );
    } else {
      const from = numeric(scalar, random.between(2, 4));
      const choice = (): string => this.number({ ...type, scalar: 'bool' }, depth);
      forms.push(
        () => `${this.number(from, depth)}.${listOf(columns, () => 'rgba'[random.below(from.columns)]).join('')}`,
        () => (this.isHlsl2021 ? `select(${choice()}, ${same()}, ${same()})` : `(${choice()} ? ${same()} : ${same()})`),
      );
    }
    return forms;
  }

  private converted(type: Numeric, depth: number): string {
    const from = { ...type, scalar: this.random.pick(SCALARS) };
    let text = this.number(from, depth);
    if (from.scalar === 'uint' && type.scalar !== 'bool') text = `(${text} % 1000u)`;
    if (from.scalar === 'float' && type.scalar === 'uint') text = `abs(${text})`;
    return this.tame(type, `(${spell(type)})${text}`);
  }

  private integerForms(type: Numeric, depth: number): (() => string)[] {
    const { random } = this;
    const same = (): string => this.number(type, depth);
    const one = type.scalar === 'uint' ? '1u' : '1';
    return [
      () => `${same()} ${random.pick(['+', '-', '*', '&', '|', '^'])} ${same()}`,
      () => `${same()} ${random.pick(['+', '-', '*'])} ${this.number(numeric(type.scalar), depth)}`,
      () => `${same()} ${random.pick(['/', '%'])} (${same()} | ${one})`,
      () => `${same()} >> ${this.shiftAmount(type, depth)}`,
      () => `~${same()}`,
      () => `${random.pick(['min', 'max'])}(${same()}, ${same()})`,
      () => `mad(${same()}, ${same()}, ${same()})`,
      ...this.products(type, depth),
    ];
  }

  /** DXC does not wrap an amount that it works out early, nor any for a matrix. */
  private shiftAmount(type: Numeric, depth: number): string {
    const isLate = type.rows === 1 && this.names.readable.some(({ name }) => name === 'lane');
    return isLate ? `(${this.number(type, depth)} + (${type.scalar})lane)` : `(${this.number(type, depth)} & 31)`;
  }

  private products(type: Numeric, depth: number): (() => string)[] {
    const { scalar, rows, columns } = type;
    const inner = this.random.between(2, 4);
    const of = (width: number, height = 1): string => this.number(numeric(scalar, width, height), depth);
    if (columns === 1) return [() => `dot(${of(inner)}, ${of(inner)})`];
    if (rows > 1) return [() => `mul(${of(inner, rows)}, ${of(columns, inner)})`];
    return [() => `mul(${of(inner)}, ${of(columns, inner)})`, () => `mul(${of(inner, columns)}, ${of(inner)})`];
  }

  private tamed(type: Numeric, forms: readonly (() => string)[]): (() => string)[] {
    return forms.map((form) => () => this.tame(type, form()));
  }

  private int(type: Numeric, depth: number): (() => string)[] {
    const same = (): string => this.number(type, depth);
    const signOf = (): string => `sign(${this.number({ ...type, scalar: this.random.pick(['int', 'float']) }, depth)})`;
    return this.tamed(type, [...this.integerForms(type, depth), () => `-${same()}`, () => `abs(${same()})`, signOf]);
  }

  private uint(type: Numeric, depth: number): (() => string)[] {
    const same = (): string => this.number(type, depth);
    const counts = (): string =>
      `${this.random.pick(['countbits', 'reversebits', 'firstbitlow', 'firstbithigh'])}(${same()})`;
    const bits = (): string => `asuint(${this.number({ ...type, scalar: 'int' }, depth)})`;
    return this.tamed(type, [
      ...this.integerForms(type, depth),
      () => `${same()} << ${this.shiftAmount(type, depth)}`,
      bits,
      ...(type.rows > 1 ? [] : [counts]),
    ]);
  }

  private float(type: Numeric, depth: number): (() => string)[] {
    const { random } = this;
    const same = (): string => this.number(type, depth);
    const size = random.between(2, 3);
    const forms = [
      (): string => `${same()} ${random.pick(['+', '-', '*'])} ${same()}`,
      (): string => `${random.pick(['floor', 'ceil', 'round', 'trunc'])}(${same()} * 0.25)`,
      // DXC folds the `frac` of a negative constant wrongly.
      (): string => `frac(abs(${same()}) / 8) * 8`,
      (): string => `${random.pick(['saturate', 'abs', '-'])}(${same()} / 8) * 8`,
      (): string => `${random.pick(['min', 'max', 'step'])}(${same()}, ${same()})`,
      (): string => `${random.pick(['mad', 'lerp'])}(${same()}, ${same()}, ${same()})`,
      (): string => `clamp(${same()}, -5, 7)`,
      (): string => `fmod(${same()}, 4)`,
      ...this.products(type, depth),
    ];
    if (spell(type) === 'float3') forms.push(() => `${random.pick(['cross', 'reflect'])}(${same()}, ${same()})`);
    if (spell(type) === 'float') forms.push(() => `determinant(${this.number(numeric('float', size, size), depth)})`);
    return this.tamed(type, forms);
  }

  private bool(type: Numeric, depth: number): (() => string)[] {
    const { random } = this;
    const same = (): string => this.number(type, depth);
    const compared = { ...type, scalar: random.pick(SCALARS.filter((scalar) => scalar !== 'bool')) };
    const compare = (): string =>
      `(${this.number(compared, depth)} ${random.pick(['<', '<=', '>', '>=', '==', '!='])} ${this.number(compared, depth)})`;
    const forms = [compare, compare, compare, (): string => `(!${same()})`];
    if (type.columns === 1)
      forms.push(() => `${random.pick(['any', 'all'])}(${this.number(randomNumeric(random), depth)})`);
    const hasOperators = type.columns === 1 || !this.isHlsl2021;
    forms.push(() =>
      hasOperators
        ? `(${same()} ${random.pick(['&&', '||'])} ${same()})`
        : `${random.pick(['and', 'or'])}(${same()}, ${same()})`,
    );
    return forms;
  }
}
