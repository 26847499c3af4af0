// What the parts of the checker share.

import type { Span } from '../../../support/diagnostics.ts';
import type { ConstantBuffer, ShaderFunction, Statement, Switch, Variable } from '../../tree/program.ts';
import { LIMITS } from '../../c-family/limits.ts';
import type { HlslOptions, Target } from '../options.ts';
import type { Reporter } from '../../c-family/reporter.ts';
import type { Declaration, EnumDeclaration, Expr, RecordDeclaration, Stmt, TypeName } from '../syntax/nodes.ts';
import { SourceIndex } from './source-index.ts';
import { Scope } from './scope.ts';
import { newUsage } from './symbols.ts';
import type { FunctionSymbol, Mutable, TypeTemplate, Usage } from './symbols.ts';
import { oriented, withElement } from './types.ts';
import type { Argument, Struct, Type } from './types.ts';
import { unknownValue } from './values.ts';
import type { Value } from './values.ts';

/** The parts that those before them call back into. */
export interface Recursion {
  expression(c: Checker, node: Expr): Value;
  type(c: Checker, node: TypeName): Type;
  definedType(c: Checker, node: RecordDeclaration | EnumDeclaration): Type;
  declaration(c: Checker, node: Declaration): Statement[];
  instance(c: Checker, template: TypeTemplate, given: readonly Argument[], span: Span): Type;
}

export interface OpenSwitch {
  readonly type: Type;
  readonly labels: Map<bigint | undefined, Span>;
}

/** Where the checker is. */
export interface Place {
  readonly scope: Scope;
  readonly function?: FunctionSymbol;
  readonly self?: Value;
  readonly usage: Usage;
  readonly isInLoop?: boolean;
  readonly switch?: OpenSwitch;
  readonly buffer?: OpenBuffer;
  readonly templateDepth: number;
  /** Within a template, the number of the declaration that it is. */
  readonly horizon: number;
}

export type OpenBuffer = Mutable<ConstantBuffer> & { readonly members: Variable[] };

/** Roughly in step with the frames of the stack that checking it takes. */
function stackShare(kind: (Expr | Stmt)['kind']): number {
  if (kind === 'for' || kind === 'while' || kind === 'do' || kind === 'switch') return 3;
  return kind === 'binary' || kind === 'block' ? 1 : 2;
}

function placeOutside(scope: Scope, usage: Usage, templateDepth: number, horizon: number): Place {
  return {
    scope,
    usage,
    templateDepth,
    horizon,
    function: undefined,
    self: undefined,
    isInLoop: false,
    switch: undefined,
    buffer: undefined,
  };
}

export class Checker {
  readonly options: HlslOptions;
  /** Undefined if it is to be inferred. */
  readonly target: Target | undefined;
  readonly reporter: Reporter;
  /** 2018, 2021, or 2029 for 202x. */
  readonly year: number;
  readonly index = new SourceIndex();
  readonly fileScope = new Scope('namespace', undefined);
  readonly globals: (Variable | ConstantBuffer)[] = [];
  readonly looseUniforms: Variable[] = [];
  readonly functions = new Map<ShaderFunction, FunctionSymbol>();
  /** What the initialisers of those globals need that have one. */
  readonly initialisers = new Map<Variable, Usage>();
  /** The bodies of methods, which wait for their outermost class to be complete. */
  readonly postponed: (() => void)[] = [];
  /** The bodies of instances of templates, which wait for the end of the source. */
  readonly instantiations: (() => void)[] = [];
  readonly openRecords: Struct[] = [];
  readonly exhaustiveSwitches = new Set<Switch>();
  place: Place = placeOutside(this.fileScope, newUsage(), 0, Infinity);
  private readonly recursion: Recursion;
  private serial = 0;
  private instances = 0;
  private depth = 0;
  /** Whether the options left the entry point open, or named one that is not there. */
  needsEntry = false;

