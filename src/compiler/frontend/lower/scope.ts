import type { Func } from '../../ir/function.ts';
import type { Value } from '../../ir/value.ts';
import type { Expression } from '../tree/expressions.ts';
import type { ShaderFunction, Variable } from '../tree/program.ts';
import type { Emitter } from './emitter.ts';
import type { Place } from './places/place.ts';
import type { Usage } from './usage.ts';
import type { StageVariables } from './vulkan/stage.ts';

/** What the lowering of one function knows of the rest of the program. */
export interface ProgramScope {
  readonly usage: Usage;
  /** Of a shader for Vulkan. */
  readonly stage: StageVariables;
  function(source: ShaderFunction): Func;
  /** A variable that outlives a call. Undefined for a static one that has not been declared yet. */
  global(out: Emitter, variable: Variable): Place | undefined;
  /** What a constant buffer that is declared at file scope holds. */
  bufferContents(out: Emitter, variable: Variable): Place;
  /** Gives a static variable its storage, and runs its initialiser if that is no constant. */
  declareStatic(scope: Scope, variable: Variable): void;
}

/** How the parts of the lowering get at the operands of what they lower. */
export interface Scope {
  readonly out: Emitter;
  readonly program: ProgramScope;
  /** Of a number or a resource. */
  value(expression: Expression): Value;
  /** Of any type. An aggregate that must be built may be built in `into`, a variable that nothing reads yet. */
  place(expression: Expression, into?: () => Place): Place;
  bind(variable: Variable, place: Place): void;
}
