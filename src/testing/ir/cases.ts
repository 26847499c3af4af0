/**
 * Runs `.ll` files as tests. Comments in a file say what to do with it:
 *
 *     ; PASSES: mem2reg,dce      the pipeline
 *     ; EXECUTE                  also run the code before and after, and compare
 *     ; CHECK: ret i32 %x        a later line of the output contains this
 *     ; NEXT: }                  the very next line that is not blank does
 *     ; NOT: alloca              no line does, between the matches around this one
 *     ; REMARK: Promoted %x      some remark contains this
 *     ; ERROR: cannot handle     the pipeline fails with this in its message
 */
import { expect, test } from 'vitest';
import type { Options } from '../../compiler/pass/pass.ts';
import { transformChecked } from './behaviour.ts';
import { transform, type Transformed } from './text.ts';

/** Kept dominator trees are compared with fresh ones after every change. */
export const CHECKING_TREES: Options = { flags: { 'simplifycfg-require-and-preserve-domtree': '1' } };

interface Directive {
  readonly name: string;
  readonly text: string;
}

/** Gives the text of each directive with this name. */
export type Directives = (name: string) => string[];

export type CaseOutput = Pick<Transformed, 'text' | 'remarks'>;

/** `files` is the result of `import.meta.glob` with `{ query: '?raw', import: 'default', eager: true }`. */
export function testIrCases(files: Record<string, string>): void {
  for (const [path, source] of Object.entries(files)) test(path, () => checkCase(source, (all) => runIr(source, all)));
}

function runIr(source: string, all: Directives): CaseOutput {
  const pipeline = all('PASSES').join(',');
  return all('EXECUTE').length > 0
    ? transformChecked(source, pipeline, undefined, CHECKING_TREES)
    : transform(source, pipeline, CHECKING_TREES);
}

/** Holds what `runPasses` gives against the file's comments. */
export function checkCase(source: string, runPasses: (all: Directives) => CaseOutput): void {
  const directives = [...source.matchAll(/^\s*; ([A-Z]+)(?:: *(.*))?$/gm)].map(([, name, text = '']) => ({
    name,
    text,
  }));
  const all: Directives = (wanted) => directives.filter(({ name }) => name === wanted).map(({ text }) => text);
  const run = (): CaseOutput => runPasses(all);

  const [error] = all('ERROR');
  if (error) {
    expect(run).toThrow(error);
    return;
  }
  const { text, remarks } = run();
  expect(all('CHECK')).not.toHaveLength(0);
  matchOutput(text, directives);
  for (const remark of all('REMARK')) expect(remarks.map(({ message }) => message).join('\n')).toContain(remark);
}

function matchOutput(output: string, directives: readonly Directive[]): void {
  let rest = output.split('\n').filter((line) => line !== '');
  const forbidden: string[] = [];
  const skip = (count: number): void => {
    for (const text of forbidden.splice(0)) expect(rest.slice(0, count).join('\n')).not.toContain(text);
    rest = rest.slice(count + 1);
  };
  for (const { name, text } of directives) {
    if (name === 'NOT') forbidden.push(text);
    if (name !== 'CHECK' && name !== 'NEXT') continue;
    const at = name === 'NEXT' ? 0 : rest.findIndex((line) => line.includes(text));
    expect(rest[at] ?? '', `${name} in\n${output}`).toContain(text);
    skip(at);
  }
  skip(rest.length);
}
