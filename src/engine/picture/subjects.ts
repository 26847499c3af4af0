/** Finds what a step runs of the selection, which may have been made in the source or at another step. */
import type { Instruction } from '../../compiler/ir/instruction.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { scalarOf, type Type } from '../../compiler/ir/types.ts';
import type { Value } from '../../compiler/ir/value.ts';
import { printType } from '../../compiler/text/printer.ts';
import type { Answer, SelectionRequest } from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';
import { describeSelection } from '../values/selection.ts';
import { Sites, type Site } from '../views/wave/sites.ts';

/** As many as a colour can show. */
const MAX_COMPONENTS = 3;

export interface Subject {
  /** For a legend. */
  readonly title: string;
  /** In the order of the code. */
  readonly sites: readonly number[];
}

export interface ValueSubject extends Subject {
  /** That of each site's value, as a trace spells it. Machine registers have none. */
  readonly type?: string;
}

interface Selected {
  readonly title: string;
  readonly found: readonly (readonly [number, Site])[];
  readonly isBlock?: boolean;
}

/** `withPartners` also finds the second of two instructions on one line, whose result is not the line's. */
function selected(steps: Steps, step: number, selection: SelectionRequest, withPartners = false): Selected {
  const names = steps.functionNames().map((name) => ({ function: name }));
  const all = new Sites(steps, step, names).all();
  const { span, related } = describeSelection(steps, selection);
  if (!selection.wholeLine || !span) {
    const inBlock = all.filter(([, { block }]) => block?.id === selection.id);
    if (inBlock.length > 0) return { title: `block ${inBlock[0][1].block?.name}`, found: inBlock, isBlock: true };
    const itself = all.filter(([, { line }]) => line.id === selection.id);
    if (itself.length > 0) return { title: shortTitle(itself[0][1]), found: itself };
  }
  const ids = new Set<number | undefined>(related);
  const title = selection.wholeLine && span ? `line ${span.line}` : 'what the selection became';
  return { title, found: all.filter(([, { line }]) => ids.has(line.id) || (withPartners && ids.has(line.partnerId))) };
}

function shortTitle({ line: { text } }: Site): string {
  return text.trim().replace(/ = .*/, '');
}

function gone({ title }: Selected): string {
  return title.startsWith('line') ? `Nothing is left of ${title} at this step.` : 'The selection is not at this step.';
}

function instructionsOf(module: Module): Map<number, Instruction> {
  const all = module.definitions().flatMap((fn) => [...fn.blocks].flatMap((block) => [...block.instructions]));
  return new Map(all.map((inst) => [inst.id, inst]));
}

/** `module` is the step's, if that is IR. */
export function codeOfSelection(
  steps: Steps,
  step: number,
  module: Module | undefined,
  selection: SelectionRequest,
): Answer<Subject> {
  const subject = selected(steps, step, selection, true);
  const instructions = module && instructionsOf(module);
  // A variable's slot and its phis carry its line, but stand where lanes pass that never run that line.
  const isWork = (site: number): boolean =>
    subject.found.length === 1 || !['alloca', 'phi'].includes(instructions?.get(site)?.opcode ?? '');
  const sites = subject.found.map(([site]) => site).filter(isWork);
  return sites.length > 0 ? { title: subject.title, sites } : { unavailable: gone(subject) };
}

export function valueOfSelection(
  steps: Steps,
  step: number,
  module: Module | undefined,
  selection: SelectionRequest,
): Answer<ValueSubject> {
  const subject = selected(steps, step, selection);
  const { title, found, isBlock } = subject;
  if (isBlock) return { unavailable: 'A block has no value. Select one of its instructions.' };
  if (found.length === 0) return { unavailable: gone(subject) };
  if (!module) {
    if (found.length === 1) return { title: `${title}, read as a float`, sites: [found[0][0]] };
    return { unavailable: 'That is several instructions of the assembly. Select one of them.' };
  }
  const instructions = instructionsOf(module);
  const results = resultsOf(found.flatMap(([site]) => instructions.get(site) ?? []));
  const last = results.at(-1);
  if (!last) return { unavailable: 'The selection computes no number at this step.' };
  // After the scalarizer, a vector is a few instructions of one kind.
  const isScalar = last.type === scalarOf(last.type) && last.type.kind !== 'struct';
  const parts = isScalar ? results.filter(({ type, opcode }) => type === last.type && opcode === last.opcode) : [last];
  const sites = parts.slice(0, MAX_COMPONENTS).map(({ id }) => id);
  const names = sites
    .map((site) => found.find(([other]) => other === site))
    .map((entry) => entry && shortTitle(entry[1]));
  const isNamed = names.every(Boolean) && names.join() !== title;
  return { title: isNamed ? `${names.join(', ')} of ${title}` : title, sites, type: printType(numberIn(last.type)) };
}

/** A sample or a load gives a struct of its components and a status. */
function numberIn(type: Type): Type {
  return scalarOf(type.kind === 'struct' ? (type.fields.at(0) ?? type) : type);
}

function isNumeric(value: Value): value is Instruction {
  return value.kind === 'instruction' && ['int', 'float'].includes(numberIn(value.type).kind);
}

/** The numbers that a group of instructions hands on: to code outside it, to memory, or to a branch. */
function resultsOf(group: readonly Instruction[]): Instruction[] {
  const members = new Set(group);
  const handsOn = (user: Instruction): boolean => !members.has(user) || user.type.kind === 'void';
  const numbers = group.filter(isNumeric);
  const results = numbers.filter((inst) => inst.users().some(handsOn));
  if (results.length > 0) return results;
  return numbers.length > 0 ? numbers : group.flatMap((inst) => inst.operands().filter(isNumeric).slice(0, 1));
}
