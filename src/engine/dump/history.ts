// Sorts a dump's sections into steps, and into one history of versions for each function. Nothing is parsed here.

import type { StepKind } from '../../protocol/index.ts';
import {
  bodyOf,
  isSameCode,
  outsideFunctions,
  readContents,
  type Contents,
  type Piece,
  type PieceForm,
} from './contents.ts';
import { onlyLooks } from './pass-names.ts';
import type { Section } from './sections.ts';

/** A function's text from `step` on. */
export interface Version {
  readonly step: number;
  readonly form: PieceForm | 'removed';
  readonly text: string;
}

export interface ModuleVersion {
  readonly step: number;
  readonly text: string;
}

export interface DumpStep {
  readonly index: number;
  readonly name: string;
  kind: StepKind;
  functionName: string | undefined;
  /** The functions that got a new version here. */
  readonly changed: Set<string>;
  changedGlobals: boolean;
  /** What was printed, when it belongs to no known function. */
  strayText?: string;
  isFragment?: true;
}

/** Stands for the whole module, or for an owner that cannot be told. */
const NO_FUNCTION = '';
const UNLISTED_PASSES = '(passes not in the dump)';

export class History {
  readonly steps: DumpStep[] = [];
  readonly versions = new Map<string, Version[]>();
  readonly modules: ModuleVersion[] = [];
  private readonly isFolder: boolean;
  /** Steps known only from a `Before` banner: whatever is printed next shows their result. */
  private readonly awaiting = new Map<string, DumpStep>();
  /** The legacy pass manager names no function in its banners, but works through one function at a time. */
  private currentFunction: string | undefined;
  private globalsText: string | undefined;
  private moduleFunctions = new Map<string, string>();
  /** For each function, the steps at which it was printed whole, changed or not. */
  private readonly prints = new Map<string, { readonly step: number }[]>();
  /** For each function and for the whole module, the steps that may have changed it and printed nothing. */
  private silentSteps: Map<string, { readonly step: number }[]> | undefined;
  /** The last banner, while it is of a pass that has begun and not ended. */
  unfinished: Section | undefined;

  constructor(isFolder: boolean) {
    this.isFolder = isFolder;
    this.addStep('input', undefined);
  }

  add(section: Section): void {
    this.unfinished = section.role === 'before' ? section : undefined;
    const contents = this.withPatchOwners(readContents(section), section.functionName);
    // Call-graph passes also visit declarations and a null root, where there is nothing to see.
    const concernsNoCode =
      contents.pieces.length === 0 && /^\s*(; Function Attrs|declare |Printing <null>)/.test(section.body);
    if (concernsNoCode && !contents.module) return;

    const functionName = section.functionName ?? this.onlyFunctionOf(contents);
    // A loop pass that printed nothing is still at work on the same function.
    if (functionName !== undefined || contents.pieces.length > 0) this.currentFunction = functionName;
    if (section.role === 'start') {
      this.apply(this.steps.length === 1 ? this.steps[0] : this.addStep('input', undefined), contents, undefined);
    } else if (section.role === 'before') {
      this.applyEarlierResult(contents, functionName);
      this.awaiting.set(functionName ?? NO_FUNCTION, this.addStep(section.pass, functionName));
    } else {
      this.finish(this.stepFor(section.pass, functionName), section, contents);
    }
  }

  /** The compiler's output, which is no part of any function's history. */
  addAssembly(name: string): DumpStep {
    return Object.assign(this.addStep(name, undefined), { kind: 'assembly' });
  }

  /** The position in a function's history of the version in force at a step, or -1. */
  versionIndex(functionName: string, step: number): number {
    return lastAtOrBefore(this.versions.get(functionName) ?? [], step);
  }

  /** A pass that may have changed a function unseen, between its last print and a step. Ask once all is added. */
  silentPass(functionName: string, step: number): DumpStep | undefined {
    this.silentSteps ??= this.findSilentSteps();
    const latest = (entries: readonly { readonly step: number }[] = []): number =>
      entries[lastAtOrBefore(entries, step)]?.step ?? -1;
    const silent = Math.max(latest(this.silentSteps.get(functionName)), latest(this.silentSteps.get(NO_FUNCTION)));
    const printed = latest(this.prints.get(functionName));
    return printed >= 0 && silent > printed ? this.steps[silent] : undefined;
  }

