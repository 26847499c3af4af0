/** What ties a shader to its stage: thread ids, inputs and outputs. */
import { recordInterface, type Slot } from '../../../../ir/shader/driver-interface.ts';
import type { ModulePass } from '../../../../pass/pass.ts';
import { INTERPOLATION_MODES } from '../../../dxil/enumerations.ts';
import type { SignatureElement } from '../../../dxil/shader.ts';
import { startJob } from '../lowering.ts';
import { lowerComputeStage } from './compute.ts';
import { lowerPixelStage } from './pixel.ts';
import { lowerVertexStage } from './vertex.ts';

export const lowerDxilStage: ModulePass = {
  name: 'amdgpu-dxil-stage',
  unit: 'module',
  summary: "Replace a shader's ids, inputs and outputs by registers, fetches, interpolation and exports",
  explanation:
    'On GCN the shader does what looks fixed in Direct3D. A vertex shader fetches its attributes from buffers, and a ' +
    'pixel shader interpolates its inputs from barycentric weights. Outputs stay in registers until they are exported ' +
    'at the end. The values that the hardware provides become arguments, and only those in use take registers.',
  run(module, context): void {
    const job = startJob(module, context);
    const { inputs, outputs } = job.shader;
    recordInterface(module, { inputs: inputs.flatMap(slotsOf), outputs: outputs.flatMap(slotsOf) });
    if (job.shader.stage === 'compute') lowerComputeStage(job);
    else if (job.shader.stage === 'pixel') lowerPixelStage(job);
    else lowerVertexStage(job);
  },
};

function slotsOf(element: SignatureElement): Slot[] {
  const { name, alias = name, semantic, startRow, startColumn } = element;
  return element.semanticIndices.map((index, row) => ({
    semantic: `${alias}${index}`,
    system: semantic === 'Arbitrary' ? undefined : semantic,
    component: element.componentType,
    columns: element.columns,
    register: semantic === 'Target' ? index : startRow < 0 ? undefined : startRow + row,
    column: startColumn > 0 ? startColumn : undefined,
    flat: INTERPOLATION_MODES[element.interpolation] === 'nointerpolation' ? 1 : undefined,
  }));
}
