import type { Module } from '../../compiler/ir/module.ts';
import {
  isUnavailable,
  type Answer,
  type Assembly,
  type CodePlace,
  type Diagnostic,
  type Holder,
  type Remark,
  type StepKind,
  type StepSummary,
} from '../../protocol/index.ts';
import { countChanges } from '../diff/align.ts';
import { scanFunction } from '../diff/scan.ts';
import { listText, type TextListing } from '../diff/text-listing.ts';
import type { DumpCode } from '../machine/dump-code.ts';
import { interpreted, type Executable } from '../run/executable.ts';
import { readSource } from '../paste/read-source.ts';
import { EMPTY_LISTING, type StepListing, type Steps } from '../steps.ts';
import { assembleModule } from './assemble.ts';
import type { Crash } from './crash.ts';
import { findFlaw, hasMismatchedCall, lacksDefinitions } from './flaws.ts';
import { FunctionVersions, type Resolved } from './function-versions.ts';
import type { DumpStep, History } from './history.ts';
import { isSamePass } from './pass-names.ts';
import { ASSEMBLY_STEPS } from './with-assembly.ts';

const PARTLY_STALE = 'The pass printed only a loop or region; the other blocks are shown as they were last printed';
const UNPLACED = 'This text could not be placed in a whole function; -print-module-scope makes every pass print one';
const CUT = 'The dump ends in the middle of this function';
const CUT_MODULE = 'The dump ends in the middle of this module';
const STALE_CALLER = 'A call does not match its callee, since the pass did not print every function that it changed';
const NO_EARLIER_IR = 'The dump has no IR from before this pass, so all of it shows as added';
const NO_CODE = {
  unavailable:
    'This dump has no machine code. Open it together with its assembly, or make one of its IR steps the source to compile from there.',
};
/** A function that is printed alone may call what no print declares. */
const LENIENT = { missing: 'assume' } as const;

/** An imported pass dump as steps. Only what a query needs is scanned or parsed. */
export class DumpSteps implements Steps {
  readonly summaries: StepSummary[] = [];
  /** Notes about the dump as a whole. */
  readonly diagnostics: Diagnostic[] = [];
  readonly compilation = undefined;
  readonly sourceStep = undefined;
  private readonly history: History;
  /** Loaded only for a dump that has machine code. */
  private code: DumpCode | undefined;
  private readonly functions = new Map<string, FunctionVersions>();
  private parsed: { readonly text: string; readonly module: Answer<Module> } | undefined;
  /** What the compiler's last step died of, if that step is to blame. */
  private blamedCrash: string | undefined;
  private endsEarly: boolean | undefined;

  constructor(history: History) {
    this.history = history;
  }

  /**
   * With `inDetail` it also places fragments and compares each function with its last version, which a large dump has
   * no time for.
   */
  summarise(step: DumpStep, inDetail: boolean): StepSummary {
    const { index, name, changedGlobals, functionName: onlyFunction, isFragment } = step;
    const changed = [...step.changed];
    const staysText = inDetail && changed.some((fn) => this.resolvedAt(index, fn)?.kind === 'text');
    const changes = inDetail && !staysText ? changed.filter((fn) => this.showsChange(index, fn)) : changed;
    const kind = staysText ? 'text' : step.kind;
    return {
      index,
      name,
      kind,
      changes,
      changedGlobals,
      onlyFunction,
      isFragment,
      isUncounted: !inDetail || undefined,
    };
  }

