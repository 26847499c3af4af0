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
  return { engine, steps, summary, outline: steps.map(marked).join(' '), changedLines };
}

export function available<T extends object>(answer: Answer<T>): T {
  if (isUnavailable(answer)) throw new Error(answer.unavailable);
  return answer;
}

function marked({ name, kind, changes }: StepSummary): string {
  if (kind === 'absent' || kind === 'text') return name + (kind === 'absent' ? '?' : '~');
  return changes.length > 0 ? `${name}*` : name;
}
