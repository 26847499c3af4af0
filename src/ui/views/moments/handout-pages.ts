/** What a handout can print: the moments on show, or else the steps that changed the function. */
import type { Workspace } from '../../../formats/workspace.ts';
import {
  ANALYSIS_TITLES,
  isUnavailable,
  passOf,
  type Algorithm,
  type Answer,
  type Drawing,
  type MomentMarks,
  type MomentTable,
  type StepSummary,
} from '../../../protocol/index.ts';
import { asSentence, counted } from '../../controls/words.ts';
import { useSession } from '../../state/session.ts';
import { findStep, notableSteps, type Focus } from '../../state/steps.ts';
import { ask } from '../../state/useQuery.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { passTitle } from './titles.ts';

const MAX_REMARKS = 3;

export interface Page {
  readonly heading: string;
  readonly sentence: string;
  /** The lecturer's own words, which are plain text. */
  readonly note?: string;
  readonly drawing: Answer<Drawing>;
  readonly marks?: MomentMarks;
  readonly tables: readonly MomentTable[];
}

export interface Sequence {
  readonly unit: 'moment' | 'step';
  readonly count: number;
  readonly codeIsOptional: boolean;
  readonly page: (index: number, namesOnly: boolean) => Promise<Page>;
}

export async function momentSequence({ step }: Focus, name: string, algorithm: Algorithm): Promise<Answer<Sequence>> {
  const request = { step: step.index, function: name, algorithm };
  const title = algorithm === 'pass' ? passTitle(step) : ANALYSIS_TITLES[algorithm];
  const first = await ask('moment', { ...request, moment: 0, namesOnly: useWorkspace.getState().namesOnly });
  if (isUnavailable(first)) return first;
  const page = async (moment: number, namesOnly: boolean): Promise<Page> => {
    const heading = `${title} · @${name} · moment ${moment + 1} of ${first.count}`;
    const told = await ask('moment', { ...request, moment, namesOnly });
    return isUnavailable(told) ? { heading, sentence: '', drawing: told, tables: [] } : { heading, ...told };
  };
  return { unit: 'moment', count: first.count, codeIsOptional: first.codeIsOptional, page };
}

export function stepSequence(name: string): Sequence {
  const { steps } = useSession.getState();
  const { notes, foldedLoops, plainGraph } = useWorkspace.getState();
  const notable = notableSteps(steps, name).filter(({ kind, failure }) => !failure && kind !== 'absent');
  const page = async (index: number, namesOnly: boolean): Promise<Page> => {
    const step = notable[index];
    const place = { step: step.index, function: name };
    const base = plainGraph ? step.index : null;
    return {
      heading: `${passOf(step)} · @${name} · step ${index + 1} of ${notable.length}`,
      sentence: await sentenceFor(step, name),
      note: noteOn(step, notes),
      drawing: await ask('drawing', { ...place, base, namesOnly, foldedLoops, around: null, revealed: [] }),
      tables: [],
    };
  };
  return { unit: 'step', count: notable.length, codeIsOptional: true, page };
}

function noteOn(step: StepSummary, notes: Workspace['notes']): string | undefined {
  return notes.find((note) => findStep(useSession.getState().steps, note.step) === step)?.text;
}

/** What the pass says it did, or else what it is for. */
async function sentenceFor(step: StepSummary, name: string): Promise<string> {
  if (step.index === 0) return 'The function as it comes in, before any pass.';
  const answer = await ask('remarks', { step: step.index, function: name });
  const remarks = isUnavailable(answer) ? [] : [...new Set(answer.map(({ message }) => asSentence(message)))];
  const summary = useSession.getState().catalog?.passes.find((pass) => pass.name === passOf(step))?.summary;
  if (remarks.length === 0) return summary ? asSentence(summary) : `The function after ${passOf(step)}.`;
  const rest = remarks.length - MAX_REMARKS;
  return [...remarks.slice(0, MAX_REMARKS), ...(rest > 0 ? [`(And ${counted(rest, 'more remark')}.)`] : [])].join(' ');
}
