// The conditions of a sketch's branches. No two are alike, so no pass can decide one from another.

import type { Block } from '../../ir/block.ts';
import type { Builder } from '../../ir/builder.ts';
import { i32Constant } from '../../ir/constants.ts';
import { I1, I32 } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';

export interface Branch {
  /** Its block's. */
  readonly name: string;
  readonly targets: readonly Block[];
  /** The edge that leads out of its cycle. Outside cycles, the one that fewest lanes take. */
  readonly wayOut: number;
  /** Its own argument of the kernel: which way to go or, with `round`, for how many rounds to stay. */
  readonly argument?: Value;
  readonly round?: Value;
  /** On a marked branch, the lane's number and the branch's place among the marked ones. */
  readonly split?: { readonly lane: Value; readonly rank: number };
}

/** Each marked branch deals out the lanes by another remainder, so that it splits what the branches before it left. */
const MODULI = [2, 3, 5, 7, 11, 13];

export function emitBranch(builder: Builder, branch: Branch): void {
  const { targets, wayOut, name, argument, round, split } = branch;
  if (argument && !round) return emitChoice(builder, argument, targets, 0);
  if (targets.length === 2) {
    // The first edge is the true one, so where that is the way out, each test is turned round.
    const leaves = wayOut === 0;
    const below = (value: Value, limit: Value, suffix: string): Value =>
      builder.icmp(leaves ? 'uge' : 'ult', value, limit, `${name}.${suffix}`);
    const tests = argument && round ? [below(round, argument, leaves ? 'done' : 'again')] : [];
    if (split) {
      const { remainder, modulus } = dealLanes(builder, branch, split);
      tests.push(below(remainder, i32Constant(Math.ceil(modulus / 2)), 'side'));
    }
    const condition = tests.reduce((a, b) => builder.binary(leaves ? 'or' : 'and', a, b, `${name}.taken`));
    return emitChoice(builder, condition, targets, 0);
  }
  // Way 0 is the way out, and the others follow it in turn.
  const count = i32Constant(targets.length);
  const key = split ? dealLanes(builder, branch, split).remainder : round;
  let way: Value = builder.binary('urem', key ?? count, count, `${name}.way`);
  if (argument && round) {
    if (!split) way = builder.binary('add', way, i32Constant(1), `${name}.way`);
    const again = builder.icmp('ult', round, argument, `${name}.again`);
    way = builder.select(again, way, i32Constant(0), `${name}.taken`);
  }
  emitChoice(builder, way, targets, wayOut);
}

function dealLanes(
  builder: Builder,
  { name, targets, round }: Branch,
  { lane, rank }: NonNullable<Branch['split']>,
): { remainder: Value; modulus: number } {
  // By halves, a loop would be empty after two rounds.
  const moduli = MODULI.filter((modulus) => modulus >= Math.max(targets.length, round ? 3 : 2));
  const modulus = moduli.at(rank % moduli.length) ?? targets.length;
  const shift = Math.floor(rank / Math.max(moduli.length, 1));
  let key = round ? builder.binary('add', lane, round, `${name}.key`) : lane;
  if (shift > 0) key = builder.binary('add', key, i32Constant(shift), `${name}.key`);
  return { remainder: builder.binary('urem', key, i32Constant(modulus), `${name}.lot`), modulus };
}

/** The edges keep their order, so the first is a switch's default. `zero` is the edge that 0 selects. */
function emitChoice(builder: Builder, selector: Value, targets: readonly Block[], zero: number): void {
  if (selector.type === I1) return void builder.condBr(selector, targets[0], targets[1]);
  const { length } = targets;
  const cases = targets.map((target, edge) => ({ value: i32Constant((edge - zero + length) % length), target }));
  builder.switch(selector, targets[0], cases.slice(1));
}

/** The argument of a branch that always takes `edge`. */
export function fixedChoice(edgeCount: number, edge: number): { type: typeof I32; madeUp: number } {
  return edgeCount === 2 ? { type: I1, madeUp: 1 - edge } : { type: I32, madeUp: edge };
}
