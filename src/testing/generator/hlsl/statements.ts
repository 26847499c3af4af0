// The statements of generated HLSL. Every loop ends, and every variable is initialised.

import type { Random } from '../../../compiler/support/random.ts';
import { Expressions, type PureFunction } from './expressions.ts';
import {
  declaration,
  leavesOf,
  listOf,
  numeric,
  randomType,
  spell,
  type Named,
  type Struct,
  type Type,
} from './types.ts';

/** It has effects, so it is only called as a statement. */
export interface Procedure {
  /** For a method, the struct that it belongs to. */
  readonly owner?: Struct;
  readonly name: string;
  readonly parameters: readonly (Named & { readonly direction: 'in' | 'out' | 'inout' })[];
}

export interface Context {
  readonly random: Random;
  readonly isHlsl2021: boolean;
  readonly structs: readonly Struct[];
  readonly functions: readonly PureFunction[];
  readonly procedures: readonly Procedure[];
  readonly readable: readonly Named[];
  readonly writable: readonly Named[];
  /** Of a pure function. Any other returns nothing. */
  readonly result?: Type;
  readonly isInLoop?: boolean;
  freshName(prefix: string): string;
}

const DEPTH = 2;

export function expressionsIn(context: Context): Expressions {
  return new Expressions(context.random, context, context.isHlsl2021);
}

export function withVariables(context: Context, ...variables: readonly Named[]): Context {
  return { ...context, readable: [...context.readable, ...variables], writable: [...context.writable, ...variables] };
}

/** Folds a value into the result, through `note`, which the program declares. */
export function observe(value: Named): string[] {
  return leavesOf(value).flatMap(({ name, type: { rows, columns } }) =>
    listOf(rows, (row) => `note((int${columns})${name}${rows > 1 ? `[${row}]` : ''});`),
  );
}

/** `last` gives the statements that end it, which see its variables. */
export function block(outer: Context, size: number, last: (context: Context) => string[] = () => []): string[] {
  const { random } = outer;
  let context = outer;
  const lines: string[] = [];
  for (let left = random.between(1, 2 + size); left > 0; left--) {
    if (random.chance(0.3) || context.writable.length === 0) {
      const variable = { name: context.freshName('v'), type: randomType(random, context.structs) };
      lines.push(`${declaration(random, variable)} = ${expressionsIn(context).initialiser(variable.type, DEPTH)};`);
      context = withVariables(context, variable);
    } else {
      lines.push(...statement(context, size));
    }
  }
  return ['{', ...[...lines, ...last(context)].map((line) => `  ${line}`), '}'];
}

export function leave(context: Context): string[] {
  const { result, random } = context;
  if (!result) return ['return;'];
  const variable = { name: context.freshName('r'), type: result };
  return [
    `${declaration(random, variable)} = ${expressionsIn(context).initialiser(result, DEPTH)};`,
    `return ${variable.name};`,
  ];
}

function statement(context: Context, size: number): string[] {
  const { random } = context;
  const simple = context.result ? [assignment] : [assignment, assignment, call, call, observation];
  const nested = size > 0 ? [branch, loop, choice] : [];
  return random.pick([...simple, ...nested, ...(random.chance(0.3) ? [jump] : [])])(context, size - 1);
}

function condition(context: Context): string {
  return expressionsIn(context).number(numeric('bool'), DEPTH);
}

/** A part of `root`, of the wanted type if one is given and found. */
function placeIn(context: Context, root: Named, wanted?: Type): Named {
  let place = root;
  while (wanted ? spell(place.type) !== spell(wanted) : context.random.chance(0.6)) {
    const part = expressionsIn(context).partOf(place);
    if (!part) break;
    place = part;
  }
  return place;
}

