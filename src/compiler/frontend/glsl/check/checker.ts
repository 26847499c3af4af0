// What the checks of one source share.

import type { Span } from '../../../support/diagnostics.ts';
import type { OutlineSymbol } from '../../c-family/editor/answers.ts';
import type { Reporter } from '../../c-family/reporter.ts';
import type { SpecConstantName, Specialisations } from '../../lower/vulkan/specialisation.ts';
import type { Expression } from '../../tree/expressions.ts';
import type { ShaderFunction, Stage, Variable } from '../../tree/program.ts';
import type { ArrayType, Field, InterpolationModifier, ShaderType } from '../../tree/types.ts';
import type { Dialect } from '../dialect.ts';
import { Constants } from './constants.ts';
import { Maker } from './maker.ts';
import {
  Scope,
  type DeclaredSymbol,
  type FunctionSymbol,
  type Mutable,
  type Referent,
  type SourceIndex,
} from './symbols.ts';
import { UNKNOWN } from './types.ts';

/** What qualifiers say about where an input or output travels. */
export interface Placement {
  readonly location?: number;
  readonly component?: number;
  readonly modifiers: readonly InterpolationModifier[];
}

export interface Varying extends Placement {
  readonly variable: Mutable<Variable>;
  readonly direction: 'in' | 'out';
  /** By SPIR-V's name for it. */
  readonly builtIn?: string;
}

/** A uniform that holds resources, or a block. */
export interface Bound {
  readonly variable: Mutable<Variable>;
  readonly binding?: number;
  readonly set?: number;
}

export interface Settings {
  readonly dialect: Dialect;
  readonly stage: Stage;
  readonly specialisations: Specialisations;
  /** Shadertoy's channels that are cube maps. */
  readonly cubeChannels: ReadonlySet<string>;
  /** Whether the source says anywhere that an index of a resource may differ between lanes. */
  readonly hasNonUniformIndices: boolean;
}

export class Checker {
  readonly settings: Settings;
  readonly reporter: Reporter;
  readonly constants = new Constants();

  readonly index: SourceIndex = { occurrences: [], scopes: [], dots: [] };
  readonly outline: OutlineSymbol[] = [];

  /** Built-in variables join it when they are first used. */
  readonly builtinScope = new Scope(undefined);
  readonly fileScope = new Scope(this.builtinScope);
  scope = this.fileScope;
  function: FunctionSymbol | undefined;
  /** The loops and switches around the statement that is being checked. */
  readonly enclosing: ('loop' | 'switch')[] = [];

  readonly functions: ShaderFunction[] = [];
  readonly globals: Variable[] = [];
  readonly looseUniforms: Variable[] = [];
  readonly bound: Bound[] = [];
  readonly varyings: Varying[] = [];
  readonly specConstants: SpecConstantName[] = [];
  /** Where each was last used. */
  readonly mentioned = new Map<Variable, Span>();

  /** Why each cannot be assigned to. */
  readonly readOnly = new Map<Variable | Field, string>();
  /** Of the members of input and output blocks. */
  readonly placements = new Map<Field, Placement>();
  /** The first of each input and output, once they are chosen. */
  readonly locations = new Map<Variable, number>();
  /** Arrays that are as long as their highest index, with the most that each may hold. */
  readonly growing = new Map<ArrayType, number>();
  /** The values of what `layout(…) uniform;` and its kin have said, by storage. */
  readonly defaults = new Map<string, readonly string[]>();

  readonly groupSize: [number, number, number] = [1, 1, 1];
  /** The `local_size_…` values of all declarations so far, since a size and its id may come in two. */
  readonly localSizes = new Map<string, number>();
  testsDepthEarly = false;
  hasLowerLeftOrigin: boolean;
  hasWholePixelCentres = false;

  /** What the source turned out to need, which may call for another check with other settings. */
  readonly needs = { vulkan: false, openGl: false, cubeChannels: new Map<string, Span>() };

  constructor(settings: Settings, reporter: Reporter) {
    this.settings = settings;
    this.reporter = reporter;
    this.hasLowerLeftOrigin = settings.dialect.family !== 'Vulkan';
  }

  /** WebGL's variables start at zero, and much of Shadertoy relies on it. */
  get startsAtZero(): boolean {
    return ['WebGL', 'Shadertoy'].includes(this.settings.dialect.family);
  }

  error(span: Span, message: string): Expression {
    this.reporter.error(span, message);
    return new Maker(span).unknown;
  }

  note(span: Span, symbol: Referent): void {
    this.index.occurrences.push({ span, symbol });
  }

  declare(symbol: DeclaredSymbol & { readonly span: Span }): void {
    const { name, span } = symbol;
    const earlier = this.scope.symbols.get(name);
    if (name.startsWith('gl_')) this.error(span, "names that start with 'gl_' are reserved");
    else if (earlier) {
      this.error(span, `'${name}' is already declared`);
      this.reporter.note(earlier.span, 'the earlier declaration is here');
    }
    this.scope.symbols.set(name, symbol);
    if (symbol.kind !== 'overloads') this.note(span, symbol);
  }

  inScope<T>(extent: Span, work: () => T): T {
    const outer = this.scope;
    this.scope = new Scope(outer);
    this.index.scopes.push({ extent, scope: this.scope });
    const result = work();
    this.scope = outer;
    return result;
  }

  /** An array without a length that takes one from its indices. */
  growingArray(element: ShaderType, most: number): ArrayType {
    const type: ArrayType = { kind: 'array', element, length: 1 };
    this.growing.set(type, most);
    return type;
  }

  /** Undefined after an error. */
  integerOf(value: Expression, what: string, least = 0, most = 2 ** 31 - 1): number | undefined {
    if (value.type === UNKNOWN) return undefined;
    const isBoolean = value.type.kind === 'scalar' && value.type.scalar === 'bool';
    const integer = isBoolean ? undefined : this.constants.integerOf(value);
    if (integer === undefined) this.error(value.span, `${what} must be a constant integer`);
    else if (integer < least) this.error(value.span, `${what} must be at least ${least}`);
    else if (integer > most) this.error(value.span, `${what} must be at most ${most}`);
    else return Number(integer);
    return undefined;
  }
}
