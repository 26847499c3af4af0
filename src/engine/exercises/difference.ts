/** Puts an input, and what two programs make of it, into a sentence. */
import type { Func } from '../../compiler/ir/function.ts';
import { printValue } from '../../compiler/text/printer.ts';
import { launchBuffers, RETURN_KEY, valueElements, volume, type Launch } from '../../exec/launch/launch.ts';
import { elementAt, elementCount, spellElement, type RunResult } from '../../exec/launch/results.ts';
import type { Cell } from '../bisect/reference.ts';
import { code, listed } from './assessment.ts';

const MAX_SHOWN_ELEMENTS = 4;

/** `With %a = 1 and %b = 2`, for the arguments that one lane gets by value. */
export function describeInput(fn: Func, launch: Launch, lane: number): string {
  const values = launch.args.flatMap((argument, index) => {
    if (!('value' in argument) || index >= fn.arguments.length) return [];
    const all = valueElements(argument).map(spellElement);
    const each = argument.perLane ? Math.ceil(all.length / lanesOf(launch)) : all.length;
    const own = argument.perLane ? all.slice(lane * each, (lane + 1) * each) : all;
    const shown = own.length > MAX_SHOWN_ELEMENTS ? [...own.slice(0, MAX_SHOWN_ELEMENTS), '…'] : own;
    return [code(`${printValue(fn.arguments[index])} = ${shown.join(', ')}`)];
  });
  return values.length > 0 ? `With ${listed(values)}` : 'On one of the inputs';
}

interface Outcome {
  readonly title: string;
  readonly result: RunResult;
}

export function describeDifference(fn: Func, launch: Launch, cell: Cell, expected: Outcome, found: Outcome): string {
  const { key, index } = cell;
  const [wanted, got] = [expected, found].map(({ result }) => result.buffers.get(key));
  if (!wanted || !got) throw new Error('both runs have the buffer that differs');
  const [should, is] = [wanted, got].map((buffer) => code(spellElement(elementAt(buffer, index))));
  if (key === RETURN_KEY) {
    const each = elementCount(wanted) / lanesOf(launch);
    const lane = Math.floor(index / each);
    const where = `${each > 1 ? ` as element ${index % each}` : ''}${lanesOf(launch) > 1 ? ` in lane ${lane}` : ''}`;
    return `${describeInput(fn, launch, lane)}, ${expected.title} returns ${should}${where}, and ${found.title} returns ${is}.`;
  }
  const argument = /^\d+$/.test(key) ? fn.arguments.at(Number(key)) : undefined;
  const before = launchBuffers(launch).get(key)?.buffer?.at(index);
  const place = `element ${index} of ${code(argument ? printValue(argument) : key)}`;
  const start = before === undefined ? '' : `, which starts as ${code(spellElement(before))}`;
  return `${describeInput(fn, launch, 0)}, ${expected.title} leaves ${should} in ${place}${start}, and ${found.title} leaves ${is}.`;
}

function lanesOf({ workgroupSize = [1, 1, 1], workgroups }: Launch): number {
  return volume(workgroupSize) * volume(workgroups);
}