  /** A pass that crashed printed no result, so it becomes a last step that failed. */
  recordCrash({ pass, reason, culprit }: Crash): void {
    const { summaries } = this;
    const last = summaries[summaries.length - 1];
    const begun = this.history.unfinished;
    const names = begun ? [begun.pass, begun.description ?? begun.pass] : [];
    const isBegun = begun && (pass === undefined || names.some((name) => isSamePass(name, pass)));
    const isLast = last.index > 0 && (culprit === 'printed' || (culprit === 'running' && isBegun));
    const unnamed = culprit === 'unknown' ? '(stopped)' : `(the pass after ${last.name})`;
    const name = isLast ? last.name : (pass ?? unnamed);

    const what = { running: 'crashed', printed: 'gave up on the output of', unknown: 'stopped' }[culprit];
    const where = culprit === 'printed' ? ` ${name}` : isLast || pass ? ` in ${name}` : '';
    const advice = {
      running: isLast || pass ? '' : '; -print-before-all names the pass',
      printed: '',
      unknown: '; if the IR was invalid, -verify-each names the pass that made it so',
    }[culprit];
    const message = `the compiler ${what}${where}${reason ? `: ${reason}` : ''}${advice}`;
    this.diagnostics.push({ severity: 'warning', message: `${message}; the steps before that are kept` });
    const step = isLast
      ? last
      : { index: summaries.length, name, kind: 'absent' as const, changes: [], changedGlobals: false };
    summaries[step.index] = { ...step, failure: { severity: 'error', message } };
    if (culprit !== 'unknown') this.blamedCrash = message;
  }

  /** Call it once, after the other steps are summarised. The assembly becomes the last step. */
  async readMachineCode(assembly: string | undefined): Promise<void> {
    const hasBackend = this.summaries.some(({ kind }) => kind === 'machine');
    if (!hasBackend && assembly === undefined) return;
    const { DumpCode } = await import('../machine/dump-code.ts');
    this.code = new DumpCode(this, this.history, assembly);
    if (assembly !== undefined && !this.code.assembly)
      this.diagnostics.push({
        severity: 'note',
        message: "set the assembly aside, because it has none of the dump's functions",
      });
    if (!this.code.assembly) return;
    const { index, name, kind } = this.history.addAssembly(
      hasBackend ? ASSEMBLY_STEPS.printer : ASSEMBLY_STEPS.backend,
    );
    this.summaries.push({ index, name, kind, changes: this.code.assembly.functionNames, changedGlobals: false });
  }

  functionNames(): string[] {
    return [...new Set([...this.history.versions.keys(), ...(this.code?.assembly?.functionNames ?? [])])];
  }

  survives(functionName: string): boolean {
    return this.history.versions.get(functionName)?.at(-1)?.form !== 'removed';
  }

  listing(step: number, functionName: string): Answer<StepListing> {
    const missing = this.whyEmpty(step);
    if (missing) return missing;
    const { strayText, kind } = this.history.steps[step];
    if (kind === 'assembly')
      return { kind, listing: this.code?.assembly?.functionNamed(functionName)?.listing ?? EMPTY_LISTING };
    if (strayText !== undefined)
      return { kind: 'text', listing: { ...listText(scanFunction(strayText, 'llvm')), blocks: [] } };
    const index = this.history.versionIndex(functionName, step);
    const isOwn = this.history.steps[step].changed.has(functionName);
    return this.listVersion(functionName, isOwn ? index : this.versionsOf(functionName).lastWhole(index));
  }

  compare(base: number, step: number, functionName: string): Answer<readonly [StepListing, StepListing]> {
    const after = this.listing(step, functionName);
    if (isUnavailable(after)) return after;
    if (after.kind === 'text') return [after, after];
    if ([base, step].some((at) => this.summaries[at]?.kind === 'assembly')) {
      const before = this.listing(base, functionName);
      return [isUnavailable(before) ? { kind: after.kind, listing: EMPTY_LISTING } : before, after];
    }
    const versions = this.versionsOf(functionName);
    const [earlier, later] = [base, step].map((at) => versions.lastWhole(this.history.versionIndex(functionName, at)));
    const before = this.listVersion(functionName, earlier);
    const anchor = 'text' in before.listing ? { index: earlier, listing: before.listing } : undefined;
    return [before, this.listVersion(functionName, later, anchor)];
  }