  /** The whole module printed last at or before a step, or failing that the first one after it. */
  nearestModule(step: number): ModuleVersion | undefined {
    return this.modules.at(Math.max(0, lastAtOrBefore(this.modules, step)));
  }

  private findSilentSteps(): Map<string, { step: number }[]> {
    const silent = new Map<string, { step: number }[]>();
    for (const { index, name, kind, strayText, functionName = NO_FUNCTION } of this.steps) {
      if ((kind === 'absent' || strayText !== undefined) && !onlyLooks(name)) append(silent, functionName, index);
    }
    return silent;
  }

  private addStep(name: string, functionName: string | undefined): DumpStep {
    const step: DumpStep = {
      index: this.steps.length,
      name,
      kind: 'absent',
      functionName,
      changed: new Set(),
      changedGlobals: false,
    };
    this.steps.push(step);
    return step;
  }

  /** An `After` banner completes the step that its `Before` banner began. */
  private stepFor(pass: string, functionName: string | undefined): DumpStep {
    const last = this.steps[this.steps.length - 1];
    const key = last.functionName ?? NO_FUNCTION;
    if (last.name !== pass || this.awaiting.get(key) !== last) return this.addStep(pass, functionName);
    this.awaiting.delete(key);
    return last;
  }

  private finish(step: DumpStep, { role }: Section, contents: Contents): void {
    const { functionName } = step;
    if (role === 'after') {
      this.apply(step, contents, functionName);
    } else if (role !== 'unprinted') {
      if (role === 'deleted' && functionName && this.versions.has(functionName)) this.remove(step, functionName);
      if (this.versions.size > 0) step.kind = this.isMachine(functionName) ? 'machine' : 'ir';
    }
  }

  /** A patch belongs to the function whose blocks it was made against. Two equal functions are taken in order. */
  private withPatchOwners(contents: Contents, bannerFunction: string | undefined): Contents {
    const isNamed = bannerFunction !== undefined && contents.pieces.length === 1;
    if (isNamed || contents.pieces.at(0)?.form !== 'patch') return contents;
    const unclaimed = new Map([...this.versions].map(([name, history]) => [name, bodyOf(history[history.length - 1])]));
    const pieces = contents.pieces.map((piece) => {
      const functionName = [...unclaimed].find(([, body]) => isSameCode(body, piece.patched ?? ''))?.[0] ?? NO_FUNCTION;
      unclaimed.delete(functionName);
      return { ...piece, functionName };
    });
    return { pieces };
  }

  private onlyFunctionOf({ pieces, module }: Contents): string | undefined {
    if (module !== undefined || pieces.length !== 1) return undefined;
    const onlyKnown = this.versions.size === 1 ? [...this.versions.keys()][0] : undefined;
    return pieces[0].functionName ?? this.currentFunction ?? onlyKnown;
  }

  /** What stands before a pass is the input, or the result of the last pass that could have touched it. */
  private applyEarlierResult({ pieces, module }: Contents, bannerFunction: string | undefined): void {
    let unlisted: DumpStep | undefined;
    const authorOf = (name: string | undefined): DumpStep => {
      const candidates = [this.awaiting.get(name ?? NO_FUNCTION), this.awaiting.get(NO_FUNCTION)].filter(
        (step) => step !== undefined,
      );
      const latest = candidates.sort((a, b) => b.index - a.index).at(0);
      const history = name === undefined ? undefined : this.versions.get(name);
      if (latest && latest.index >= (history?.at(-1)?.step ?? 0)) return latest;
      return history ? (unlisted ??= this.addStep(UNLISTED_PASSES, bannerFunction)) : this.steps[0];
    };
    for (const piece of pieces) {
      const name = piece.functionName ?? bannerFunction;
      const isAwaited = this.awaiting.has(name ?? NO_FUNCTION) || this.awaiting.has(NO_FUNCTION);
      // A loop that is printed before its pass says nothing new, unless it shows the result of the pass before.
      if (isAwaited || (piece.form !== 'blocks' && this.isNew(name, piece)))
        this.applyPiece(authorOf(name), piece, name);
      this.awaiting.delete(name ?? NO_FUNCTION);
    }
    if (module === undefined) return;
    const author = this.steps[this.steps.length - 1];
    this.applyModule(author, module, pieces);
    this.awaiting.clear();
  }

