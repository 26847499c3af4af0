// What tells lanes apart on the GPUs that we analyse but do not compile for.

import { divergent, QUIET, variants, type Row } from './row.ts';

const LANE_ID = divergent('laneId');

// prettier-ignore
export const otherGpuRows = (): Row[] => [
  [variants('r600.read.tidig', 'x y z'), LANE_ID, "This lane's place in its workgroup"],
  [variants('nvvm.read.ptx.sreg.tid', 'x y z w'), LANE_ID, "This thread's place in its block"],
  ['nvvm.read.ptx.sreg.laneid', LANE_ID, "This thread's place in its warp"],
  ['spv.spec.constant', QUIET, 'The value of the specialisation constant with this id'],
  ['spv.thread.id', LANE_ID, "This thread's place in the dispatch"],
  ['spv.thread.id.in.group spv.flattened.thread.id.in.group', LANE_ID, "This thread's place in its group"],
  ['spv.wave.is.first.lane', LANE_ID, 'Whether this is the lowest active lane'],
];