  wholeText(step: number): Answer<{ kind: StepKind; text: string }> {
    const missing = this.whyEmpty(step);
    if (missing) return missing;
    const { strayText, changed, kind } = this.history.steps[step];
    if (kind === 'assembly') return { kind, text: this.code?.assembly?.lines.join('\n') ?? '' };
    const unplaced =
      strayText ?? [...changed].map((name) => this.resolvedAt(step, name)).find((own) => own?.kind === 'text')?.text;
    if (unplaced !== undefined) return { kind: 'text', text: unplaced };
    const texts = this.textsAt(step, kind === 'machine' ? 'machine' : 'ir');
    if (kind === 'machine') return { kind, text: [...texts.values()].join('\n\n') };
    return { kind, text: assembleModule(this.history.nearestModule(step)?.text, texts) };
  }

  module(step: number): Answer<Module> {
    const whole = this.wholeText(step);
    if (isUnavailable(whole)) return whole;
    if (whole.kind === 'machine' || whole.kind === 'assembly')
      return { unavailable: 'This step is machine code, not IR.' };
    if (whole.kind !== 'ir') {
      const isCut = [...this.history.steps[step].changed].some((name) => this.resolvedAt(step, name)?.isCut);
      return { unavailable: `${isCut ? CUT : UNPLACED}.` };
    }
    if (this.parsed?.text !== whole.text) {
      const { module, diagnostics } = readSource(whole.text, LENIENT);
      const error = diagnostics.find(({ severity }) => severity === 'error');
      this.parsed = {
        text: whole.text,
        module: module ?? { unavailable: `This step is not valid IR: ${error?.message}.` },
      };
    }
    return this.parsed.module;
  }

  executable(step: number): Answer<Executable> {
    const kind = this.summaries[step]?.kind;
    const isCode = kind === 'machine' || kind === 'assembly';
    return isCode && this.code ? this.code.executable(step) : interpreted(this.module(step));
  }

  assembly(place: CodePlace): Answer<Assembly> {
    return this.code?.view(place) ?? NO_CODE;
  }

  liveValues(place: CodePlace, id: number): Answer<{ holders: Holder[] }> {
    return this.code?.liveValues(place, id) ?? NO_CODE;
  }

  doubt(step: number, functionNames: ReadonlySet<string>): string | undefined {
    if (['machine', 'assembly'].includes(this.summaries[step].kind)) return undefined;
    for (const name of functionNames) {
      const resolved = this.resolvedAt(step, name);
      if (resolved?.kind === 'text' || resolved?.isPartlyStale) return PARTLY_STALE;
      const silent = resolved?.kind === 'ir' && this.history.silentPass(name, step);
      if (silent) return `The dump has not printed @${name} since ${silent.name}, which may have changed it`;
    }
    if (this.isCutOff(step)) return CUT_MODULE;
    const isAssembled = !this.printsModule(step) && functionNames.size > 1;
    const module = isAssembled ? this.module(step) : undefined;
    return module && !isUnavailable(module) && hasMismatchedCall(module, functionNames) ? STALE_CALLER : undefined;
  }

  defect(step: number): string | undefined {
    if (this.summaries[step].failure) return this.blamedCrash;
    const { kind, changed, changedGlobals } = this.history.steps[step];
    if (kind !== 'ir' || (changed.size === 0 && !changedGlobals)) return undefined;
    if (!isUnavailable(this.module(step)) || this.isCutOff(step)) return undefined;
    const flaw = findFlaw(this.ownText(step, step));
    // The flaw must be new. A function that is printed for the first time may always have had it.
    const earlier = this.history.steps.findLast((other) => other.index < step && other.kind === 'ir')?.index;
    if (!flaw || earlier === undefined || findFlaw(this.ownText(step, earlier))) return undefined;
    const isFirstPrint = (name: string): boolean => this.history.versionIndex(name, step) === 0;
    if (!this.printsModule(step) && [...changed].some(isFirstPrint)) return undefined;
    // Words that we do not know may come from an LLVM that is newer than our parser, if it lived on and kept them.
    const next = this.history.steps.find((other) => other.index > step && other.kind === 'ir')?.index;
    const isAccepted =
      next === undefined
        ? !this.summaries.at(-1)?.failure
        : findFlaw(this.ownText(step, next))?.message === flaw.message;
    if (flaw.mayBeOurs && isAccepted) return undefined;
    return `its output is invalid: ${flaw.message}`;
  }

