/** The programs of an exercise, compiled apart from the steps on show. */
import type { Func } from '../../compiler/ir/function.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { snapshotName } from '../../compiler/pass/snapshot.ts';
import { isUnavailable, passOf, type CompileOptions, type NamedStep, type Source } from '../../protocol/index.ts';
import { Compiler } from '../compiler.ts';
import { asClause } from '../refusals.ts';
import type { Compilation, Steps } from '../steps.ts';
import { code, Uncheckable } from './assessment.ts';

export interface Program {
  /** What a sentence calls it: `your code`. */
  readonly title: string;
  readonly steps: Steps;
  readonly compilation: Compilation;
  /** The function that the exercise is about. */
  readonly name: string;
  /** These run the same passes on any source, whatever RUN line or triple that has. */
  readonly pinnedOptions: CompileOptions;
}

/** A program that lacks `wanted` may have renamed it, so its main function stands in. */
export async function compileProgram(
  title: string,
  source: Source,
  { target, waveSize, pipeline, pipelineMode }: CompileOptions,
  wanted: string | null,
): Promise<Program> {
  const compiler = new Compiler();
  const input = { kind: 'source', ...source } as const;
  const summary = await compiler.compile({ revision: 1, input, target, waveSize, pipeline, pipelineMode }, () => {});
  const { steps } = compiler;
  if (!steps?.compilation) {
    const error = summary.diagnostics.find(({ severity }) => severity === 'error');
    const line = error?.span ? ` at line ${error.span.line}` : '';
    const message = (error?.message ?? 'it is a pass dump or machine code').replace(/[^?]$/, '$&.');
    throw new Uncheckable(`There is an error in ${title}${line}: ${message}`);
  }
  const name = summary.functions.find((each) => each === wanted) ?? summary.firstFunction ?? summary.functions.at(0);
  if (name === undefined) throw new Uncheckable(`There is no function with a body in ${title}.`);
  const passes = summary.beforeBackend?.pipeline ?? pipeline;
  return {
    title,
    steps,
    compilation: steps.compilation,
    name,
    pinnedOptions: { ...summary.resolved, pipeline: passes, pipelineMode: 'exact' },
  };
}

/** Null is the input. */
export function indexOfStep({ title, steps }: Program, step: NamedStep | null): number {
  if (!step) return 0;
  const found = steps.summaries.filter((each) => passOf(each) === step.name).at(step.occurrence);
  if (found && !found.failure) return found.index;
  const last = steps.summaries.at(-1);
  if (last?.failure) throw new Uncheckable(`${code(last.name)} fails on ${title}: ${last.failure.message}.`);
  throw new Uncheckable(`${code(step.name)} does not run on ${title}.`);
}

/** It holds only until the next is asked of this program. */
export function functionAt({ title, steps, name }: Program, step: number): Func {
  const module = steps.module(step);
  const where = `After ${code(steps.summaries[step].name)}`;
  if (isUnavailable(module))
    throw new Uncheckable(`${where}, nothing can be counted: ${asClause(module.unavailable)}.`);
  const fn = definitionIn(module, name);
  if (!fn) throw new Uncheckable(`${where}, ${title} has no ${code(`@${name}`)}.`);
  return fn;
}

export function definitionIn(module: Module, name: string): Func | undefined {
  return module.definitions().find((fn) => snapshotName(fn) === name);
}
