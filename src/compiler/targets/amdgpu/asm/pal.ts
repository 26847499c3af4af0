/** The note that tells AMD's graphics runtime, PAL, what each hardware stage needs. A driver adds its own registers. */
import type { MachineFunction } from '../mir/function.ts';
import { summarize } from './summary.ts';
import { yamlDocument, type YamlMap } from './yaml.ts';

export function palMetadata(functions: readonly MachineFunction[]): string[] {
  const entryPoints = functions.filter(({ kind }) => kind !== 'function');
  const stages = Object.fromEntries(entryPoints.map((fn) => [`.${stageOf(fn)}`, stageMetadata(fn)]));
  const root = { 'amdpal.pipelines': [{ '.hardware_stages': stages, '.registers': {} }] };
  return ['\t.amdgpu_pal_metadata', ...yamlDocument(root), '\t.end_amdgpu_pal_metadata'];
}

function stageOf({ kind, source }: MachineFunction): string {
  return kind === 'shader' ? (source.callingConvention ?? '').replace('amdgpu_', '') : 'cs';
}

function stageMetadata(fn: MachineFunction): YamlMap {
  const { sgprs, vgprs, scratchBytes, ldsBytes } = summarize(fn);
  return {
    '.entry_point_symbol': fn.name,
    '.lds_size': ldsBytes,
    '.scratch_memory_size': scratchBytes,
    '.sgpr_count': sgprs,
    '.vgpr_count': vgprs,
    '.wavefront_size': fn.subtarget.waveSize,
  };
}
