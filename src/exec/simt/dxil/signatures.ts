/** The signatures of pixel and vertex shaders. Each lane is a pixel or a vertex, and each row has a semantic. */
import type { Datum } from '../../../compiler/ir/fold/datum.ts';
import type { ShaderOutline } from '../../../compiler/ir/shader/interface.ts';
import { INTERPOLATION_MODES } from '../../../compiler/targets/dxil/enumerations.ts';
import type { Shader, SignatureElement } from '../../../compiler/targets/dxil/shader.ts';
import { allocateOutputs, type Output } from '../../launch/draw.ts';
import type { ElementType } from '../../launch/elements.ts';
import { volume } from '../../launch/launch.ts';
import { Trap } from '../../launch/run-error.ts';
import type { Dispatch } from '../dispatch.ts';
import { definedBits } from '../wave.ts';
import { immediate, malformed, type OperationSite } from './operation.ts';

export function hasSignatures(shader: ShaderOutline | undefined): boolean {
  return shader?.stage === 'pixel' || shader?.stage === 'vertex';
}

/** `TEXCOORD1`, `SV_Target0`: one for each row. */
export function semanticsOf({ name, alias = name, semanticIndices }: SignatureElement): string[] {
  return semanticIndices.map((index) => `${alias}${index}`);
}

export function signatureType({ componentType }: SignatureElement): ElementType {
  return componentType.includes('f') ? 'f32' : /^i\d\d/.test(componentType) ? 'i32' : 'u32';
}

export function outputsOf({ outputs }: Shader): Output[] {
  return outputs.flatMap((element) =>
    semanticsOf(element).map((semantic) => ({ semantic, type: signatureType(element), channels: element.columns })),
  );
}

export function isFlat({ interpolation }: SignatureElement): boolean {
  return INTERPOLATION_MODES[interpolation] === 'nointerpolation';
}

export function addOutputs({ shader, buffers, spaces, workgroups, workgroupSize, raster, trace }: Dispatch): void {
  if (!shader) return;
  const count = raster?.pixelCount ?? volume(workgroups) * volume(workgroupSize);
  for (const [key, buffer] of allocateOutputs(spaces.global, outputsOf(shader), count, shader.stage === 'pixel')) {
    buffers.set(key, buffer);
    trace?.store(buffer.region);
  }
}

export function elementAt(site: OperationSite, side: 'inputs' | 'outputs'): SignatureElement {
  const { shader } = site.dispatch;
  if (!shader || !hasSignatures(shader)) {
    throw new Trap('unsupported', `no metadata of a pixel or vertex shader says what the ${side} are`);
  }
  const element = shader[side].find(({ id }) => id === immediate(site, 0));
  if (!element || immediate(site, 2) >= element.columns) throw malformed(`the shader's ${side} have no such component`);
  return element;
}

export function semanticAt(element: SignatureElement, row: Datum): string {
  const semantic = semanticsOf(element).at(Number(definedBits(row, 'the row')));
  if (semantic === undefined) throw new Trap('out-of-bounds', `out of bounds: ${element.name} has no such row`);
  return semantic;
}
