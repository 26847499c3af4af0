// The engine as the page sees it: one current set of steps, and the queries about it.

import type { Work } from '../exec/launch/run.ts';
import { isUnavailable, type Answer, type CountsRequest, type Engine } from '../protocol/index.ts';
import { bisectView } from './bisect/bisect.ts';
import { catalog } from './catalog.ts';
import { Compiler } from './compiler.ts';
import { dumpExcerpt } from './dump/excerpt.ts';
import { EditorSource } from './editor-source.ts';
import { filesToOpen, openFiles } from './open-files.ts';
import { Pacer } from './pacer.ts';
import { shaderInputsOf } from './picture/inputs.ts';
import { pictureOf } from './picture/picture.ts';
import { paced, whileWanted } from './run/paced.ts';
import { runView } from './run/run-view.ts';
import { canBeSource, moduleText } from './step-as-source.ts';
import type { Steps } from './steps.ts';
import { followMarks } from './values/anchors.ts';
import { lineCostsOf } from './values/line-costs.ts';
import { describeSelection, valueAt } from './values/selection.ts';
import { cfgOf } from './views/cfg.ts';
import { countsOf } from './views/counts.ts';
import { diffAt, earlyDiffAt, listingAt } from './views/diff.ts';
import { dxilOnTheWay } from './views/dxil-on-the-way.ts';
import { factsAbout } from './views/facts.ts';
import { historyOf } from './views/history.ts';
import { livenessAt } from './views/liveness.ts';
import { timelineOf, waveStateAt } from './views/wave/stepper.ts';

const NOTHING_COMPILED = { unavailable: 'Nothing has been compiled yet.' };

export function createSession(): Engine {
  const source = new EditorSource();
  const compiler = new Compiler(source);
  let reducing = new AbortController();
  let newestCounts: CountsRequest | undefined;
  const withSteps = <T>(query: (steps: Steps) => T): Answer<T> =>
    compiler.steps ? query(compiler.steps) : NOTHING_COMPILED;
  const running = async <T>(
    query: (steps: Steps) => Work<Answer<T>>,
    isWanted = (): boolean => true,
  ): Promise<Answer<T>> =>
    withSteps(async (steps) => {
      const work = whileWanted(query(steps), () => compiler.steps === steps && isWanted());
      return (await paced(steps, work)) ?? { unavailable: 'The source changed during the run.' };
    });

  return {
    ...source.languageQueries(),
    catalog,
    filesToOpen,
    async open(files) {
      const opened = await openFiles(files);
      if (isUnavailable(opened) || opened.kind === 'source') return opened;
      compiler.dump = opened.steps;
      return { kind: 'dump' };
    },
    compile: (request, onSteps) => compiler.compile(request, onSteps),

    listing: (place) => withSteps((steps) => listingAt(steps, place)),
    diff: (comparison) => withSteps((steps) => diffAt(steps, comparison)),
    earlyDiff: (place) => (compiler.stepsSoFar ? earlyDiffAt(compiler.stepsSoFar, place) : NOTHING_COMPILED),
    async counts(request) {
      newestCounts = request;
      await new Pacer().pause();
      return running(
        (steps) => countsOf(steps, request),
        () => newestCounts === request,
      );
    },
    cfg(comparison) {
      const diff = withSteps((steps) => diffAt(steps, comparison));
      return isUnavailable(diff) ? diff : cfgOf(diff);
    },
    remarks: (place) => compiler.steps?.remarks(place.step, place.function) ?? [],
    facts: (about) => withSteps((steps) => factsAbout(steps, about)),
    history: (request) => withSteps((steps) => historyOf(steps, request)),
    liveness: (place) => withSteps((steps) => livenessAt(steps, place)),
    async moment(request) {
      const { momentOf } = await import('./moments/moments.ts');
      return withSteps((steps) => momentOf(steps, request));
    },
    assembly: (place) => withSteps((steps) => steps.assembly(place)),
    async cost(request) {
      const { costOf } = await import('./cost/cost-view.ts');
      return running((steps) => costOf(steps, request));
    },
    costOfText: async (pinned) => (await import('./cost/cost-view.ts')).costOfText(pinned),
    dxil: () => withSteps(dxilOnTheWay),
    liveValues: ({ id, ...place }) => withSteps((steps) => steps.liveValues(place, id)),

    valueAt: (at) => valueAt(compiler.steps, at),
    describeSelection: (request) => describeSelection(compiler.steps, request),
    lineCosts: () => withSteps(lineCostsOf),
    followMarks: (marks) => followMarks(compiler.steps, marks),

    moduleText: (step) => withSteps((steps) => moduleText(steps, step)),
    canBeSource: (step) => withSteps((steps) => canBeSource(steps, step)),
    dumpExcerpt: async (chosen, functionName) => withSteps((steps) => dumpExcerpt(steps, chosen, functionName)),

    run: (request) => running((steps) => runView(steps, request)),
    picture: async (request) => withSteps((steps) => pictureOf(steps, request)),
    shaderInputs: (request) => withSteps((steps) => shaderInputsOf(steps, request)),
    timeline: (request) => running((steps) => timelineOf(steps, request)),
    waveState: (request) => running((steps) => waveStateAt(steps, request)),
    bisect: async (request, onVerdict) => withSteps((steps) => bisectView(steps, request, onVerdict)),
    async reduce(request, onProgress) {
      reducing.abort();
      const { signal } = (reducing = new AbortController());
      return withSteps(async (steps) =>
        (await import('./reduce/reduce-view.ts')).reduceView(steps, request, onProgress, signal),
      );
    },
    stopReducing: () => reducing.abort(),

    assess: async (attempt) => (await import('./exercises/assess.ts')).assess(attempt),
    practice: async (seed) => (await import('./exercises/practice.ts')).practice(seed),
  };
}
