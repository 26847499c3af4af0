// HLSL as it is written. A node's span is the token that a message about it points at, such as its operator.

import type { Span } from '../../../support/diagnostics.ts';
import type { Token } from '../../c-family/preprocess/lexer.ts';

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
}

export interface PathPart {
  /** An operator's name is one token, such as `operator+`. */
  readonly name: Token;
  readonly arguments?: readonly TemplateArgument[];
}

/** A name with its qualifiers and template arguments, such as `a::b<int>::c`. */
export interface Path extends Node<'path'> {
  readonly parts: readonly PathPart[];
  /** It starts with `::`. */
  readonly isGlobal: boolean;
}

/** A bare name may be read as either, and the checker decides. */
export type TemplateArgument = TypeName | Expr;

export type Orientation = 'row_major' | 'column_major';

export interface Specifier {
  readonly modifiers: readonly Token[];
  readonly base: Path | RecordDeclaration | EnumDeclaration | TypeOf | ErrorNode;
  /** What `#pragma pack_matrix` last said. */
  readonly packing: Orientation | undefined;
}

/** `__decltype(operand)` */
export interface TypeOf extends Node<'decltype'> {
  readonly operand: Expr;
}

/** Undefined for `[]`. */
export type Dimension = Expr | undefined;

export interface TypeName extends Node<'type'> {
  readonly specifier: Specifier;
  readonly dimensions: readonly Dimension[];
}

/** Stands for what could not be read. It has been reported. */
export type ErrorNode = Node<'error'>;

// prettier-ignore
export type Expr =
  | ErrorNode | Path | Node<'this'> | MemberExpr | IndexExpr | CallExpr | BinaryExpr | UnaryExpr | ConditionalExpr | ListExpr
  | (Node<'literal'> & { readonly token: Token })
  | (Node<'cast'> & { readonly type: TypeName; readonly operand: Expr })
  | (Node<'construct'> & { readonly type: TypeName; readonly arguments: readonly Expr[] })
  | (Node<'sizeof'> & { readonly operand: TemplateArgument });

export interface MemberExpr extends Node<'member'> {
  readonly object: Expr;
  readonly dot: Span;
  /** Undefined while it is yet to be typed. */
  readonly member: Path | undefined;
}

export interface IndexExpr extends Node<'index'> {
  readonly object: Expr;
  readonly index: Expr;
}

export interface CallExpr extends Node<'call'> {
  readonly callee: Expr;
  readonly arguments: readonly Expr[];
}

/** Assignments and the comma are among them. */
export interface BinaryExpr extends Node<'binary'> {
  readonly operator: string;
  readonly left: Expr;
  readonly right: Expr;
}

export interface UnaryExpr extends Node<'prefix' | 'postfix'> {
  readonly operator: string;
  readonly operand: Expr;
}

export interface ConditionalExpr extends Node<'conditional'> {
  readonly condition: Expr;
  readonly ifTrue: Expr;
  readonly ifFalse: Expr;
}

export interface ListExpr extends Node<'list'> {
  readonly elements: readonly Expr[];
}

export interface Attribute {
  /** In lower case. */
  readonly name: string;
  readonly span: Span;
  readonly arguments: readonly Expr[];
}

export interface RegisterAnnotation {
  readonly span: Span;
  /** The register is for this profile or stage alone. */
  readonly profile?: Token;
  /** Such as `t3`. */
  readonly slot?: Token;
  /** As in `t3[2]`. */
  readonly shift?: Expr;
  readonly space?: Token;
}

/** What may follow a name, each after a colon. */
export interface Annotations {
  semantic?: Token;
  registers?: RegisterAnnotation[];
  packOffset?: { readonly row: Token; readonly component?: Token };
  bits?: Expr;
}

export interface Declarator extends Readonly<Annotations> {
  /** Undefined for a parameter or bit-field that has no name. */
  readonly path: Path | undefined;
  readonly span: Span;
  readonly dimensions: readonly Dimension[];
  readonly initialiser?: Expr;
}

export interface ParameterDeclaration {
  readonly specifier: Specifier;
  readonly declarator: Declarator;
}

/** With no declarators, it only declares its struct or enum. A `typedef` has that word among its modifiers. */
export interface VariablesDeclaration extends Node<'variables'> {
  readonly specifier: Specifier;
  readonly declarators: readonly Declarator[];
}

