/** A DXIL entry point takes no arguments. On AMDGPU, everything that a shader is given arrives through them. */
import type { AttributeSet } from '../../../ir/attributes.ts';
import type { Argument, Func } from '../../../ir/function.ts';
import { functionType, VOID, type Type } from '../../../ir/types.ts';
import { defined } from '../../../support/assert.ts';

export interface Parameter {
  readonly name: string;
  readonly type: Type;
  readonly attributes: AttributeSet;
}

/** A parameter of a graphics shader that arrives in SGPRs. */
export function scalarParameter(name: string, type: Type): Parameter {
  return { name, type, attributes: [{ name: 'inreg' }] };
}

export function vectorParameter(name: string, type: Type): Parameter {
  return { name, type, attributes: [] };
}

/** Gives the new arguments, which go in front of the others. */
export function prependArguments(fn: Func, parameters: readonly Parameter[]): Argument[] {
  setParameters(fn, parameters, fn.arguments);
  return fn.arguments.slice(0, parameters.length);
}

/** The hardware loads only the inputs that a shader asks for, so the others take no registers. */
export function dropUnusedArguments(fn: Func, isRequired: (argument: Argument) => boolean = () => false): void {
  const kept = fn.arguments.filter((argument) => argument.hasUses || isRequired(argument));
  setParameters(fn, [], kept);
}

export function argumentNamed(fn: Func, name: string): Argument {
  return defined(
    fn.arguments.find((argument) => argument.name === name),
    `the argument ${name}`,
  );
}

function setParameters(fn: Func, added: readonly Parameter[], kept: readonly Argument[]): void {
  const parameters = [...added, ...kept].map(({ name, type, attributes }) => ({ name, type, attributes }));
  // Arguments are found by name, so a value that has the name already gives way.
  const names = new Set(added.map(({ name }) => name));
  for (const local of [...fn.blocks, ...fn.instructions()])
    if (names.has(local.name)) fn.rename(local, `${local.name}.1`);
  const types = parameters.map(({ type }) => type);
  fn.setSignature(functionType(VOID, types));
  fn.setAttributes({ ...fn.attributes, parameters: parameters.map(({ attributes }) => attributes) });
  fn.arguments.forEach((argument, at) => argument.setName(parameters[at].name));
  kept.forEach((old, at) => old.replaceAllUsesWith(fn.arguments[added.length + at]));
}
