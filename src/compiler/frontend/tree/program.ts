// A checked shader: what a language's front end hands to the lowering. It holds no errors.

import type { Descriptor } from '../../ir/shader/interface.ts';
import type { Span } from '../../support/diagnostics.ts';
import type { Expression, StageSlot } from './expressions.ts';
import type { Annotated, BlockLayout, ShaderType } from './types.ts';

/** Compared by identity. */
export interface Variable extends Annotated {
  readonly name: string;
  readonly type: ShaderType;
  readonly span: Span;
  /**
   * `static` is private to a lane, at file scope or in a function. `uniform` comes from the application: a resource, a
   * member of a constant buffer, or a struct that holds some of each.
   */
  readonly storage: 'local' | 'parameter' | 'static' | 'groupshared' | 'uniform';
  readonly isConstant: boolean;
  /** Has the variable's type. */
  readonly initialiser?: Expression;
  /** Of a resource, or of the resources in a struct. */
  readonly registers?: readonly Register[];
  /** Every scalar of a uniform, until the application sets it. */
  readonly initialValues?: readonly number[];
  /** In place of registers: one for each resource in it, in order. */
  readonly descriptors?: readonly Descriptor[];
  /** Where it must lie in its constant buffer, in bytes. */
  readonly offset?: number;
}

export interface Register {
  /** Undefined if only the space is given. */
  readonly letter: 'b' | 't' | 'u' | 's' | undefined;
  readonly number: number | undefined;
  readonly space: number;
  readonly span: Span;
}

export interface Parameter extends Variable {
  /** A `reference` is not copied. It is the object of a method. */
  readonly direction: 'in' | 'out' | 'inout' | 'reference';
  /** An argument of an entry point that comes from the application, and not from the stage before. */
  readonly isUniform?: boolean;
}

/** Its annotations are those of its result. */
export interface ShaderFunction extends Annotated {
  /** With its namespaces, class and template arguments. Overloads share one. */
  readonly name: string;
  readonly span: Span;
  readonly result: ShaderType;
  readonly parameters: readonly Parameter[];
  /** Undefined if it is only declared. */
  readonly body: BlockStatement | undefined;
}

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
}

export interface BlockStatement extends Node<'block'> {
  readonly statements: readonly Statement[];
}

/** A `static` variable is initialised the first time that this is reached. */
export interface Declaration extends Node<'declare'> {
  readonly variable: Variable;
}

export interface Evaluation extends Node<'evaluate'> {
  readonly expression: Expression;
}

/** Every condition is a scalar boolean. */
export interface If extends Node<'if'> {
  readonly condition: Expression;
  readonly ifTrue: Statement;
  readonly ifFalse?: Statement;
  readonly hint?: 'branch' | 'flatten';
}

/** A block around a `for` loop holds its initialisation. */
export interface Loop extends Node<'loop'> {
  readonly form: 'for' | 'while' | 'do';
  readonly condition?: Expression;
  readonly step?: Expression;
  readonly body: Statement;
  readonly hint?: 'unroll' | 'loop';
  /** The most iterations that `unroll` makes. */
  readonly unrollCount?: number;
}

/** The selector is a scalar integer. Its `case` statements may lie at any depth of the body. */
export interface Switch extends Node<'switch'> {
  readonly selector: Expression;
  readonly body: Statement;
  readonly hint?: 'branch' | 'flatten';
}

/** Labels what follows it. */
export interface Case extends Node<'case'> {
  /** Undefined for `default`. */
  readonly value: bigint | undefined;
}

export interface Return extends Node<'return'> {
  readonly value?: Expression;
}

// prettier-ignore
export type Statement =
  | BlockStatement | Declaration | Evaluation | If | Loop | Switch | Case | Return
  | Node<'break'> | Node<'continue'> | Node<'discard'>;

/** A `cbuffer` or `tbuffer` block, or the one that gathers loose uniforms. */
export interface ConstantBuffer {
  readonly name: string;
  readonly span: Span;
  readonly shape: 'CBuffer' | 'TBuffer';
  readonly registers: readonly Register[];
  /** Those that hold numbers. Resources that are declared in the block are not members. */
  readonly members: readonly Variable[];
  /** These two make it a block of Vulkan's. */
  readonly layout?: BlockLayout;
  readonly descriptors?: readonly Descriptor[];
}

export type Stage = 'vertex' | 'pixel' | 'compute';

export interface StageOutput {
  readonly slot: StageSlot;
  readonly value: Expression;
}

export interface EntryPoint {
  readonly function: ShaderFunction;
  readonly stage: Stage;
  readonly groupSize?: readonly [number, number, number];
  /** The least, the greatest and the preferred size, with 0 for those left out. */
  readonly waveSize?: readonly [number, number, number];
  readonly testsDepthEarly?: boolean;
  readonly wavesIncludeHelpers?: boolean;
  /** As OpenGL does. */
  readonly countsRowsUpwards?: boolean;
  /** For Vulkan, what is written once the function has returned. */
  readonly outputs?: readonly StageOutput[];
}

export interface ShaderProgram {
  /** Undefined if the source has none. Its functions are then compiled as they are. */
  readonly entry: EntryPoint | undefined;
  /** Direct3D by default. */
  readonly api?: 'vulkan';
  /** Of shader model 6.`minor`. */
  readonly minor: number;
  /** Those with bodies, in the order of the source. */
  readonly functions: readonly ShaderFunction[];
  /** What is declared at file scope, in order. Members of constant buffers stand here too. */
  readonly globals: readonly (Variable | ConstantBuffer)[];
  readonly hasNative16BitTypes: boolean;
  /** All arithmetic is precise. */
  readonly isStrict: boolean;
  readonly subnormals?: 'any' | 'preserve' | 'ftz';
}
