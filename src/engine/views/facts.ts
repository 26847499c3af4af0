/** Why an instruction is divergent, and which line of the shader it comes from. */
import { uniformity, type DivergenceCause } from '../../compiler/analysis/uniformity.ts';
import type { Argument, Func } from '../../compiler/ir/function.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { printValue } from '../../compiler/text/printer.ts';
import { isUnavailable, type Facts, type FactsRequest } from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';
import { inputBehind } from '../values/inputs.ts';
import { shownFunction } from './live-function.ts';
import { shaderLineOf } from './shader-lines.ts';

/** A longer chain keeps its first links and its source. */
const MAX_LINKS = 5;
const MAX_NAMED_BETWEEN = 3;

type Subject = Argument | Instruction;

interface Link {
  readonly subject: Subject;
  cause: DivergenceCause;
  readonly between: Subject[];
}

export function factsAbout(steps: Steps, { step, function: name, id }: FactsRequest): Facts {
  const shown = shownFunction(steps, step, name ?? '');
  const found = isUnavailable(shown) ? undefined : [...shown.shownIds].find(([, shownId]) => shownId === id)?.[0];
  if (!found) {
    // Machine code carries no debug info, but the value of the input that it was made from does.
    const input = inputBehind(steps, id);
    return { divergence: [], shaderLine: input?.kind === 'instruction' ? shaderLineOf(input) : undefined };
  }
  const inst = found.kind === 'block' ? found.terminator : found;
  return { divergence: explainDivergence(inst.function, inst), shaderLine: shaderLineOf(inst) };
}

function explainDivergence(fn: Func, inst: Instruction): string[] {
  const analysis = uniformity(fn);
  const hasOutcome = inst.type.kind !== 'void' || inst.successors().length > 1;
  if (!analysis.hasDivergence || !hasOutcome) return [];
  if (analysis.isUniform(inst)) return [`${describe(inst)} is uniform: all active lanes agree on it.`];

  const chain: Link[] = [];
  for (let subject: Subject | undefined = inst; subject;) {
    const cause = analysis.causeOf(subject);
    const last = chain.at(-1);
    // A run of plain uses is one link: what matters is where it leads.
    if (cause?.kind === 'operand' && last?.cause.kind === 'operand') {
      last.between.push(subject);
      last.cause = cause;
    } else if (cause) chain.push({ subject, cause, between: [] });
    subject = cause && behind(cause);
  }
  const kept = chain.length > MAX_LINKS ? chain.toSpliced(MAX_LINKS - 1, chain.length - MAX_LINKS) : chain;
  return kept.map(
    ({ subject, cause, between }) =>
      `${describe(subject)} is divergent because ${reasonFor(cause)}${byWayOf(between)}.`,
  );
}

function byWayOf(values: readonly Subject[]): string {
  if (values.length === 0) return '';
  const named = values.slice(0, MAX_NAMED_BETWEEN).map((value) => printValue(value));
  const more = values.length - named.length;
  return `, by way of ${named.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

function behind(cause: DivergenceCause): Subject | undefined {
  if (cause.kind === 'source') return undefined;
  return cause.kind === 'operand' ? cause.operand : cause.branch;
}

function describe(subject: Subject): string {
  const isBranch = subject.kind === 'instruction' && subject.isTerminator;
  return isBranch ? `The branch in ${printValue(subject.block)}` : printValue(subject);
}

function reasonFor(cause: DivergenceCause): string {
  switch (cause.kind) {
    case 'source':
      return cause.reason;
    case 'operand':
      return `it uses ${printValue(cause.operand)}`;
    case 'join':
      return `lanes reach it by different ways from ${printValue(cause.branch.block)}`;
    case 'loop-exit':
      return `it reads ${printValue(cause.operand)} after a loop that lanes leave in different iterations`;
    case 'irreducible':
      return `lanes enter its cycle at different blocks after ${printValue(cause.branch.block)}`;
  }
}
