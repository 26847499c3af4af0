// The Cost view of a function's assembly, ours or another compiler's.

import { countOnes } from '../../compiler/support/integer.ts';
import type { Work } from '../../exec/launch/run.ts';
import { isUnavailable, type Answer, type Cost, type CostRequest, type ProcessorMode } from '../../protocol/index.ts';
import { subtargetNamed } from '../machine/figures.ts';
import type { Steps } from '../steps.ts';
import { recordingFor } from '../views/wave/stepper.ts';
import { estimate } from './estimate.ts';

const NO_PROCESSOR = {
  unavailable: 'The text does not name a processor that Reconverge knows. Choose one as the target.',
};

export function* costOf(steps: Steps, request: CostRequest): Work<Answer<Cost>> {
  const assembly = steps.assembly(request);
  if (isUnavailable(assembly)) return assembly;
  if (assembly.language) return { unavailable: 'DXIL has no cycles. Choose a gfx target.' };
  const { lines, summaries, caveat: isForeign } = assembly;
  const step = request.step ?? steps.summaries.length - 1;
  if (steps.summaries[step].kind === 'machine')
    return { unavailable: 'Costs are estimated for assembly, and this is machine IR.' };
  if (request.function === null) return { unavailable: 'Pick a function to see its cost.' };
  const [{ processor, occupancy }] = summaries;
  const subtarget = subtargetNamed(processor?.cpu, processor?.waveSize);
  if (!subtarget) return NO_PROCESSOR;

  const recording = request.run && (yield* recordingFor(steps, { ...request.run, step, function: request.function }));
  if (recording && isUnavailable(recording)) return recording;
  const rowOf = new Map(lines.map(({ id }, row) => [id, row]));
  const path = recording?.trace.steps.flatMap(({ site, function: name, active }) => {
    const row = name === request.function ? rowOf.get(recording.sites.at(site).line.id ?? -1) : undefined;
    return row === undefined ? [] : { row, activeShare: countOnes(active) / subtarget.waveSize };
  });
  const cost = estimate(lines, subtarget, occupancy?.waves, path);
  const caveats = [
    lines.some(({ text }) => /^\s*s_(?:swap_?pc|call)_/.test(text)) && 'The functions that it calls are not counted.',
    recording?.trace.truncated &&
      `Only the wave’s first ${recording.trace.steps.length.toLocaleString('en')} instructions are counted.`,
  ].filter((caveat) => typeof caveat === 'string');
  // Another compiler's lines are their own source.
  return { ...cost, sourceLines: isForeign ? [] : cost.sourceLines, caveats };
}

/** For a pinned result, of which only the text is kept. */
export function costOfText({ text, processor }: { text: string; processor: ProcessorMode }): Answer<Cost> {
  const subtarget = subtargetNamed(processor.cpu, processor.waveSize);
  const lines = text.split('\n').map((line) => ({ text: line }));
  return subtarget ? { ...estimate(lines, subtarget, undefined), caveats: [] } : NO_PROCESSOR;
}
