// The machine code of a dump's steps. A compiler takes one function through all its machine passes before it starts on
// the next, so the program at a step is put together from each function as it stood at that pass.

import type { Module } from '../../compiler/ir/module.ts';
import type { Checks } from '../../exec/wave/checks/hazards.ts';
import { isUnavailable, type Answer, type Assembly, type CodePlace, type Holder } from '../../protocol/index.ts';
import { textLines } from '../diff/scan.ts';
import type { History } from '../dump/history.ts';
import { machineStepsOf, type MachineStep } from '../dump/pass-order.ts';
import { quotingLines, type Executable } from '../run/executable.ts';
import { EMPTY_LISTING, type Steps } from '../steps.ts';
import { readAssembly, type AssemblyCode } from './assembly/read.ts';
import { holdersIn, viewCode } from './code-view.ts';
import { remembering, type Code } from './code.ts';
import { mirCode } from './mir/code.ts';
import { parseFunction, stageOf, type MirFunction, type Stage } from './mir/function.ts';

/** By the old pass manager's names and the new one's. */
const ADDED_BY: Readonly<Record<keyof Checks, RegExp>> = {
  waits: /^(?:si-insert-waitcnts|SIInsertWaitcnts)/,
  hazards: /^(?:post-RA-hazard-rec|PostRAHazardRecognizer)/,
  sgprRewrites: /^(?:amdgpu-wait-sgpr-hazards|AMDGPUWaitSGPRHazards)/,
};
/** Above any id that a dump gives to a line. */
const ASSEMBLY_IDS = 2 ** 30;
const LACKS_CPU =
  "The dump does not say which processor this is for. Give llc -mcpu, and -print-module-scope to print the functions' attributes.";
const NOT_ALLOCATED = { unavailable: 'Machine IR can be run only once its registers are allocated.' };

export class DumpCode {
  readonly assembly: AssemblyCode | undefined;
  private readonly steps: Steps;
  private readonly history: History;
  private readonly byFunction: ReadonlyMap<string, readonly MachineStep[]>;
  private readonly stages = remembering(stageOf);
  /** Each function's latest only, since a dump may be large. */
  private readonly parsed = new Map<string, { readonly text: string; readonly fn: MirFunction }>();
  private lastRun: { readonly key: string; readonly executable: Answer<Executable> } | undefined;
  private lastCode: { readonly step: number; readonly code: Code } | undefined;
  private lastIr: Answer<Module> | undefined;

  /** `steps` must have its summaries, all but that of the assembly. */
  constructor(steps: Steps, history: History, assembly: string | undefined) {
    this.steps = steps;
    this.history = history;
    this.byFunction = machineStepsOf(steps.summaries);
    const read =
      assembly === undefined ? undefined : readAssembly(assembly, { isSource: false, usedIds: ASSEMBLY_IDS });
    const known = steps.functionNames();
    const isOwn = known.length === 0 || read?.functionNames.some((name) => known.includes(name));
    this.assembly = isOwn ? read : undefined;
  }

  /** Steps that hold the same program get the same object, so that it is spelled out only once. */
  executable(step: number): Answer<Executable> {
    if (this.isAssembly(step) && this.assembly) return quoted(this.assembly);
    const own = this.machineStep(step);
    if (!own) return { unavailable: 'This pass printed no machine code.' };
    if (this.stageAt(own) === 'virtual') return NOT_ALLOCATED;
    const versions = this.alignedWith(own).map(
      (each) => `${each.function} ${this.history.versionIndex(each.function, each.index)}`,
    );
    const key = JSON.stringify([versions, this.checksAt(own)]);
    if (this.lastRun?.key !== key) {
      const isUnframed = this.alignedWith(own).some((each) => this.stageAt(each) === 'unframed');
      const settledAt = isUnframed ? this.firstFramed(own)?.index : undefined;
      const quoting = quoted(this.codeAt(own));
      this.lastRun = { key, executable: isUnavailable(quoting) ? quoting : { ...quoting, settledAt } };
    }
    return this.lastRun.executable;
  }

  view(place: CodePlace): Answer<Assembly> {
    const code = this.shownAt(place);
    return isUnavailable(code) ? code : viewCode(code, place.function);
  }

  liveValues(place: CodePlace, id: number): Answer<{ holders: Holder[] }> {
    const code = this.shownAt(place);
    return isUnavailable(code) ? code : holdersIn(code, place.function, id);
  }

  /** The step's own code if it has registers, and otherwise the last that there is. */
  private shownAt({ step = Infinity, function: name }: CodePlace): Answer<Code> {
    const owner = name ?? this.machineStep(step)?.function;
    const all = owner === undefined ? [...this.byFunction.values()].at(-1) : this.byFunction.get(owner);
    const own = this.isAssembly(step) || owner === undefined ? undefined : all?.findLast(({ index }) => index <= step);
    if (own && step !== Infinity && this.stageAt(own) !== 'virtual') return this.codeAt(own);
    if (this.assembly) return this.assembly;
    const last = all?.at(-1);
    return last ? this.codeAt(last) : { unavailable: `The dump has no machine code for @${name}.` };
  }

