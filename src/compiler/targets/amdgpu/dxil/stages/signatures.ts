/** What pixel and vertex shaders share: finding the input or output that a call names, and exporting. */
import { Builder } from '../../../../ir/builder.ts';
import { isUndefOrPoison, poisonConstant } from '../../../../ir/constants.ts';
import type { Term } from '../../../../ir/formula.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { F32, I1, VOID, type Type } from '../../../../ir/types.ts';
import { promoteAllocas } from '../../../../passes/scalar/promote.ts';
import type { SignatureElement } from '../../../dxil/shader.ts';
import { refuse } from '../../prepare/expand/expander.ts';
import { argumentNamed } from '../entry-arguments.ts';
import { GcnSite, type Job, type OperationCall } from '../lowering.ts';
import { narrow, wideType, widen } from '../resources/channels.ts';

/** One number of an input or output. The row and column count from the element's own. */
export interface Component {
  readonly element: SignatureElement;
  readonly row: number;
  readonly column: number;
}

/** Up to four values for one target. */
export interface Export {
  readonly target: number;
  readonly channels: readonly (Term | undefined)[];
}

/** Gives a place at the start of the shader, for code that stems from the instruction at `origin`. */
export type Start = (origin: GcnSite) => GcnSite;

/** The start stays where it is while the calls around it are replaced. */
export function withStart({ entry }: Job, build: (start: Start) => void): void {
  const marker = Builder.atStart(entry.entry).freeze(poisonConstant(I1));
  build((origin) => {
    const site = new GcnSite(marker);
    site.builder = Builder.before(marker, origin.inst);
    return site;
  });
  marker.erase();
}

export function argument(site: GcnSite, name: string): Term {
  return site.term(argumentNamed(site.inst.function, name));
}

/** Inputs and outputs travel as 32-bit floats, whatever their type. */
function fromChannel(channel: Term, type: Type): Term {
  return narrow(channel.cast('bitcast', wideType(type)), type);
}

/** The components that a call's first three operands may name: several, if the row is not a constant. */
function componentsNamed(call: OperationCall, signature: readonly SignatureElement[]): Component[] {
  const [id, row, column] = call.inputs.map(({ value }) => (value.kind === 'int' ? Number(value.value) : undefined));
  const element = signature.find((each) => each.id === id) ?? call.refuse('names an element that the signature lacks');
  if (column === undefined) call.refuse('needs a constant column');
  if (column >= element.columns || (row ?? 0) >= element.rows) call.refuse(`reaches outside ${element.name}`);
  const rows = row === undefined ? Array.from({ length: element.rows }, (_, at) => at) : [row];
  return rows.map((each) => ({ element, row: each, column }));
}

/** Registers cannot be indexed, so a row that varies chooses among them all. */
export function readInput(call: OperationCall, read: (component: Component) => Term): Term {
  const values = componentsNamed(call, call.job.shader.inputs).map(read);
  const chosen = values.reduce((others, value, row) => call.input(1).icmp('eq', row).choose(value, others));
  return fromChannel(chosen, call.resultType);
}

/** Outputs may be written anywhere and more than once, so each is a variable until it is exported at the end. */
export class Outputs {
  private readonly job: Job;
  private readonly slots = new Map<string, { component: Component; slot: Instruction<'alloca'> }>();

  constructor(job: Job) {
    this.job = job;
  }

  store(call: OperationCall): undefined {
    const components = componentsNamed(call, this.job.shader.outputs);
    const given = call.operand('value');
    if (isUndefOrPoison(given.value)) return;
    const value = widen(given, components[0].element).cast('bitcast', F32);
    for (const component of components) {
      const slot = this.slotFor(component);
      const old = (): Term => call.term(call.builder.load(F32, slot));
      const stored = components.length === 1 ? value : call.input(1).icmp('eq', component.row).choose(value, old());
      call.builder.store(stored.value, slot);
    }
  }

  /** Calls `send` where the shader ends, with the last value of each component that was written. */
  finish(send: (site: GcnSite, written: ReadonlyMap<Component, Term>) => void): void {
    const { entry } = this.job;
    const [exit, other] = entry.instructions().filter((inst) => inst.opcode === 'ret');
    if (other) refuse(other, 'the shader must return in one place; run mergereturn first');
    const slots = [...this.slots.values()].toReversed();
    if (exit) {
      const site = new GcnSite(exit);
      send(site, new Map(slots.map(({ component, slot }) => [component, site.term(site.builder.load(F32, slot))])));
    }
    promoteAllocas(
      entry,
      slots.map(({ slot }) => slot),
    );
  }

  private slotFor(component: Component): Instruction<'alloca'> {
    const { element, row, column } = component;
    const key = `${element.id}.${row}.${column}`;
    const name = `${element.name}${element.semanticIndices[row] ?? ''}.${'xyzw'[column]}`;
    const slot = this.slots.get(key)?.slot ?? Builder.atStart(this.job.entry.entry).alloca(F32, name);
    this.slots.set(key, { component, slot });
    return slot;
  }
}

/** Gathers values by the export and channel that they go to. */
export class ExportList {
  private readonly byTarget = new Map<number, (Term | undefined)[]>();

  get(target: number, channel: number): Term | undefined {
    return this.byTarget.get(target)?.[channel];
  }

  set(target: number, channel: number, value: Term): void {
    const channels = this.byTarget.get(target) ?? [undefined, undefined, undefined, undefined];
    channels[channel] = value;
    this.byTarget.set(target, channels);
  }

  /** In the order of their targets. */
  exports(): Export[] {
    return [...this.byTarget].map(([target, channels]) => ({ target, channels })).sort((a, b) => a.target - b.target);
  }
}

/** `isLast` tells the hardware that no more of this kind follow; `marksLive` that EXEC says which pixels survive. */
export function emitExport(site: GcnSite, { target, channels }: Export, isLast = false, marksLive = false): void {
  const mask = channels.reduce((bits, channel, at) => (channel ? bits | (1 << at) : bits), 0);
  const values = [0, 1, 2, 3].map((at) => channels[at] ?? site.term(poisonConstant(F32)));
  const flags = [isLast, marksLive].map((flag) => site.constant(I1, Number(flag)));
  site.amdgcn('exp', [F32], VOID, target, mask, ...values, ...flags);
}
