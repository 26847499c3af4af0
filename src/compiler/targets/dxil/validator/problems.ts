import type { Module } from '../../../ir/module.ts';
import type { Identified } from '../../../ir/origin.ts';
import type { Shader } from '../shader.ts';

/** What every rule is given. */
export interface Subject {
  readonly module: Module;
  readonly shader: Shader;
  readonly report: (message: string, at?: Identified) => void;
}
