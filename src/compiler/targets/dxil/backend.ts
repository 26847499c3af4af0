import type { Module } from '../../ir/module.ts';
import { schedule, type Options, type Pass, type ScheduledPass } from '../../pass/pass.ts';
import { dxilDialect } from './dialect.ts';
import { dxilLowering } from './pipeline.ts';
import { dxilTypedPointers } from './typed-pointers.ts';
import { dxilValidate } from './validator/validate.ts';

/** What follows lowering. */
export const dxilOutputPasses: readonly Pass[] = [dxilTypedPointers, dxilDialect, dxilValidate];

/** Modern IR is lowered. What DXC wrote is DXIL already, so it is only checked. */
export function dxilPipeline(options: Options, module: Module): ScheduledPass[] {
  if (module.dialect === 'dxc') return [schedule(dxilValidate)];
  return [...dxilLowering(options), ...dxilOutputPasses.map((pass) => schedule(pass))];
}
