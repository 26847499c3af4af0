/** Reads of read-only buffers in which all lanes want the same place move to the scalar unit, as drivers have them. */
import { uniformity } from '../../../analysis/uniformity.ts';
import { isZero } from '../../../ir/constants.ts';
import type { Term } from '../../../ir/formula.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { scalarOf } from '../../../ir/types.ts';
import type { FunctionPass } from '../../../pass/pass.ts';
import { asBufferCall, type BufferCall } from '../graphics-intrinsics.ts';
import { GcnSite } from './lowering.ts';
import { displace } from './resources/buffers.ts';

export const useScalarLoads: FunctionPass = {
  name: 'amdgpu-dxil-scalar-loads',
  unit: 'function',
  summary: 'Read a read-only buffer with the scalar unit where all lanes want the same place',
  explanation:
    'In a loop over lights, every lane reads the same light. A scalar load puts it in SGPRs, where it costs no VGPRs ' +
    'at all. The scalar cache does not see writes, so this is done only for buffers that no shader is writing.',
  run(fn, context): void {
    const lanes = uniformity(fn);
    for (const inst of fn.instructions().filter((each) => each.attachment('invariant.load') && isWordLoad(each))) {
      const call = asBufferCall(inst);
      if (!call || inst.operandUses.some((use) => lanes.isDivergentUse(use))) continue;
      context.remark('Used a scalar load, since all lanes read the same place', inst);
      replaceByScalarLoad(inst, call);
    }
  },
};

/** Where a descriptor's second word keeps the size of an element. */
const STRIDE = { shift: 16, mask: 0x3fff };

function isWordLoad(inst: Instruction): boolean {
  const call = asBufferCall(inst);
  if (call?.operation !== 'load' || call.conversion !== 'none' || !isZero(call.scalarOffset)) return false;
  return inst.function.module.layout.sizeInBits(scalarOf(inst.type)) >= 32;
}

function replaceByScalarLoad(inst: Instruction, call: BufferCall): void {
  const site = new GcnSite(inst);
  const given = [site.term(call.resource), site.term(call.offset)] as const;
  const [descriptor, offset] = call.index ? inBytes(site, ...given, site.term(call.index)) : given;
  inst.replaceWith(site.amdgcn('s.buffer.load', [inst.type], inst.type, descriptor, offset, 0).value);
}

/** The scalar unit takes no index, so the buffer is described again in bytes. An index past the end stays past it. */
function inBytes(site: GcnSite, descriptor: Term, offset: Term, index: Term): [Term, Term] {
  const [low, high, elements, format] = [0, 1, 2, 3].map((word) => descriptor.element(word));
  const stride = high.lshr(STRIDE.shift).and(STRIDE.mask);
  const start = index.call('umin', elements).mul(stride);
  const bytes = site.vector([low, high.and(2 ** STRIDE.shift - 1), elements.mul(stride), format]);
  return [bytes, displace(start, offset)];
}