  private isAssembly(step: number): boolean {
    return this.steps.summaries[step]?.kind === 'assembly';
  }

  private machineStep(step: number): MachineStep | undefined {
    const summary = this.steps.summaries[step];
    const own = this.byFunction.get(summary?.onlyFunction ?? '')?.find(({ index }) => index === step);
    return summary?.kind === 'machine' ? own : undefined;
  }

  /**
   * Its own function comes first. Those that follow it in the dump have yet to get its pass, unless that changes what
   * is run.
   */
  private alignedWith(own: MachineStep): MachineStep[] {
    const others = [...this.byFunction].flatMap(([name, steps]) => {
      const at = steps.findLastIndex(({ rank }) => rank <= own.rank);
      if (name === own.function || at < 0) return [];
      const [before, after] = [steps[Math.max(0, at - 1)], steps[at]];
      const isAlike = (): boolean =>
        this.stageAt(before) === this.stageAt(after) && !Object.values(ADDED_BY).some((pass) => pass.test(after.pass));
      return after.rank === own.rank && after.index > own.index && isAlike() ? before : after;
    });
    return [own, ...others];
  }

  private firstFramed(own: MachineStep): MachineStep | undefined {
    return this.byFunction
      .get(own.function)
      ?.find(
        (step) => step.index > own.index && this.alignedWith(step).every((each) => this.stageAt(each) === 'framed'),
      );
  }

  private checksAt(own: MachineStep): Checks {
    const passes = this.byFunction.get(own.function)?.filter(({ index }) => index <= own.index) ?? [];
    const hasRun = (check: keyof Checks): boolean => passes.some(({ pass }) => ADDED_BY[check].test(pass));
    return { waits: hasRun('waits'), hazards: hasRun('hazards'), sgprRewrites: hasRun('sgprRewrites') };
  }

  private textAt({ function: name, index }: MachineStep): string | undefined {
    const version = this.history.versions.get(name)?.[this.history.versionIndex(name, index)];
    return version?.form === 'machine' ? version.text : undefined;
  }

  private stageAt(step: MachineStep): Stage {
    const text = this.textAt(step);
    return text === undefined ? 'virtual' : this.stages(text);
  }

  private codeAt(own: MachineStep): Code {
    if (this.lastCode?.step !== own.index) this.lastCode = { step: own.index, code: this.assemble(own) };
    return this.lastCode.code;
  }

  private assemble(own: MachineStep): Code {
    const lines: string[] = [];
    const parts = new Map<string, { step: MachineStep; fn: MirFunction; start: number }>();
    for (const step of this.alignedWith(own)) {
      const fn = this.parsedAt(step);
      if (!fn) continue;
      parts.set(step.function, { step, fn, start: lines.length });
      for (const line of [...fn.lines, '']) lines.push(line);
    }
    return mirCode({
      lines: lines.slice(0, -1),
      functionNames: [...parts.keys()],
      parsed: (name) => parts.get(name)?.fn,
      listing: (name) => {
        const found = this.steps.listing(parts.get(name)?.step.index ?? 0, name);
        return isUnavailable(found) ? EMPTY_LISTING : found.listing;
      },
      lineOf: (name, row) => (parts.get(name)?.start ?? 0) + row + 1,
      module: this.finalIr(),
      cpu: undefined,
      lacksCpu: LACKS_CPU,
      checks: this.checksAt(own),
      caveat: `LLVM’s machine IR after ${own.pass}.`,
    });
  }

  private parsedAt(step: MachineStep): MirFunction | undefined {
    const text = this.textAt(step);
    if (text === undefined) return undefined;
    const known = this.parsed.get(step.function);
    const fn = known?.text === text ? known.fn : parseFunction(step.function, textLines(text, 'mir'));
    this.parsed.set(step.function, { text, fn });
    return fn;
  }

  private finalIr(): Answer<Module> {
    const last = this.steps.summaries.findLast(({ kind, failure }) => kind === 'ir' && !failure);
    return (this.lastIr ??=
      last && this.history.modules.length > 0
        ? this.steps.module(last.index)
        : {
            unavailable: "Machine IR needs its module's IR to run. -print-after-all -print-module-scope prints both.",
          });
  }
}

/** A line of machine IR is quoted without what it says of memory. */
function quoted({ executable, lines, kind }: Code): Answer<Executable> {
  const textOf = (line: number): string => (kind === 'machine' ? lines[line - 1].split(' :: ')[0] : lines[line - 1]);
  return isUnavailable(executable) ? executable : quotingLines(executable, textOf);
}