  private apply(step: DumpStep, { pieces, module }: Contents, bannerFunction: string | undefined): void {
    for (const piece of pieces) this.applyPiece(step, piece, piece.functionName ?? bannerFunction);
    if (module !== undefined) this.applyModule(step, module, pieces);
  }

  private applyPiece(step: DumpStep, piece: Piece, name: string | undefined): void {
    const needsContext = piece.form === 'blocks' || piece.form === 'patch';
    if (name === undefined || (needsContext && !this.versions.has(name))) {
      step.kind = 'text';
      step.strayText = step.strayText === undefined ? piece.text : `${step.strayText}\n\n${piece.text}`;
      return;
    }
    if (piece.form === 'blocks') step.isFragment = true;
    else append(this.prints, name, step.index);
    if (this.isNew(name, piece)) this.addVersion(step, name, piece.form, piece.text);
    if (step.kind !== 'text') step.kind = piece.form === 'cut' ? 'text' : this.isMachine(name) ? 'machine' : 'ir';
  }

  private applyModule(step: DumpStep, module: string, pieces: readonly Piece[]): void {
    const present = new Set(pieces.map(({ functionName }) => functionName));
    for (const name of this.versions.keys()) if (!present.has(name)) this.remove(step, name);
    const globalsText = outsideFunctions(module)
      .join('')
      .replace(/^\s*; ModuleID.*/, '')
      .trim();
    step.changedGlobals ||= this.globalsText !== undefined && !isSameCode(this.globalsText, globalsText);
    // Where every number still stands for the same thing, a function that uses another one has changed.
    const isRenumbered = ({ functionName = NO_FUNCTION, text }: Piece): boolean =>
      !step.changed.has(functionName) && !isSameCode(this.moduleFunctions.get(functionName) ?? text, text, true);
    step.changedGlobals ||= this.globalsText === globalsText && pieces.some(isRenumbered);
    this.moduleFunctions = new Map(pieces.map(({ functionName = NO_FUNCTION, text }) => [functionName, text]));
    this.globalsText = globalsText;
    this.modules.push({ step: step.index, text: module });
    if (step.kind === 'absent') step.kind = 'ir';
  }

  /** A function's IR may be printed again after it has become machine code. That is not a step back. */
  private isNew(name: string | undefined, { form, text }: Piece): boolean {
    const latest = this.latest(name);
    if (latest?.form === 'machine' && form === 'ir' && !this.isFolder) return false;
    if (!latest) return true;
    return form === 'patch'
      ? !isSameCode(bodyOf(latest), text)
      : latest.form !== form || !isSameCode(latest.text, text);
  }

  private isMachine(name: string | undefined): boolean {
    return this.latest(name)?.form === 'machine';
  }

  private latest(name: string | undefined): Version | undefined {
    return name === undefined ? undefined : this.versions.get(name)?.at(-1);
  }

  private remove(step: DumpStep, name: string): void {
    if (this.latest(name)?.form !== 'removed') this.addVersion(step, name, 'removed', '');
  }

  private addVersion(step: DumpStep, name: string, form: Version['form'], text: string): void {
    const history = this.versions.get(name) ?? [];
    if (history.at(-1)?.step === step.index) history.pop();
    history.push({ step: step.index, form, text });
    this.versions.set(name, history);
    if (step.index > 0) step.changed.add(name);
  }
}

function append(lists: Map<string, { readonly step: number }[]>, name: string, step: number): void {
  const list = lists.get(name) ?? [];
  list.push({ step });
  lists.set(name, list);
}

function lastAtOrBefore(entries: readonly { readonly step: number }[], step: number): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (entries[middle].step <= step) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
