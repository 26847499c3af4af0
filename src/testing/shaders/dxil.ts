// Helpers for tests that compile modern IR to DXIL and run it.

import type { Module } from '../../compiler/ir/module.ts';
import { runToEnd } from '../../compiler/pass/driver.ts';
import { readContainer } from '../../compiler/targets/dxil/container/read.ts';
import { writeContainer } from '../../compiler/targets/dxil/container/write.ts';
import { planFor, startProgram } from '../../engine/plan.ts';
import type { Element } from '../../exec/launch/elements.ts';
import type { Launch } from '../../exec/launch/launch.ts';
import { resultElements } from '../../exec/launch/results.ts';
import { interpret } from '../../exec/simt/interpret.ts';
import { launchOf, runIr } from '../ir/behaviour.ts';
import { parseIr } from '../ir/text.ts';

/** The `dxil` target's output, as read back from a container. Throws if a pass fails or leaves invalid IR. */
export function compileToDxil(text: string, optLevel: 0 | 2 = 2): Module {
  const module = parseIr(text);
  const plan = planFor(module, { target: 'dxil', optLevel, verifyEach: true });
  runToEnd(startProgram(module, plan), plan.passes, plan.options);
  return readContainer(writeContainer(module));
}

export function runAsDxil(text: string, resources: Launch['resources'], optLevel?: 0 | 2): Record<string, Element[]> {
  return resultElements(interpret(compileToDxil(text, optLevel), launchOf({ resources })));
}

export interface ShaderParts {
  /** Without the final `ret`. */
  readonly body: string;
  readonly globals?: string;
  readonly minor?: number;
  readonly threads?: number;
}

const WORDS = 'target("dx.RawBuffer", i8, 1, 0)';

/** A compute shader in which `%data` points to the start of the byte address buffer `u0`. */
export function computeShader({ body, globals = '', minor = 6, threads = 1 }: ShaderParts): string {
  return `target triple = "dxil-pc-shadermodel6.${minor}-compute"
${globals}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="${threads},1,1" {
entry:
  %words = call ${WORDS} @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, i1 false, ptr null)
  %data = call ptr @llvm.dx.resource.getpointer(${WORDS} %words, i32 0)
${body}
  ret void
}
!llvm.module.flags = !{!90}
!90 = !{i32 1, !"dx.nativelowprec", i32 1}
`;
}

/** What the body leaves in `words` when it runs as it is, with `%data` an ordinary pointer. */
export function runUnlowered({ body, globals = '' }: ShaderParts, words: readonly number[]): Element[] {
  const text = `target triple = "dxil-pc-shadermodel6.6-library"
${globals}
define void @main(ptr %data) {
entry:
${body}
  ret void
}`;
  return runIr(text, { workgroupSize: [1, 1, 1], args: [{ type: 'u32', buffer: [...words] }] })[0];
}

export function runLowered(parts: ShaderParts, words: readonly number[], optLevel?: 0 | 2): Element[] {
  return runAsDxil(computeShader(parts), { u0: { type: 'u32', buffer: [...words] } }, optLevel).u0;
}
