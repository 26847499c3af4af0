/** Where a terminator sends each lane. */
import type { Block } from '../../compiler/ir/block.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { conditionalBranch, switchCases, switchDefault, unconditionalTarget } from '../../compiler/ir/terminators.ts';
import { Trap } from '../launch/run-error.ts';
import type { Column } from './behaviour.ts';
import { LaneSet } from './columns/lane-set.ts';
import type { Register } from './columns/register.ts';
import type { Frame, Step } from './frame.ts';
import { definedBits, type Wave } from './wave.ts';

export interface Branch {
  /** Each is listed once. */
  readonly targets: readonly Block[];
  /** The position of the target for a condition: a number if it fits a word. Undefined if there is no condition. */
  readonly choose: ((condition: number | bigint) => number) | undefined;
}

export function branchOf(inst: Instruction): Branch {
  const only = unconditionalTarget(inst);
  if (only) return { targets: [only], choose: undefined };
  const branch = conditionalBranch(inst);
  if (branch) {
    const targets = [...new Set([branch.ifTrue, branch.ifFalse])];
    return { targets, choose: (condition) => (condition ? 0 : targets.length - 1) };
  }
  if (!inst.is('switch')) throw new Trap('unsupported', `the interpreter cannot run this '${inst.opcode}'`);
  const cases = switchCases(inst);
  const targets = [...new Set([switchDefault(inst), ...cases.map(({ target }) => target)])];
  const positionOf = new Map(targets.map((target, at) => [target, at]));
  const positions = new Map(cases.map(({ value, target }) => [value.value, positionOf.get(target)]));
  return { targets, choose: (condition) => positions.get(BigInt(condition)) ?? 0 };
}

/** Sorts the active lanes by what their values in a column select. */
export function groupLanes<Key>(
  wave: Wave,
  column: Column,
  role: string,
  select: (bits: bigint) => Key,
): Map<Key, readonly number[]> {
  const groups = new Map<Key, number[]>();
  for (const lane of wave.lanes) {
    wave.lane = lane;
    const key = select(definedBits(column[lane], role));
    const group = groups.get(key);
    if (group) group.push(lane);
    else groups.set(key, [lane]);
  }
  return groups;
}

function send(frame: Frame, step: Step, { targets }: Branch, target: number, lanes: LaneSet): void {
  frame.waiting.push({ edge: (step.edges[target] ??= frame.edge(step.inst.block, targets[target])), lanes });
}

/** Leaves the frame's lanes waiting on their edges. */
export function takeBranch(wave: Wave, frame: Frame, step: Step, branch: Branch, condition: Register): void {
  const { choose } = branch;
  const { lanes } = frame;
  if (!choose) return send(frame, step, branch, 0, lanes);
  const words = condition.words?.[0];
  if (!words?.isDefinedIn(lanes)) {
    const groups = groupLanes(wave, condition.column(lanes.list), 'the branch condition', choose);
    for (const [target, group] of groups) send(frame, step, branch, target, new LaneSet(group));
    return;
  }
  const { ints } = words;
  if (words.isUniformIn(lanes)) return send(frame, step, branch, choose(ints[lanes.list[0]] >>> 0), lanes);
  const groups: (number[] | undefined)[] = [];
  const taken: number[] = [];
  for (const lane of lanes.list) {
    const target = choose(ints[lane] >>> 0);
    if (!groups[target]) taken.push(target);
    (groups[target] ??= []).push(lane);
  }
  for (const target of taken) send(frame, step, branch, target, new LaneSet(groups[target] ?? []));
}
