/** The start of a kernel or shader that uses private memory: it finds this wave's part of it. */
import { FLAT_SCRATCH_INDEX } from '../isa/registers.ts';
import type { MachineBuilder } from '../mir/builder.ts';
import { layOutInputs } from '../mir/convention.ts';
import { immediate, physicalTuple, slice, symbol, type Tuple } from '../mir/operand.ts';
import { defined } from '../../../support/assert.ts';

/** The two halves of FLAT_SCRATCH as `s_setreg` names them: all 32 bits of hardware registers 20 and 21. */
const FLAT_SCRATCH_FIELDS = [0xf814, 0xf815];

export function setUpScratch(builder: MachineBuilder, resource: Tuple): void {
  const { preloads } = layOutInputs(builder.fn);
  const waveOffset = defined(preloads.get('scratchWaveOffset'), 'the scratch wave offset');
  const addWaveOffset = (result: Tuple, base: Tuple): void => {
    builder.append('s_add_u32', [slice(result, 0)], [slice(base, 0), waveOffset]);
    builder.append('s_addc_u32', [slice(result, 1)], [slice(base, 1), immediate(0)]);
  };

  if (!preloads.has('privateSegmentBuffer')) buildResource(builder, resource);
  addWaveOffset(resource, resource);

  const flatBase = preloads.get('flatScratchInit');
  if (!flatBase) return;
  if (builder.fn.subtarget.hasFlatScratchRegister)
    return addWaveOffset(physicalTuple('sgpr', FLAT_SCRATCH_INDEX, 2), flatBase);
  addWaveOffset(flatBase, flatBase);
  FLAT_SCRATCH_FIELDS.forEach((field, half) =>
    builder.append('s_setreg_b32', [], [immediate(field), slice(flatBase, half)]),
  );
}

/** Without HSA, the loader fills in the base address through two symbols. The rest says "one dword for each lane". */
function buildResource(builder: MachineBuilder, resource: Tuple): void {
  const { scratchFormat, waveSize } = builder.fn.subtarget;
  const indexStride = (waveSize === 64 ? 3 : 2) << 21;
  const words = [
    symbol('SCRATCH_RSRC_DWORD0'),
    symbol('SCRATCH_RSRC_DWORD1'),
    immediate(-1),
    immediate(scratchFormat | indexStride),
  ];
  words.forEach((word, index) => builder.append('s_mov_b32', [slice(resource, index)], [word]));
}
