// Turns a seed into a compute shader in HLSL that ends and has exactly one right result.

import { Random } from '../../../compiler/support/random.ts';
import { Expressions, type PureFunction } from './expressions.ts';
import { block, expressionsIn, leave, observe, withVariables, type Context, type Procedure } from './statements.ts';
import { BUFFER_SCALARS, declaration, listOf, numeric, randomType, SCALARS, spell } from './types.ts';
import type { Named, Scalar, Struct } from './types.ts';

export interface GeneratedShader {
  readonly text: string;
  /** For DXC and for us. */
  readonly flags: readonly string[];
  /** A launch file's contents. */
  readonly launch: object;
}

const LANES = 4;
/** More than any generated buffer takes. */
const BUFFER_WORDS = 4096;

const PRELUDE = [
  'RWStructuredBuffer<uint> Hashes : register(u0);',
  'static uint hash = 1;',
  ...listOf(
    4,
    (last) => `void note(int${last + 1} x) { ${listOf(last + 1, (at) => `hash = hash * 31 + x[${at}];`).join(' ')} }`,
  ),
];

export function generateShader(seed: number, size = 2): GeneratedShader {
  return new ProgramWriter(new Random(seed), size).write();
}

class ProgramWriter {
  private readonly random: Random;
  private readonly size: number;
  private readonly lines = [...PRELUDE];
  private context: Context;

  constructor(random: Random, size: number) {
    this.random = random;
    this.size = size;
    let names = 0;
    const empty = { structs: [], functions: [], procedures: [], readable: [], writable: [] };
    this.context = { ...empty, random, isHlsl2021: random.chance(0.7), freshName: (prefix) => `${prefix}${names++}` };
  }

  write(): GeneratedShader {
    const { random, lines } = this;
    const element = this.struct(BUFFER_SCALARS);
    const constants = this.variables('c', 4, BUFFER_SCALARS);
    lines.push(
      `cbuffer Constants : register(b0) { ${constants.map((each) => `${declaration(random, each)};`).join(' ')} };`,
      `StructuredBuffer<${element.name}> Given : register(t0);`,
      `RWStructuredBuffer<${element.name}> Written : register(u1);`,
    );
    for (let left = random.below(3); left > 0; left--) this.struct(SCALARS);
    this.extend({ readable: [...constants, { name: 'Given[1]', type: element }] });
    const statics = this.statics();
    for (let left = random.between(1, 4); left > 0; left--) {
      if (random.chance(0.5)) this.pureFunction(statics);
      else this.procedure();
    }
    this.main(element, statics);

    const flags = ['-T', `cs_6_${random.pick([0, 2, 6])}`, '-HV', this.context.isHlsl2021 ? '2021' : '2018'];
    if (random.chance(0.2)) flags.push('-Zpr');
    const floats = (): object => ({ type: 'f32', buffer: listOf(BUFFER_WORDS, () => random.between(-20, 20)) });
    const zeros = (length: number): object => ({ type: 'u32', buffer: listOf(length, () => 0) });
    const resources = { b0: floats(), t0: floats(), u0: zeros(LANES), u1: zeros(BUFFER_WORDS) };
    return { text: `${lines.join('\n')}\n`, flags, launch: { resources } };
  }

  /** Adds to what later code can name. */
  private extend({
    structs = [],
    functions = [],
    procedures = [],
    readable = [],
    writable = [],
  }: Partial<Context>): void {
    const { context } = this;
    this.context = {
      ...context,
      structs: [...context.structs, ...structs],
      functions: [...context.functions, ...functions],
      procedures: [...context.procedures, ...procedures],
      readable: [...context.readable, ...readable],
      writable: [...context.writable, ...writable],
    };
  }

  private variables(prefix: string, most: number, scalars = SCALARS): Named[] {
    const { random, context } = this;
    return listOf(random.between(1, most), () => ({
      name: context.freshName(prefix),
      type: randomType(random, context.structs, scalars),
    }));
  }