  constructor(options: HlslOptions, target: Target | undefined, reporter: Reporter, recursion: Recursion) {
    this.options = options;
    this.target = target;
    this.reporter = reporter;
    this.recursion = recursion;
    this.year = options.version === '202x' ? 2029 : Number(options.version ?? 2021);
  }

  get scope(): Scope {
    return this.place.scope;
  }

  /** As in DXC, a matrix that is a template's argument forgets its orientation, and takes that of the flags. */
  asArgument(type: Type): Type {
    return withElement(type, (element) =>
      element.kind === 'numeric' ? oriented(element, this.options.isRowMajor ?? false, true) : element,
    );
  }

  nextNumber(): number {
    return this.serial++;
  }

  at<T>(change: Partial<Place>, work: () => T): T {
    return this.moved(Object.assign({ ...this.place }, change), work);
  }

  private moved<T>(to: Place, work: () => T): T {
    const { place } = this;
    this.place = to;
    const result = work();
    this.place = place;
    return result;
  }

  /** Leaves the function and the buffer that it is in. */
  apart<T>(scope: Scope, work: () => T, change: Partial<Place> = {}): T {
    const { usage, templateDepth, horizon } = this.place;
    return this.moved(Object.assign(placeOutside(scope, usage, templateDepth, horizon), change), work);
  }

  /** What `check` calls does not count as reached. */
  unevaluated<T>(check: () => T): T {
    return this.at({ usage: newUsage() }, check);
  }

  /** Yields false if the tree would grow too deep. Otherwise `leave` must follow. */
  enter({ kind, span }: Expr | Stmt): boolean {
    if (this.depth >= LIMITS.chain) {
      this.reporter.fatal(
        span,
        `more than ${LIMITS.chain} operators, or ${LIMITS.chain / 2} statements or calls, hang off each other`,
      );
      return false;
    }
    this.depth += stackShare(kind);
    return true;
  }

  leave({ kind }: Expr | Stmt): void {
    this.depth -= stackShare(kind);
  }

  mayInstantiate(span: Span, depth: number): boolean {
    if (depth > LIMITS.templateDepth) {
      this.reporter.fatal(span, `templates are instantiated more than ${LIMITS.templateDepth} deep`);
      this.instances = Infinity;
    } else if (++this.instances > LIMITS.templateInstances) {
      this.reporter.fatal(
        span,
        `templates have more than ${LIMITS.templateInstances.toLocaleString('en-US')} instances`,
      );
    }
    return this.instances <= LIMITS.templateInstances;
  }

  /** An error in an instance is an error even if the instance is made for an overload that is only being tried. */
  instantiating(name: string, span: Span, work: () => void): void {
    this.reporter.aloud(() => {
      const { errorCount } = this.reporter;
      work();
      if (this.reporter.errorCount > errorCount) this.reporter.note(span, `in '${name}', which is needed here`);
    });
  }

  expression(node: Expr): Value {
    if (!this.enter(node)) return unknownValue(node.span);
    const value = this.recursion.expression(this, node);
    this.leave(node);
    return value;
  }

  type(node: TypeName): Type {
    return this.recursion.type(this, node);
  }

  definedType(node: RecordDeclaration | EnumDeclaration): Type {
    return this.recursion.definedType(this, node);
  }

  declaration(node: Declaration): Statement[] {
    return this.recursion.declaration(this, node);
  }

  instance(template: TypeTemplate, given: readonly Argument[], span: Span): Type {
    return this.recursion.instance(this, template, given, span);
  }

  error(span: Span, message: string): Value {
    this.reporter.error(span, message);
    return unknownValue(span);
  }

  warn(span: Span, message: string): void {
    this.reporter.warning(span, message);
  }

  /** An error only if the entry point reaches this code. */
  refuse(span: Span, message: string): Value {
    this.place.usage.refusals.push({ span, message });
    return unknownValue(span);
  }

  /** Raises the model that is inferred. */
  needsModel(minor: number): void {
    this.place.usage.minor = Math.max(this.place.usage.minor, minor);
  }
}
