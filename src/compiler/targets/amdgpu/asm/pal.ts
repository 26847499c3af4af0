/** The note that tells AMD's graphics runtime, PAL, what each hardware stage needs. A driver adds its own registers. */
import { hasAttribute } from '../../../ir/attributes.ts';
import type { Module } from '../../../ir/module.ts';
import { recordedInterface } from '../../../ir/shader/driver-interface.ts';
import { denormalFields, quietsSignallingNans } from '../float-mode.ts';
import type { MachineFunction } from '../mir/function.ts';
import { summarize } from './summary.ts';
import { yamlDocument, type YamlMap } from './yaml.ts';

export function palMetadata(module: Module, functions: readonly MachineFunction[]): string[] {
  const entryPoints = functions.filter(({ kind }) => kind !== 'function');
  const stages = Object.fromEntries(entryPoints.map((fn) => [`.${stageOf(fn)}`, stageMetadata(fn)]));
  const root = {
    'amdpal.pipelines': [{ '.hardware_stages': stages, '.registers': {} }],
    'reconverge.interface': recordedInterface(module),
  };
  return ['\t.amdgpu_pal_metadata', ...yamlDocument(root), '\t.end_amdgpu_pal_metadata'];
}

function stageOf({ kind, source }: MachineFunction): string {
  return kind === 'shader' ? (source.callingConvention ?? '').replace('amdgpu_', '') : 'cs';
}

function stageMetadata(fn: MachineFunction): YamlMap {
  const { sgprs, vgprs, scratchBytes, ldsBytes } = summarize(fn);
  const { single, other } = denormalFields(fn.source);
  // Only a shader from Direct3D has arguments whose names say what they are.
  const isDescribed = fn.kind === 'shader' && recordedInterface(fn.source.module) !== undefined;
  const argumentsIn = (isScalar: boolean): string[] | undefined =>
    isDescribed
      ? fn.source.arguments
          .filter(({ attributes }) => hasAttribute(attributes, 'inreg') === isScalar)
          .map(({ name }) => name)
      : undefined;
  return {
    '.entry_point_symbol': fn.name,
    '.float_mode': (single << 4) | (other << 6),
    '.ieee_mode': quietsSignallingNans(fn.source),
    '.lds_size': ldsBytes,
    '.scratch_memory_size': scratchBytes,
    '.sgpr_arguments': argumentsIn(true),
    '.sgpr_count': sgprs,
    '.vgpr_arguments': argumentsIn(false),
    '.vgpr_count': vgprs,
    '.wavefront_size': fn.subtarget.waveSize,
  };
}