function assignment(context: Context): string[] {
  const { random } = context;
  const { name, type } = placeIn(context, random.pick(context.writable));
  const value = expressionsIn(context).value(type, DEPTH);
  if (type.kind !== 'numeric' || type.scalar !== 'uint' || random.chance(0.4))
    return value ? [`${name} = ${value};`] : [];
  return [
    random.chance(0.2)
      ? `${name}${random.pick(['++', '--'])};`
      : `${name} ${random.pick(['+', '-', '*', '^', '|', '>>'])}= ${value};`,
  ];
}

function observation(context: Context): string[] {
  const place = placeIn(context, context.random.pick(context.readable));
  return leavesOf(place).length <= 4 ? observe(place) : [];
}

/** What is written to lies in different local variables, so the order of the copies out cannot matter. */
function call(context: Context): string[] {
  const { random, procedures } = context;
  if (procedures.length === 0) return [];
  const { owner, name, parameters } = random.pick(procedures);
  const unused = context.writable.filter((variable) => /^[vp]/.test(variable.name));
  const lines: string[] = [];
  const after: string[] = [];
  const argument = (type: Type, direction: string): string => {
    const value = direction === 'in' ? expressionsIn(context).value(type, 1) : undefined;
    if (value) return value;
    for (const [at, root] of unused.entries()) {
      // An index could be a variable that the call writes.
      const place = placeIn({ ...context, readable: [] }, root, type);
      if (spell(place.type) === spell(type) && unused.splice(at, 1)) return place.name;
    }
    const variable = { name: context.freshName('t'), type };
    lines.push(`${declaration(random, variable)} = ${expressionsIn(context).initialiser(type, 1)};`);
    after.push(...observe(variable).slice(-2));
    return variable.name;
  };
  const object = owner ? `${argument(owner, 'inout')}.` : '';
  const args = parameters.map(({ type, direction }) => argument(type, direction));
  return [...lines, `${object}${name}(${args.join(', ')});`, ...after];
}

function jump(context: Context): string[] {
  const lines = context.isInLoop ? [context.random.pick(['break;', 'continue;'])] : leave(context);
  return [`if (${condition(context)} && ${condition(context)}) { ${lines.join(' ')} }`];
}

function branch(context: Context, size: number): string[] {
  const { random } = context;
  const otherwise = random.chance(0.5) ? ['else', ...block(context, size)] : [];
  return [
    `${random.pick(['', '', '[branch] ', '[flatten] '])}if (${condition(context)})`,
    ...block(context, size),
    ...otherwise,
  ];
}

function loop(context: Context, size: number): string[] {
  const { random } = context;
  const counter = { name: context.freshName('i'), type: numeric('uint') };
  const { name } = counter;
  const body = block({ ...context, readable: [...context.readable, counter], isInLoop: true }, size);
  const isFixed = random.chance(0.5);
  const limit = isFixed ? `${random.between(1, 3)}` : `${expressionsIn(context).number(numeric('uint'), 1)} % 4`;
  const hint = random.pick(['', '[loop] ', isFixed ? '[unroll] ' : '[unroll(3)] ']);
  if (random.chance(0.6)) return [`${hint}for (uint ${name} = 0; ${name} < ${limit}; ${name}++)`, ...body];
  if (random.chance(0.5)) return [`uint ${name} = 0;`, `${hint}while (${name}++ < ${limit})`, ...body];
  return [`uint ${name} = 0;`, `${hint}do`, ...body, `while (++${name} < ${limit});`];
}

function choice(context: Context, size: number): string[] {
  const { random } = context;
  const labels = [...new Set(listOf(4, () => random.below(6)))].map((value) =>
    value === 5 ? 'default:' : `case ${value}:`,
  );
  const arms = labels.flatMap((label, at) =>
    at < labels.length - 1 && random.chance(0.25)
      ? [label]
      : [label, ...block(context, size), ...(random.chance(0.8) ? ['break;'] : [])],
  );
  return [`switch (${expressionsIn(context).number(numeric('uint'), 1)} % 5) {`, ...arms, '}'];
}
