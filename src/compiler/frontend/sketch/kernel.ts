// What every sketch is lowered into: an amdgcn kernel, so that each view and backend has something to say about it.

import { MADE_UP, NO_ATTRIBUTES, type Attribute } from '../../ir/attributes.ts';
import type { Block } from '../../ir/block.ts';
import { Builder } from '../../ir/builder.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Module } from '../../ir/module.ts';
import { sourceOrigin, type Identified } from '../../ir/origin.ts';
import { functionType, I32, pointerType, VOID, type Type } from '../../ir/types.ts';
import type { Diagnostic, Span } from '../../support/diagnostics.ts';
import { utf8Bytes } from '../../text/escapes.ts';

/** The most lanes that a sketch runs on. They are one wave on every target. */
export const LANES = 32;

export const BUFFER = pointerType(1);

export interface LoweredSketch {
  /** Makes the module, with the same ids each time. */
  readonly build: () => Module;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Parameter {
  readonly name: string;
  readonly type: Type;
  readonly span: Span;
  /** See `MADE_UP`. */
  readonly madeUp?: number;
}

/** A stand-in parent, which gives what is made from it this place in the source. */
export function at(span: Span): Identified {
  return { id: 0, origin: sourceOrigin(span) };
}

/** Blocks are named first, so that they keep the user's names whatever the values are called. */
export function createKernel(
  blocks: readonly { readonly name: string; readonly span: Span }[],
  parameters: readonly Parameter[],
  lanes = LANES,
): { fn: Func; blocks: Block[] } {
  const module = new Module();
  module.triple = 'amdgcn-amd-amdhsa';
  const types = parameters.map(({ type }) => type);
  const fn = module.declareFunction('sketch', functionType(VOID, types), {
    ...NO_ATTRIBUTES,
    function: [{ name: 'amdgpu-flat-work-group-size', quoted: true, value: `1,${lanes}` }],
    parameters: parameters.map(attributesOf),
  });
  fn.callingConvention = 'amdgpu_kernel';
  fn.origin = sourceOrigin(blocks[0].span);
  const created = blocks.map(({ name, span }) => fn.createBlock(name, undefined, at(span)));
  fn.arguments.forEach((argument, index) => {
    argument.setName(parameters[index].name);
    argument.origin = sourceOrigin(parameters[index].span);
  });
  return { fn, blocks: created };
}

function attributesOf({ type, madeUp }: Parameter): Attribute[] {
  return [
    ...(type === BUFFER ? [{ name: 'noalias' }] : []),
    ...(madeUp === undefined ? [] : [{ name: MADE_UP, quoted: true, value: String(madeUp) }]),
  ];
}

/** The last step of lowering: the IR holds names as bytes. */
export function finishKernel(fn: Func): Module {
  const wide = [...fn.blocks, ...fn.arguments, ...fn.instructions()].filter(({ name }) => /\P{ASCII}/u.test(name));
  for (const local of wide) fn.rename(local, utf8Bytes(local.name));
  return fn.module;
}

export function readLane(builder: Builder, name = 'lane'): Instruction {
  return builder.intrinsic('llvm.amdgcn.workitem.id.x', [], I32, [], name);
}

/** `wanted`, or that with a number if it is taken. */
export function freeName(wanted: string, taken: ReadonlySet<string>): string {
  let name = wanted;
  for (let suffix = 1; taken.has(name); suffix++) name = `${wanted}.${suffix}`;
  return name;
}
