import { createSession } from '../../engine/session.ts';
import {
  isUnavailable,
  type Answer,
  type CompileOptions,
  type CompileSummary,
  type Engine,
  type OpenedFile,
  type StepSummary,
} from '../../protocol/index.ts';
import { textFile } from './pastes.ts';

export interface OpenedSession {
  readonly engine: Engine;
  readonly steps: readonly StepSummary[];
  readonly summary: CompileSummary;
  /** The steps' names, each marked `*` if it changed a function, `?` if it has no IR and `~` if it stayed text. */
  readonly outline: string;
  /** The lines that the first step of this name changed, as a patch would show them. */
  readonly changedLines: (stepName: string, functionName: string | null) => string[];
  /** What the pass list shows for a step, by function: `f +1 -1`. */
  readonly counted: (step: number) => Promise<string[]>;
}

/** Opens text or files as the page does. No backend runs unless `options` names a target. */
export async function openSession(
  input: string | OpenedFile | OpenedFile[],
  options: Partial<CompileOptions> = {},
): Promise<OpenedSession> {
  const engine = createSession();
  const opened = available(await engine.open(typeof input === 'string' ? [textFile('paste', input)] : [input].flat()));
  const steps: StepSummary[] = [];
  const request = { revision: 1, input: opened, target: 'none', waveSize: null, pipeline: '', ...options };
  const summary = await engine.compile(request, (batch) => steps.push(...batch));

  function changedLines(stepName: string, functionName: string | null): string[] {
    const step = steps.findIndex(({ name }) => name === stepName);
    const { rows, before, after } = available(engine.diff({ step, base: null, function: functionName }));
    return rows
      .filter(({ change }) => change !== 'same')
      .flatMap((row) => [
        ...(row.before === undefined ? [] : [`-${before.lines[row.before].text.trim()}`]),
        ...(row.after === undefined ? [] : [`+${after.lines[row.after].text.trim()}`]),
      ]);
  }
  async function countedIn(step: number, name: string): Promise<string> {
    const [{ added, removed }] = available(await engine.counts({ steps: [step], function: name })).steps;
    return `${name} +${added} -${removed}`;
  }
  const counted = (step: number): Promise<string[]> =>
    Promise.all(steps[step].changes.map((name) => countedIn(step, name)));
  return { engine, steps, summary, outline: steps.map(marked).join(' '), changedLines, counted };
}

export function available<T extends object>(answer: Answer<T>): T {
  if (isUnavailable(answer)) throw new Error(answer.unavailable);
  return answer;
}

function marked({ name, kind, changes }: StepSummary): string {
  if (kind === 'absent' || kind === 'text') return name + (kind === 'absent' ? '?' : '~');
  return changes.length > 0 ? `${name}*` : name;
}
