// GLSL as it is written. Names mean nothing yet, so one parser serves every version.

import type { Span } from '../../../support/diagnostics.ts';
import type { Token } from '../../c-family/preprocess/lexer.ts';

type Node<Kind extends string, Fields = unknown> = { readonly kind: Kind; readonly span: Span } & Readonly<Fields>;

/** An operator's span is that of its sign, and a call's that of its name. */
export type Expr =
  | Node<'name' | 'number', { text: string }>
  | Node<'prefix' | 'postfix', { operator: string; operand: Expr }>
  | Node<'binary' | 'assign', { operator: string; left: Expr; right: Expr }>
  | Node<'conditional', { condition: Expr; ifTrue: Expr; ifFalse: Expr }>
  | Node<'call', { callee: Expr; arguments: readonly Expr[] }>
  | Node<'index', { object: Expr; index: Expr | undefined }>
  | Node<'member', { object: Expr; dot: Span; name: string | undefined }>
  | Node<'comma', { parts: readonly Expr[] }>
  | Node<'list', { parts: readonly Expr[] }>
  | Node<'missing'>;

export interface LayoutItem {
  readonly name: Token;
  readonly value: Expr | undefined;
}

export interface Qualifiers {
  readonly words: readonly Token[];
  readonly layout: readonly LayoutItem[];
}

/** Outermost first. Undefined stands for `[]`. */
export type Dimensions = readonly (Expr | undefined)[];

export interface Members {
  readonly members: readonly Variables[];
  readonly extent: Span;
}

export interface TypeSpecifier {
  /** The word `struct`, if one has no name. */
  readonly name: Token;
  readonly struct?: Members;
  readonly dimensions: Dimensions;
}

export interface Declarator {
  readonly name: Token;
  readonly dimensions: Dimensions;
  readonly initialiser?: Expr;
}

export type Variables = Node<
  'variables',
  { qualifiers: Qualifiers; type: TypeSpecifier; declarators: readonly Declarator[] }
>;

export type InterfaceBlock = Node<
  'interface',
  Members & { qualifiers: Qualifiers; name: string; instance: Declarator | undefined }
>;

/** `layout(…) in;` has no names, and `invariant a, b;` qualifies what is declared already. */
export type Qualification = Node<'qualification', { qualifiers: Qualifiers; names: readonly Token[] }>;

export interface ParameterDeclaration {
  readonly qualifiers: Qualifiers;
  readonly type: TypeSpecifier;
  readonly declarator: Declarator | undefined;
}

export type FunctionDeclaration = Node<
  'function',
  {
    qualifiers: Qualifiers;
    result: TypeSpecifier;
    name: string;
    parameters: readonly ParameterDeclaration[];
    body?: Block;
  }
>;

export type Declaration = Variables | InterfaceBlock | Qualification | FunctionDeclaration;

export type Block = Node<'block', { statements: readonly Stmt[] }>;

export type LoopStmt = Node<
  'loop',
  {
    form: 'for' | 'while' | 'do';
    start?: Stmt;
    condition?: Expr | Variables;
    step?: Expr;
    body: Stmt;
    extent: Span;
    hints: readonly string[];
  }
>;

export type Stmt =
  | Block
  | LoopStmt
  | Node<'declaration', { declaration: Declaration }>
  | Node<'expression', { expression: Expr }>
  | Node<'if', { condition: Expr; ifTrue: Stmt; ifFalse: Stmt | undefined; hints: readonly string[] }>
  | Node<'switch', { selector: Expr; body: Block }>
  | Node<'case' | 'return', { value: Expr | undefined }>
  | Node<'break' | 'continue' | 'discard'>;