export interface FunctionDeclaration extends Node<'function'> {
  readonly attributes: readonly Attribute[];
  readonly result: TypeName;
  readonly path: Path;
  readonly parameters: readonly ParameterDeclaration[];
  readonly semantic: Token | undefined;
  readonly isConst: boolean;
  /** That of a method is read once its class is complete. */
  body: Block | undefined;
}

export interface RecordDeclaration extends Node<'record'> {
  readonly keyword: string;
  readonly path: Path | undefined;
  readonly bases: readonly Path[];
  /** Undefined if it is only named. */
  readonly members: readonly Declaration[] | undefined;
  readonly extent: Span;
}

export interface EnumDeclaration extends Node<'enum'> {
  readonly name: Token | undefined;
  readonly isScoped: boolean;
  readonly underlying: TypeName | undefined;
  readonly enumerators: readonly { readonly name: Token; readonly value: Expr | undefined }[] | undefined;
  readonly extent: Span;
}

export interface BufferDeclaration extends Node<'buffer'> {
  readonly isTextureBuffer: boolean;
  readonly name: Token;
  readonly registers: readonly RegisterAnnotation[];
  readonly members: readonly Declaration[];
  readonly extent: Span;
}

export interface NamespaceDeclaration extends Node<'namespace'> {
  readonly name: Token | undefined;
  readonly members: readonly Declaration[];
  readonly extent: Span;
}

export interface TemplateParameter {
  readonly name: Token | undefined;
  /** Undefined if it stands for a type. */
  readonly type: TypeName | undefined;
  readonly fallback: TemplateArgument | undefined;
}

export interface TemplateDeclaration extends Node<'template'> {
  readonly parameters: readonly TemplateParameter[];
  readonly declaration: Declaration;
  /** As in `template void f<17>();`. */
  readonly isInstantiation?: boolean;
}

export interface AliasDeclaration extends Node<'alias'> {
  readonly name: Token;
  readonly type: TypeName;
}

export interface UsingDeclaration extends Node<'using'> {
  readonly path: Path;
  readonly isNamespace: boolean;
  /** Of `namespace alias = path`. */
  readonly alias?: Token;
}

export interface StaticAssertion extends Node<'assertion'> {
  readonly condition: Expr;
  readonly message: string | undefined;
}

// prettier-ignore
export type Declaration =
  | VariablesDeclaration | FunctionDeclaration | BufferDeclaration | NamespaceDeclaration | TemplateDeclaration
  | AliasDeclaration | UsingDeclaration | StaticAssertion;

/** Its span runs from brace to brace. */
export interface Block extends Node<'block'> {
  readonly statements: readonly Stmt[];
  readonly end: Span;
  /** Part of it could not be read. */
  readonly isDamaged: boolean;
}

/** A condition may declare a variable. */
export type Condition = Expr | VariablesDeclaration;

export interface IfStmt extends Node<'if'> {
  readonly attributes: readonly Attribute[];
  readonly condition: Condition;
  readonly ifTrue: Stmt;
  readonly ifFalse: Stmt | undefined;
}

export interface LoopStmt extends Node<'for' | 'while' | 'do'> {
  readonly attributes: readonly Attribute[];
  readonly start?: Stmt;
  readonly condition?: Condition;
  readonly step?: Expr;
  readonly body: Stmt;
  readonly extent: Span;
}

export interface SwitchStmt extends Node<'switch'> {
  readonly attributes: readonly Attribute[];
  readonly selector: Condition;
  readonly body: Stmt;
}

// prettier-ignore
export type Stmt =
  | Block | IfStmt | LoopStmt | SwitchStmt | Declaration
  | Node<'empty'> | Node<'break'> | Node<'continue'> | Node<'discard'>
  | (Node<'expression'> & { readonly expression: Expr })
  | (Node<'case'> & { readonly value: Expr | undefined })
  | (Node<'return'> & { readonly value: Expr | undefined });

export function lastPart(path: Path): PathPart {
  return path.parts[path.parts.length - 1];
}

/** The name, if the node is nothing more. */
export function bareName(node: TemplateArgument | Specifier['base']): string | undefined {
  if (node.kind === 'type') return node.dimensions.length === 0 ? bareName(node.specifier.base) : undefined;
  if (node.kind !== 'path' || node.isGlobal || node.parts.length > 1 || node.parts[0].arguments) return undefined;
  return node.parts[0].name.text;
}

export function modifierOf(specifier: Specifier, word: string): Token | undefined {
  return specifier.modifiers.find(({ text }) => text === word);
}
