/** Edits `-passes=` text as a list. The engine is what parses it. */
import type { Workspace } from '../../formats/workspace.ts';

export interface Entry {
  readonly pass: string;
  readonly on: boolean;
}

/** The editor's list: the pipeline, with the passes that are switched off back in their places. */
export function entriesOf(pipeline: string, switchedOff: Workspace['switchedOff']): Entry[] {
  const entries = splitPipeline(pipeline).map((pass) => ({ pass, on: true }));
  for (const { pass, index } of switchedOff) entries.splice(index, 0, { pass, on: false });
  return entries;
}

export function pipelineOf(entries: readonly Entry[]): Pick<Workspace, 'pipeline' | 'switchedOff'> {
  return {
    pipeline: entries.flatMap(({ pass, on }) => (on ? [pass] : [])).join(','),
    switchedOff: entries.flatMap(({ pass, on }, index) => (on ? [] : [{ pass, index }])),
  };
}

/** Splits at the commas outside brackets, so `function(a,b)` stays one item. */
export function splitPipeline(pipeline: string): string[] {
  const items = [''];
  let depth = 0;
  for (const character of pipeline) {
    if ('(<'.includes(character)) depth++;
    if (')>'.includes(character)) depth--;
    if (character === ',' && depth === 0) items.push('');
    else items[items.length - 1] += character;
  }
  return items.map((item) => item.trim()).filter((item) => item !== '');
}

function shellWord(word: string): string {
  return /^[\w./=+,-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** The shell command that does what the page does. */
export function commandLine(
  pipeline: string,
  target: string | null,
  flags: readonly string[],
  input: readonly string[] = ['input.ll'],
): string {
  const words = [...input, ...flags].map(shellWord).join(' ');
  const quoted = splitPipeline(pipeline)
    .join(',')
    .replaceAll("'", String.raw`'\''`);
  const passes = quoted === '' ? '' : ` -passes='${quoted}'`;
  if (target === null || target === 'none') return `reconverge opt ${words} -S${passes}`;
  return `reconverge llc ${words}${passes} -exact-passes`;
}

/** When a failure's message names a pass to run first, the pipeline with that pass put before the one that failed. */
export function mendPipeline(
  pipeline: string,
  failed: string,
  message: string,
): { added: string; pipeline: string } | null {
  const added = /run ([\w-]+) before it/.exec(message)?.[1];
  const passes = splitPipeline(pipeline);
  const at = passes.indexOf(failed);
  return added && at >= 0 ? { added, pipeline: passes.toSpliced(at, 0, added).join(',') } : null;
}
