// Runs GLSL and SPIR-V, and gives the compute shaders of `fixtures/vulkan` their one launch.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Module } from '../../compiler/ir/module.ts';
import type { Frontend, SourceInput } from '../../engine/frontends/frontend.ts';
import type { PlanRequest } from '../../engine/plan.ts';
import { runModule } from './hlsl-runs.ts';

export const VULKAN_FIXTURES: string = join('src', 'testing', 'fixtures', 'vulkan');
export const GROUPS = 2;

/** Multiples of a quarter from −8 to 8, so that sums and products are exact. */
export const INPUT: Float32Array = Float32Array.from({ length: 256 }, (_, at) => (((at * 37 + 11) % 67) - 33) / 4);

export function computeShaderNames(): string[] {
  return readdirSync(VULKAN_FIXTURES).flatMap((file) => (file.endsWith('.comp') ? [file.slice(0, -5)] : []));
}

/** Each as `line: message`. */
export function errorsOf(frontend: Frontend, source: SourceInput): string[] {
  const errors = frontend.read(source).diagnostics.filter(({ severity }) => severity === 'error');
  return errors.map(({ span, message }) => `${span?.line ?? 0}: ${message}`);
}

/** Throws the errors. */
export function moduleOf(frontend: Frontend, source: SourceInput): Module {
  const { module } = frontend.read(source);
  if (!module) throw new Error(errorsOf(frontend, source).join('\n'));
  return module;
}

/** The words of binding 1, up to the last that is not zero. */
export function dispatch(module: Module, request: PlanRequest): number[] {
  const given = { type: 'f32', buffer: [...INPUT] };
  const offered = {
    binding0: given,
    binding1: { type: 'u32', buffer: [...INPUT].fill(0) },
    binding2: given,
    pushConstants: given,
  };
  const { binding1 } = runModule(module, { workgroups: [GROUPS], resources: offered }, request);
  return withoutTrailingZeros(binding1);
}

export function withoutTrailingZeros(words: readonly unknown[]): number[] {
  return words.slice(0, words.findLastIndex((word) => word !== 0) + 1).map(Number);
}
