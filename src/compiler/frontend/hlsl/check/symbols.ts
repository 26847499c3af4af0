// What names stand for.

import type { Span } from '../../../support/diagnostics.ts';
import type { Constant } from '../../tree/expressions.ts';
import type { EntryPoint, Parameter, ShaderFunction, Variable } from '../../tree/program.ts';
import type {
  AliasDeclaration,
  Expr,
  FunctionDeclaration,
  RecordDeclaration,
  TemplateArgument,
  TemplateParameter,
  VariablesDeclaration,
} from '../syntax/nodes.ts';
import type { Scope } from './scope.ts';
import type { Struct, Type } from './types.ts';
import type { Value } from './values.ts';

export type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

interface Named<Kind extends string> {
  readonly kind: Kind;
  readonly name: string;
  /** Where it is first declared. Undefined if it is built in. */
  readonly span: Span | undefined;
}

export interface VariableSymbol extends Named<'variable'> {
  type: Type;
  readonly variable: Mutable<Variable>;
  /** The function that it is a local or a parameter of. */
  readonly owner?: FunctionSymbol;
  /** Known while compiling. */
  constant?: Constant;
  /** Declared by a `for` of HLSL 2018, which leaks it into the scope around. */
  isLeaked?: boolean;
  /** What its initialiser needs, if it lies at file scope. */
  usage?: Usage;
}

export interface FieldSymbol extends Named<'field'> {
  readonly type: Type;
  readonly owner: Struct;
  readonly index: number;
  readonly isConstant: boolean;
}

/** An enumerator, a template's value parameter or a built-in flag. */
export interface ConstantSymbol extends Named<'constant'> {
  type: Type;
  readonly value: bigint;
}

export interface DefaultArgument {
  readonly value: Expr;
  readonly scope: Scope;
  /** It is checked once, and all calls share the result. */
  checked?: 'underway' | { readonly value: Value; readonly usage: Usage };
}

export interface ParameterInfo {
  readonly name: string;
  readonly type: Type;
  readonly direction: Parameter['direction'];
  readonly fallback?: DefaultArgument;
}

/** What a body needs. It counts only if the entry point reaches that body. */
export interface Usage {
  readonly reaches: Set<Usage>;
  readonly refusals: { readonly span: Span; readonly message: string }[];
  /** The least shader model 6.`minor`. */
  minor: number;
}

export function newUsage(): Usage {
  return { reaches: new Set(), refusals: [], minor: 0 };
}

export interface EntryAttributes extends Mutable<Omit<EntryPoint, 'function' | 'stage'>> {
  /** What `[shader("…")]` says, or what the attributes of another stage imply. */
  stage?: { readonly name: string; readonly span: Span; readonly isStated: boolean };
  readonly spans: Map<string, Span>;
}

export interface FunctionSymbol extends Named<'function'> {
  readonly span: Span;
  readonly result: Type;
  parameters: readonly ParameterInfo[];
  readonly shader: Mutable<ShaderFunction>;
  /** The class of a method that is not static. */
  readonly object: Struct | undefined;
  readonly isConst: boolean;
  /** It is seen only by declarations with a higher number. */
  readonly order: number;
  readonly usage: Usage;
  readonly attributes: EntryAttributes;
  isDefined: boolean;
  isCalled: boolean;
  /** Checks the body of a template's instance, when that is first called. */
  instantiate?: () => void;
}

export interface TemplateSource<Declaration> {
  readonly parameters: readonly TemplateParameter[];
  readonly declaration: Declaration;
  readonly scope: Scope;
}

export interface FunctionTemplate extends Named<'functionTemplate'> {
  /** The first declaration, which has the defaults. */
  readonly first: TemplateSource<FunctionDeclaration>;
  definition: TemplateSource<FunctionDeclaration> | undefined;
  /** For a member of a class template that may be defined outside it. */
  findDefinition?: () => TemplateSource<FunctionDeclaration> | undefined;
  readonly owner: Struct | undefined;
  readonly order: number;
  readonly instances: Map<string, FunctionSymbol>;
}

export interface Overloads extends Named<'overloads'> {
  readonly members: (FunctionSymbol | FunctionTemplate)[];
}

export interface TypeSymbol extends Named<'type'> {
  readonly type: Type;
}

export interface TypeTemplate extends Named<'template'> {
  readonly first: TemplateSource<RecordDeclaration | AliasDeclaration>;
  definition: TemplateSource<RecordDeclaration> | undefined;
  readonly order: number;
  readonly specialisations: (TemplateSource<RecordDeclaration> & { readonly pattern: readonly TemplateArgument[] })[];
  /** Methods that are defined outside the class. `own` are the parameters of one that is a template itself. */
  readonly methods: (TemplateSource<FunctionDeclaration> & { readonly own?: readonly TemplateParameter[] })[];
  readonly instances: Map<string, Type>;
}

export interface VariableTemplate extends Named<'variableTemplate'> {
  readonly first: TemplateSource<VariablesDeclaration>;
  /** Each is in a scope of its own. */
  readonly instances: Map<string, Scope>;
}

export interface NamespaceSymbol extends Named<'namespace'> {
  readonly scope: Scope;
}

export type ValueSymbol = VariableSymbol | FieldSymbol | ConstantSymbol | Overloads | VariableTemplate;
export type TypeLikeSymbol = TypeSymbol | TypeTemplate | NamespaceSymbol;
export type NamedSymbol = ValueSymbol | TypeLikeSymbol;
