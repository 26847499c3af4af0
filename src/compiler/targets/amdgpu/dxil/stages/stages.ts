/** What ties a shader to its stage: thread ids, inputs and outputs. */
import type { ModulePass } from '../../../../pass/pass.ts';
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
    if (job.shader.stage === 'compute') lowerComputeStage(job);
    else if (job.shader.stage === 'pixel') lowerPixelStage(job);
    else lowerVertexStage(job);
  },
};
