// The way in: recognises a dump, and indexes it.

import type { Diagnostic, StepSummary } from '../../protocol/index.ts';
import { Pacer } from '../pacer.ts';
import { plainText } from '../paste/characters.ts';
import { findCrash } from './crash.ts';
import { DumpSteps } from './dump-steps.ts';
import { folderSections, isStepFile, type TextFile } from './folder.ts';
import { History } from './history.ts';
import { bannerSections, countBanners, loggedSections, type Section } from './sections.ts';
import { mentionsPasses, tidyLog } from './tidy-log.ts';
import { splitAssembly } from './with-assembly.ts';

/** Up to this size, every step's changes are counted when the dump opens. */
const DETAILED_CHARACTERS = 2 * 1024 * 1024;
/** A log without IR names its first pass early. */
const LOG_OPENING = 64 * 1024;
const ONLY_MACHINE_CODE =
  "this dump has only machine IR, which is all that llc's -print-changed prints; for its IR passes too, use -print-before-all -print-after-all -print-module-scope";

/** One function under one banner is a piece of IR that someone copied, so it opens as a source. */
export function isDump(log: string): boolean {
  if (!mentionsPasses(log)) return false;
  if (countBanners(log, 2) > 1) return true;
  const { text } = tidyLog(log);
  const banners = countBanners(text, 2);
  if (banners === 1) return !/^define /m.test(text) || findCrash(text) !== undefined;
  return banners > 1 || !loggedSections(text.slice(0, LOG_OPENING)).next().done;
}

export async function openDump(whole: string): Promise<DumpSteps> {
  const { log, assembly } = splitAssembly(whole);
  const { text, notes } = tidyLog(log);
  const hasBanners = countBanners(text, 1) > 0;
  const steps = await index(hasBanners ? bannerSections(text) : loggedSections(text), text.length, false);
  if (!hasBanners)
    steps.diagnostics.push(
      note('no IR in this log: add -print-after-all -print-module-scope to the command that wrote it'),
    );
  else if (isMachineCodeOnly(steps)) steps.diagnostics.push(note(ONLY_MACHINE_CODE));
  steps.diagnostics.push(...notes.map(note));
  const crash = findCrash(text);
  if (crash) steps.recordCrash(crash);
  const mismatch =
    assembly && (crash ? 'the compiler crashed before it could write any' : processorClash(text, assembly));
  if (mismatch) steps.diagnostics.push(note(`set the assembly aside, because ${mismatch}`));
  await steps.readMachineCode(assembly === undefined || mismatch ? undefined : plainText(assembly));
  return steps;
}

function processorClash(log: string, assembly: string): string | undefined {
  const dumped = /"target-cpu"="(gfx\w+)"/.exec(log)?.[1];
  const assembled = /\.amdgcn_target .*?--(gfx\w+)/.exec(assembly)?.[1];
  return dumped && assembled && dumped !== assembled ? `it is for ${assembled} and the dump for ${dumped}` : undefined;
}

/** One module as the input of a dump that has no passes. */
export function openModule(text: string): DumpSteps {
  const history = new History(true);
  history.add({ role: 'start', pass: 'input', body: text, isFile: true });
  const steps = new DumpSteps(history);
  steps.summaries.push(steps.summarise(history.steps[0], false));
  return steps;
}

export async function openFolder(files: readonly TextFile[]): Promise<DumpSteps> {
  const stepFiles = files
    .filter(({ name }) => isStepFile(name))
    .map(({ name, text }) => ({ name, text: plainText(text) }));
  const size = stepFiles.reduce((sum, { text }) => sum + text.length, 0);
  const steps = await index(folderSections(stepFiles), size, true);
  const others = files.length - stepFiles.length;
  if (others > 0)
    steps.diagnostics.push(
      note(`set aside ${others} ${others === 1 ? 'file that is' : 'files that are'} not LLVM IR steps`),
    );
  await steps.readMachineCode(undefined);
  return steps;
}

async function index(sections: Iterable<Section>, size: number, isFolder: boolean): Promise<DumpSteps> {
  const pacer = new Pacer();
  const history = new History(isFolder);
  for (const section of sections) {
    history.add(section);
    if (pacer.isDue) await pacer.pause();
  }
  const steps = new DumpSteps(history);
  for (const step of history.steps) {
    steps.summaries.push(steps.summarise(step, size <= DETAILED_CHARACTERS));
    if (pacer.isDue) await pacer.pause();
  }
  return steps;
}

function isMachineCodeOnly({ summaries }: DumpSteps): boolean {
  // A module pass that changed nothing counts as IR, though it printed none.
  const holdsIr = ({ kind, index, changes }: StepSummary): boolean =>
    kind === 'ir' && (index === 0 || changes.length > 0);
  return summaries.some(({ kind }) => kind === 'machine') && !summaries.some(holdsIr);
}

function note(message: string): Diagnostic {
  return { severity: 'note', message };
}
