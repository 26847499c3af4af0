import { bisect as bisectSteps } from '../engine/bisect/bisect.ts';
import { stepsToBisect } from '../engine/bisect/own-pipeline.ts';
import { isDump, openDump } from '../engine/dump/open-dump.ts';
import { OptionError } from '../engine/pipelines/parse.ts';
import { checkedLaunch } from '../exec/launch/parse-launch.ts';
import { Job } from './job.ts';
import { sourceInputOf } from './source.ts';
import type { BisectOptions, BisectResult, Source } from './types.ts';

/** Names the first pass that changes a kernel's result, in a pass dump or in our own pipeline. */
export function bisect(source: Source, options: BisectOptions = {}): Promise<BisectResult> {
  return Job.performAsync(async (job) => {
    const { text } = sourceInputOf(source);
    const launch = options.launch && checkedLaunch(options.launch);
    const dump = isDump(text) ? await openDump(text) : undefined;
    if (dump && (options.pipeline ?? options.target) !== undefined) {
      throw new OptionError("a pass dump brings its own passes, so 'pipeline' and 'target' do not apply");
    }
    if (dump) job.note(dump.diagnostics);
    const steps = dump ?? stepsToBisect(job.read(source), options, { waveSize: launch?.waveSize });
    const result = await bisectSteps(steps, { launch, kernel: options.kernel });
    return {
      verdict: result.outcome,
      firstBadStep: result.firstBadStep ?? undefined,
      findings: [result.finding, ...result.notes],
      steps: result.verdicts.map(({ step, ...judged }) => ({ pass: steps.summaries[step].name, ...judged })),
    };
  });
}