  remarks(step: number, functionName: string | null): Remark[] {
    const found = this.history.steps[step];
    const messages = new Set(found?.strayText === undefined ? [] : [UNPLACED]);
    for (const name of found?.changed ?? []) {
      if (functionName !== null && name !== functionName) continue;
      const resolved = this.resolvedAt(step, name);
      if (resolved?.kind === 'text') messages.add(resolved.isCut ? CUT : UNPLACED);
      else if (resolved?.isPartlyStale) messages.add(PARTLY_STALE);
      const followsModule = (this.history.modules.at(0)?.step ?? step) < step;
      if (!followsModule && this.history.versionIndex(name, step) === 0) messages.add(NO_EARLIER_IR);
    }
    return [...messages].map((message) => ({ message, ids: [] }));
  }

  private printsModule(step: number): boolean {
    return this.history.nearestModule(step)?.step === step;
  }

  /** A module that the log ends in, and that lacks its end. */
  private isCutOff(step: number): boolean {
    const module = this.history.nearestModule(step);
    if (step !== this.history.steps.length - 1 || module?.step !== step) return false;
    return (this.endsEarly ??= lacksDefinitions(module.text));
  }

  /** What `printer` printed, as it stood at `step`. Functions are taken alone, since the rest may be out of date. */
  private ownText(printer: number, step: number): string {
    const texts = this.textsAt(step, 'ir');
    if (this.printsModule(printer)) return assembleModule(this.history.nearestModule(step)?.text, texts);
    const { changed } = this.history.steps[printer];
    const own = new Map([...texts].filter(([name]) => changed.has(name)));
    return assembleModule(this.history.nearestModule(step)?.text, own);
  }

  private whyEmpty(step: number): { unavailable: string } | undefined {
    const found = this.history.steps[step];
    if (found && found.kind !== 'absent') return undefined;
    if (step === 0)
      return {
        unavailable: "No IR in this log for the input. -print-before-all prints it, and so does opt's -print-changed.",
      };
    return { unavailable: 'No IR in this log for this pass. -print-after-all -print-module-scope prints it.' };
  }

  private showsChange(step: number, functionName: string): boolean {
    const pair = this.compare(step - 1, step, functionName);
    if (isUnavailable(pair)) return false;
    const { added, removed } = countChanges(pair[0].listing, pair[1].listing);
    return added + removed > 0;
  }

  private listVersion(
    functionName: string,
    index: number,
    earlier?: { index: number; listing: TextListing },
  ): StepListing & { listing: TextListing | typeof EMPTY_LISTING } {
    const versions = this.versionsOf(functionName);
    const kind = index < 0 ? 'removed' : versions.resolve(index).kind;
    return kind === 'removed'
      ? { kind: 'ir', listing: EMPTY_LISTING }
      : { kind, listing: versions.listing(index, earlier) };
  }

  private resolvedAt(step: number, functionName: string): Resolved | undefined {
    const index = this.history.versionIndex(functionName, step);
    return index < 0 ? undefined : this.versionsOf(functionName).resolve(index);
  }

  /** The newest text of this kind for each function that exists at a step. */
  private textsAt(step: number, kind: 'ir' | 'machine'): Map<string, string> {
    const texts = new Map<string, string>();
    for (const name of this.history.versions.keys()) {
      const versions = this.versionsOf(name);
      let index = this.history.versionIndex(name, step);
      while (index >= 0 && ![kind, 'removed'].includes(versions.resolve(index).kind)) index--;
      if (index >= 0 && versions.resolve(index).kind === kind) texts.set(name, versions.resolve(index).text);
    }
    return texts;
  }

  private versionsOf(name: string): FunctionVersions {
    let versions = this.functions.get(name);
    if (!versions) {
      const isValid = (text: string, step: number): boolean =>
        readSource(assembleModule(this.history.nearestModule(step)?.text, new Map([[name, text]])), LENIENT).module !==
        undefined;
      versions = new FunctionVersions(this.history.versions.get(name) ?? [], isValid);
      this.functions.set(name, versions);
    }
    return versions;
  }
}
