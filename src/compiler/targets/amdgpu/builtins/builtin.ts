/** What a built-in function's definition is, and the ways in which most of them treat vectors and halves. */
import { FALSE } from '../../../ir/constants.ts';
import type { Site, Term } from '../../../ir/formula.ts';
import { F16, F32, scalarOf, type Type } from '../../../ir/types.ts';

/** One call, as a definition sees it. IR has no signedness and no pointees, so those come from the name. */
export interface Call {
  readonly site: Site;
  readonly args: readonly Term[];
  readonly result: Type;
  /** Of the first parameter, or of what it points to. */
  readonly isSigned: boolean;
  /** What the first parameter points to, where the name says. */
  readonly pointee: Type | undefined;
}

export interface Builtin {
  /** A pattern for the parameters, with a letter for each: `f`loat, `i`nteger or `p`ointer, scalar or vector alike. */
  readonly takes: string;
  /** Builds the call's value in front of it. Undefined for no value. */
  readonly build: (call: Call) => Term | undefined;
}

/** The built-ins of one name, if there are any. */
export type Family = (name: string) => Builtin | readonly Builtin[] | undefined;

export function familyOf(table: Readonly<Record<string, Builtin | readonly Builtin[]>>): Family {
  return (name) => (Object.hasOwn(table, name) ? table[name] : undefined);
}

/** For each element, the arguments' elements. A scalar beside vectors stands for all of them. */
export function columnsOf(args: readonly Term[]): Term[][] {
  const rows = args.map((argument) => argument.elements());
  const length = Math.max(...rows.map((row) => row.length));
  return Array.from({ length }, (_, at) => rows.map((row) => row[Math.min(at, row.length - 1)]));
}

export function gathered(elements: readonly Term[]): Term {
  return elements.length === 1 ? elements[0] : elements[0].site.vector(elements);
}

export function elementwise(takes: string, formula: (call: Call, ...args: Term[]) => Term): Builtin {
  return { takes, build: (call) => gathered(columnsOf(call.args).map((column) => formula(call, ...column))) };
}

/** A function that is exact in any precision. */
export function exact(takes: string, formula: (...args: Term[]) => Term): Builtin {
  return elementwise(takes, (_, ...args) => formula(...args));
}

/** A function that is worked out in `float` for halves. */
export function rounded(takes: string, formula: (...args: Term[]) => Term): Builtin {
  return elementwise(takes, ({ result }, ...args) => narrowed(formula(...args.map(widened)), result));
}

export function widened(x: Term): Term {
  return scalarOf(x.type) === F16 ? x.cast('fpext', F32) : x;
}

export function narrowed(x: Term, result: Type): Term {
  return scalarOf(result) === F16 ? x.cast('fptrunc', F16) : x;
}

/** An intrinsic such as `ctlz`, told that no input is poison. */
export function total(name: string, x: Term): Term {
  return x.intrinsic(name, [x.type], x.type, x.site.term(FALSE));
}

/** `llvm.amdgcn.<name>()`. */
export function hardwareValue(site: Site, name: string, type: Type): Term {
  return site.term(site.builder.intrinsic(`llvm.amdgcn.${name}`, [], type, []));
}

/** The address of an element of an array. */
export function addressOf(pointer: Term, element: Type, index: Term): Term {
  return pointer.site.term(pointer.site.builder.gep(element, pointer.value, [index.value]));
}

export function loadFrom(pointer: Term, type: Type, align?: number): Term {
  return pointer.site.term(pointer.site.builder.load(type, pointer.value, '', align));
}

export function storeTo(pointer: Term, value: Term, align?: number): undefined {
  pointer.site.builder.store(value.value, pointer.value, align);
  return undefined;
}

export function knownInteger(term: Term | undefined): number | undefined {
  return term?.value.kind === 'int' ? Number(term.value.value) : undefined;
}
