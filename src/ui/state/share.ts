/** Links to the document on show. */
import type { Dump } from '../../formats/document.ts';
import { encodeLink, LinkTooLarge, MAX_ADDRESS_LENGTH } from '../../formats/link.ts';
import { FormatError, sourceOf, type Workspace } from '../../formats/workspace.ts';
import { callEngine, describeFailure } from '../client/engine.ts';
import { tab } from './documents.ts';
import { excerptOfDump } from './excerpt.ts';
import { saveAsFile } from './my-work.ts';
import { copyText, notify, notifyProblem } from './notices.ts';
import { useSession } from './session.ts';
import { noteOn } from './step-notes.ts';
import { currentFocus, keyOfStep } from './steps.ts';
import { useWorkspace } from './workspace.ts';

const LOCAL_HOST = /^(?:(?:.+\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;
const HOLDS_EXCERPT = 'It holds the selected step and the one it is compared with, not the whole dump.';

interface Sharing {
  readonly confirmation: string;
  /** Added when the page's address means something only on this computer. */
  readonly whenLocal: string;
  readonly query: string;
  readonly wrap: (address: string) => string;
}

const AS_LINK: Sharing = {
  confirmation: 'Link copied.',
  whenLocal: 'Its address is local to this computer: a colleague opens it by pasting it into their own Reconverge.',
  query: '',
  wrap: (address) => address,
};

const AS_FRAME: Sharing = {
  confirmation: 'HTML copied.',
  whenLocal: 'Its address is local to this computer, so copy it from a hosted Reconverge for others to see it.',
  query: '?embed',
  wrap: (address) => `<iframe src="${address}" title="Reconverge" width="100%" height="640"></iframe>`,
};

/** `views` are those that the link opens on, where they are not the ones on show. */
export function copyLink(views: Partial<Workspace> = {}): Promise<void> {
  return share(AS_LINK, views, copy);
}

/** For work that is not on show. */
export async function copyLinkTo(workspace: Workspace): Promise<void> {
  const address = await addressOf(workspace, AS_LINK.query);
  if (address === null) notifyProblem('This is too long for a link. Open it, and Share saves it as a file.');
  else await copy(address, AS_LINK, false);
}

export function copyEmbedding(): Promise<void> {
  return share(AS_FRAME, {}, copy);
}

/** From a frame, whose storage the browser may keep apart from the full page's. */
export function openInFullPage(): Promise<void> {
  return share(AS_LINK, {}, (address) => void open(address, '_blank', 'noopener'));
}

async function copy(address: string, { confirmation, whenLocal, wrap }: Sharing, isExcerpt: boolean): Promise<void> {
  const remarks = [isExcerpt && HOLDS_EXCERPT, LOCAL_HOST.test(location.hostname) && whenLocal];
  await copyText(wrap(address), [confirmation, ...remarks].filter(Boolean).join(' '));
}

async function share(
  sharing: Sharing,
  views: Partial<Workspace>,
  deliver: (address: string, sharing: Sharing, isExcerpt: boolean) => Promise<void> | void,
): Promise<void> {
  const { dump, opening, openings } = useSession.getState();
  const name = tab.current?.entry.name ?? null;
  const fileName = name ?? currentFocus()?.functionName ?? 'Untitled';
  try {
    if (opening || !tab.current) throw new FormatError('Nothing was shared, because a document is still opening.');
    const workspace = { ...(await workspaceToShare(dump)), ...views };
    const address = await addressOf(workspace, sharing.query);
    if (useSession.getState().openings !== openings) {
      throw new FormatError('Nothing was shared, because another document opened meanwhile.');
    }
    if (address !== null) return await deliver(address, sharing, dump !== null);
    saveAsFile({ name, workspace, dump: null }, fileName);
    const text = 'This is too long for a link that browsers accept, so it was saved as a file. Open reads it.';
    notify({ tone: 'info', text: dump ? `${text} ${HOLDS_EXCERPT}` : text });
  } catch (error) {
    notifyProblem(error instanceof FormatError ? error.message : describeFailure(error));
  }
}

/** Null if it would be too long. */
async function addressOf(workspace: Workspace, query: string): Promise<string | null> {
  try {
    const address = location.origin + location.pathname + query + (await encodeLink(workspace));
    return address.length <= MAX_ADDRESS_LENGTH ? address : null;
  } catch (error) {
    if (error instanceof LinkTooLarge) return null;
    throw error;
  }
}

async function workspaceToShare(dump: Dump | null): Promise<Workspace> {
  const { ownLesson, lesson } = useWorkspace.getState();
  // A lesson is written for its students, who start at its first page.
  if (ownLesson !== null && !lesson) return (await import('../lessons/reading.ts')).firstPageOf(ownLesson);
  const workspace = dump ? useWorkspace.getState() : await withUsedFiles(sourceWorkspace());
  const annotated = { ...workspace, notes: withVerdict(workspace.notes) };
  return dump ? excerptOfDump(annotated, dump) : annotated;
}

/** The rest of a folder is no business of whoever gets the link. */
export async function withUsedFiles(workspace: Workspace): Promise<Workspace> {
  const { files, fileTabs, shownFile } = workspace;
  if (files.length === 0) return workspace;
  const used = new Set(await callEngine((api) => api.includedFiles(sourceOf(workspace))));
  return {
    ...workspace,
    files: files.filter(({ path }) => used.has(path)),
    fileTabs: fileTabs.filter((path) => used.has(path)),
    shownFile: shownFile !== null && used.has(shownFile) ? shownFile : null,
  };
}

/**
 * A link cannot hold a bisection, but it can hold the verdict: on the bad pass, or else on the step that it opens at.
 */
function withVerdict(notes: Workspace['notes']): Workspace['notes'] {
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
  const own = noteOn(notes, steps, steps[index]);
  const text = [own?.text, `Bisect ${verdict}, on ${inputs}: ${finding}`].filter(Boolean).join('\n\n');
  return [...notes.filter((note) => note !== own), { step: keyOfStep(steps, index), text }];
}

/** The link names each pass, so it keeps its meaning when a later version changes a preset. */
function sourceWorkspace(): Workspace {
  const workspace = useWorkspace.getState();
  const { summary, stale, compiling } = useSession.getState();
  return summary && !stale && !compiling ? { ...workspace, pipeline: summary.resolved.pipeline } : workspace;
}
