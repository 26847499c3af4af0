import { encodeLink } from '../../formats/link.ts';
import { FormatError, type Workspace } from '../../formats/workspace.ts';
import { isUnavailable, passOf } from '../../protocol/index.ts';
import { callEngine, describeFailure } from '../client/engine.ts';
import { copyText, notifyProblem } from './notices.ts';
import { useSession, type OpenDump } from './session.ts';
import { currentFocus, keyOfStep, type Focus } from './steps.ts';
import { NO_IDS, useWorkspace } from './workspace.ts';

/** `views` are those that the link opens on, where they are not the ones on show. */
export function copyLink(views: Partial<Workspace> = {}): Promise<void> {
  return share('Link copied.', (fragment) => new URL(location.pathname + fragment, location.href).href, views);
}

export function copyEmbedding(): Promise<void> {
  return share('HTML copied.', (fragment) => {
    const address = new URL(`?embed${fragment}`, location.href).href;
    return `<iframe src="${address}" title="Reconverge" width="100%" height="640"></iframe>`;
  });
}

async function share(
  confirmation: string,
  wrap: (fragment: string) => string,
  views: Partial<Workspace> = {},
): Promise<void> {
  const { dump } = useSession.getState();
  const focus = currentFocus();
  try {
    const workspace = dump && focus ? await excerptWorkspace(dump, focus) : sourceWorkspace();
    const holds = dump ? ' It holds the selected step and the one it is compared with, not the whole dump.' : '';
    await copyText(
      wrap(await encodeLink({ ...workspace, ...views, notes: withVerdict(workspace.notes, workspace.step) })),
      confirmation + holds,
    );
  } catch (error) {
    notifyProblem(error instanceof FormatError ? error.message : describeFailure(error));
  }
}

/** A link cannot hold a bisection, but it can hold the verdict: on the bad pass, or else on the step that it opens at. */
function withVerdict(notes: Workspace['notes'], opensAt: Workspace['step']): Workspace['notes'] {
  const { steps, bisection, dump } = useSession.getState();
  const focus = currentFocus();
  if (!bisection?.result || !focus) return notes;
  const { outcome, firstBadStep, finding } = bisection.result;
  const inputs = useWorkspace.getState().launch === null ? 'made-up inputs' : 'the launch in this link';
  // A link to a dump holds only the selected step, which need not be the bad one.
  const index = dump ? focus.step.index : (firstBadStep ?? focus.step.index);
  const culprit = firstBadStep === null || firstBadStep === index ? 'this' : steps[firstBadStep].name;
  const verdict = {
    'bad-pass': `named ${culprit} the first bad pass`,
    'no-bad-pass': 'found no bad pass',
    inconclusive: 'was inconclusive',
  }[outcome];
  const step = dump && opensAt ? opensAt : keyOfStep(steps, index);
  const isOnStep = ({ step: other }: Workspace['notes'][number]): boolean =>
    other.name === step.name && other.occurrence === step.occurrence;
  const texts = [...notes.filter(isOnStep).map(({ text }) => text), `Bisect ${verdict}, on ${inputs}: ${finding}`];
  return [...notes.filter((note) => !isOnStep(note)), { step, text: texts.join('\n\n') }];
}

/** The link names each pass, so it keeps its meaning when a later version changes a preset. */
function sourceWorkspace(): Workspace {
  const workspace = useWorkspace.getState();
  const { summary, stale, compiling } = useSession.getState();
  return summary && !stale && !compiling ? { ...workspace, pipeline: summary.resolved.pipeline } : workspace;
}

async function excerptWorkspace(dump: OpenDump, { step, comparison }: Focus): Promise<Workspace> {
  const earlier = useSession.getState().steps.slice(0, step.index);
  const previous = earlier.findLast((other) => [undefined, comparison.function].includes(other.onlyFunction));
  const base = comparison.base ?? previous?.index ?? step.index;
  const indices = [...new Set([base, step.index])].sort((a, b) => a - b);
  const excerpt = await callEngine((api) => api.dumpExcerpt(indices, comparison.function));
  if (isUnavailable(excerpt)) throw new FormatError(excerpt.unavailable);
  return {
    ...useWorkspace.getState(),
    source: excerpt.text,
    excerptOf: dump.name,
    function: comparison.function,
    // Steps and values are numbered afresh in the excerpt.
    step: { name: passOf(step), occurrence: base < step.index ? 1 : 0 },
    base: null,
    ...NO_IDS,
  };
}
