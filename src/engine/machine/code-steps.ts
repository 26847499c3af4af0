import type { Module } from '../../compiler/ir/module.ts';
import type { Answer, Assembly, CodePlace, Holder, Remark, StepKind, StepSummary } from '../../protocol/index.ts';
import { isUnavailable } from '../../protocol/index.ts';
import { interpreted, type Executable } from '../run/executable.ts';
import { EMPTY_LISTING, type Signatures, type StepListing, type Steps } from '../steps.ts';
import { holdersIn, viewCode } from './code-view.ts';
import type { Code } from './code.ts';

/**
 * Machine code in the editor, as steps. It is the last or only one: the IR that a `.mir` file holds comes before it.
 */
export class CodeSteps implements Steps {
  readonly summaries: StepSummary[];
  readonly compilation = undefined;
  readonly sourceStep: number;
  readonly signatures: Signatures | undefined;
  private readonly code: Code;
  private readonly ir: Steps | undefined;

  constructor(code: Code, { ir, signatures }: { readonly ir?: Steps; readonly signatures?: Signatures }) {
    this.code = code;
    this.ir = ir;
    this.signatures = signatures;
    this.sourceStep = ir ? 1 : 0;
    const changes = ir ? code.functionNames : [];
    const own = { index: this.sourceStep, name: ir ? 'machine IR' : 'input', kind: code.kind, changes };
    this.summaries = [...(ir?.summaries ?? []), { ...own, changedGlobals: false }];
  }

  functionNames(): string[] {
    return [...this.code.functionNames];
  }

  survives(): boolean {
    return true;
  }

  listing(step: number, functionName: string): Answer<StepListing> {
    const listing = (): StepListing['listing'] => this.code.functionNamed(functionName)?.listing ?? EMPTY_LISTING;
    return this.irAt(step)?.listing(step, functionName) ?? { kind: this.code.kind, listing: listing() };
  }

  compare(base: number, step: number, functionName: string): Answer<readonly [StepListing, StepListing]> {
    const [before, after] = [this.listing(base, functionName), this.listing(step, functionName)];
    if (isUnavailable(after)) return after;
    return isUnavailable(before) ? before : [before, after];
  }

  wholeText(step: number): Answer<{ kind: StepKind; text: string }> {
    return this.irAt(step)?.wholeText(step) ?? { kind: this.code.kind, text: this.code.lines.join('\n') };
  }

  module(step: number): Answer<Module> {
    return this.irAt(step)?.module(step) ?? { unavailable: 'This step is machine code, not IR.' };
  }

  executable(step: number): Answer<Executable> {
    return this.irAt(step) ? interpreted(this.module(step)) : this.code.executable;
  }

  assembly(place: CodePlace): Answer<Assembly> {
    return viewCode(this.code, place.function);
  }

  liveValues(place: CodePlace, id: number): Answer<{ holders: Holder[] }> {
    return holdersIn(this.code, place.function, id);
  }

  doubt(): undefined {
    return undefined;
  }

  defect(): undefined {
    return undefined;
  }

  remarks(): Remark[] {
    return [];
  }

  private irAt(step: number): Steps | undefined {
    return step < this.sourceStep ? this.ir : undefined;
  }
}
