import type { Listing } from '../../../compiler/text/listing.ts';
import { isUnavailable, type AnalysisName, type Answer } from '../../../protocol/index.ts';
import type { Steps } from '../../steps.ts';
import { shownFunction } from '../../views/live-function.ts';
import { Names } from '../names.ts';
import { Story, type Subject } from '../story.ts';
import { tellDivergence } from './divergence.ts';
import { tellDominators } from './dominators.ts';
import { tellFrontiers } from './frontiers.ts';
import { tellLiveness } from './liveness.ts';
import { tellLoops } from './loops.ts';
import { NamedGraph } from './named-graph.ts';
import { tellReduction } from './reduction.ts';

/** These need only the edges, so they also work on machine code. */
const OF_GRAPHS = { dominators: tellDominators, frontiers: tellFrontiers, loops: tellLoops, reduction: tellReduction };
const OF_CODE = { liveness: tellLiveness, divergence: tellDivergence };

export function tellAnalysis(
  analysis: AnalysisName,
  steps: Steps,
  step: number,
  name: string,
  listing: Listing,
): Answer<Story> {
  if (analysis !== 'liveness' && analysis !== 'divergence') {
    const graph = new NamedGraph(listing);
    const story = new Story(() => graph.listing);
    story.showsCode = 'never';
    OF_GRAPHS[analysis](graph, story);
    return story;
  }
  const shown = shownFunction(steps, step, name);
  if (isUnavailable(shown)) return shown;
  const shownIds: ReadonlyMap<Subject, number> = shown.shownIds;
  const story = new Story(
    () => listing,
    (subject) => shownIds.get(subject) ?? 0,
  );
  OF_CODE[analysis](shown.fn, story, new Names(shown.fn));
  return story;
}
