// What names stand for.

import type { Span } from '../../../support/diagnostics.ts';
import type { Expression } from '../../tree/expressions.ts';
import type { ShaderFunction, Variable } from '../../tree/program.ts';
import type { ShaderType } from '../../tree/types.ts';
import type { Maker } from './maker.ts';

export type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

interface Named<Kind extends string> {
  readonly kind: Kind;
  readonly name: string;
  /** Where it is first declared. Undefined if it is built in. */
  readonly span?: Span;
}

export interface VariableSymbol extends Named<'variable'> {
  readonly type: ShaderType;
  /** As the editor shows them. */
  readonly qualifiers: string;
  /** For a member of a block without an instance's name, it is the block. */
  readonly variable: Mutable<Variable>;
  /** What a use of the name stands for, unless that is the variable. */
  readonly use?: (make: Maker) => Expression;
  readonly meaning?: string;
}

export interface FieldSymbol extends Named<'field'> {
  readonly type: ShaderType;
  readonly owner: ShaderType;
}

export interface TypeSymbol extends Named<'type'> {
  readonly type: ShaderType;
}

export interface ParameterInfo {
  readonly name: string;
  readonly type: ShaderType;
  readonly direction: 'in' | 'out' | 'inout';
}

/** One overload of a function, whether it is the source's or built in. */
export interface Signature {
  readonly result: ShaderType;
  readonly parameters: readonly ParameterInfo[];
}

export interface FunctionSymbol extends Named<'function'>, Signature {
  readonly shader: Mutable<ShaderFunction>;
  parameters: readonly ParameterInfo[];
  isDefined: boolean;
}

export interface Overloads extends Named<'overloads'> {
  readonly members: FunctionSymbol[];
}

export type DeclaredSymbol = VariableSymbol | TypeSymbol | Overloads;

export type Referent =
  | DeclaredSymbol
  | FieldSymbol
  | FunctionSymbol
  | (Named<'builtin'> & { readonly chosen?: Signature })
  | (Named<'swizzle'> & { readonly type: ShaderType });

export class Scope {
  readonly parent: Scope | undefined;
  readonly symbols = new Map<string, DeclaredSymbol>();

  constructor(parent: Scope | undefined) {
    this.parent = parent;
  }

  find(name: string): DeclaredSymbol | undefined {
    return this.symbols.get(name) ?? this.parent?.find(name);
  }

  /** Those that hide others come first. */
  visible(): DeclaredSymbol[] {
    return [...this.symbols.values(), ...(this.parent?.visible() ?? [])];
  }
}

/** What the checker notes for the editor's queries. */
export interface SourceIndex {
  readonly occurrences: { readonly span: Span; readonly symbol: Referent }[];
  readonly scopes: { readonly extent: Span; readonly scope: Scope }[];
  /** The type of what stands before each dot. */
  readonly dots: { readonly span: Span; readonly type: ShaderType }[];
}