  private struct(scalars: readonly Scalar[]): Struct {
    const { random, context } = this;
    const base = context.structs.length > 0 && random.chance(0.3) ? random.pick(context.structs) : undefined;
    // DXC copies a struct of nothing but matrices out of a constant buffer wrongly.
    const own = [
      ...this.variables('f', 3, scalars),
      { name: context.freshName('f'), type: numeric(random.pick(scalars)) },
    ];
    const struct: Struct = { kind: 'struct', name: context.freshName('S'), fields: [...(base?.fields ?? []), ...own] };
    const method = { owner: struct, name: context.freshName('method'), parameters: [] };
    const fields = own.map((field) => `  ${declaration(random, field)};`);
    const body = block(withVariables({ ...context, procedures: [] }, ...struct.fields), 0);
    this.lines.push(
      `struct ${struct.name}${base ? ` : ${base.name}` : ''} {`,
      ...fields,
      `void ${method.name}()`,
      ...body,
      '};',
    );
    this.extend({ structs: [struct], procedures: [method] });
    return struct;
  }

  /** Gives those that can change. */
  private statics(): Named[] {
    return this.variables('g', 3).filter((variable) => {
      const isConstant = this.random.chance(0.4);
      // DXC transposes a constant that initialises a static matrix of the other orientation, so none states its own.
      const isPlain =
        variable.type.kind === 'numeric' ||
        (variable.type.kind === 'array' && variable.type.element.kind === 'numeric');
      const names = { ...this.context, readable: this.random.chance(0.5) ? this.context.readable : [], isStatic: true };
      const value = isPlain
        ? new Expressions(this.random, names, this.context.isHlsl2021).initialiser(variable.type, 1)
        : undefined;
      const initialiser = value ?? `(${spell(variable.type)})${this.random.below(3)}`;
      const declared = declaration(this.random, variable).replace(/^\w+_major /, '');
      this.lines.push(`static ${isConstant ? 'const ' : ''}${declared} = ${initialiser};`);
      this.extend({ readable: [variable], writable: isConstant ? [] : [variable] });
      return !isConstant;
    });
  }

  private pureFunction(statics: readonly Named[]): void {
    const { random, context } = this;
    const parameters = this.variables('p', 3);
    const drawn = randomType(random, context.structs);
    const type = drawn.kind === 'array' ? drawn.element : drawn;
    const fn: PureFunction = { name: context.freshName('pure'), type, parameters: parameters.map((each) => each.type) };
    const readable = context.readable.filter((variable) => !statics.includes(variable));
    const inside = withVariables({ ...context, readable, writable: [], result: type }, ...parameters);
    const list = parameters.map((parameter) => declaration(random, parameter)).join(', ');
    this.lines.push(`${spell(type)} ${fn.name}(${list})`, ...block(inside, this.size - 1, leave));
    this.extend({ functions: [fn] });
  }

  private procedure(): void {
    const { random, context } = this;
    const parameters = this.variables('p', 3).map((each) => ({
      ...each,
      direction: random.pick(['in', 'out', 'inout'] as const),
    }));
    const procedure: Procedure = { name: context.freshName('act'), parameters };
    const firsts = parameters.flatMap(({ name, type, direction }) => {
      const first = { name: context.freshName('t'), type };
      return direction === 'out'
        ? [
            `${declaration(random, first)} = ${expressionsIn(context).initialiser(type, 1)};`,
            `${name} = ${first.name};`,
          ]
        : [];
    });
    const list = parameters.map((parameter) => `${parameter.direction} ${declaration(random, parameter)}`).join(', ');
    this.lines.push(
      `void ${procedure.name}(${list}) {`,
      ...firsts,
      ...block(withVariables(context, ...parameters), this.size - 1),
      '}',
    );
    this.extend({ procedures: [procedure] });
  }

  private main(element: Struct, statics: readonly Named[]): void {
    const own = { name: 'Written[lane]', type: element };
    this.extend({
      readable: [
        { name: 'lane', type: numeric('uint') },
        { name: 'Given[lane]', type: element },
      ],
    });
    const body = block(withVariables(this.context, own), this.size + 1, ({ writable }) =>
      writable.filter(({ name }) => name.startsWith('v')).flatMap(observe),
    );
    this.lines.push(
      'void body(uint lane)',
      ...body,
      `[numthreads(${LANES}, 1, 1)]`,
      'void main(uint lane : SV_GroupIndex) {',
      '  body(lane);',
      ...statics.flatMap(observe),
      '  Hashes[lane] = hash;',
      '}',
    );
  }
}
