/**
 * Expands `si_kill`. With no lane left, the scalar unit would go on with whatever stale values vector instructions left
 * it, so the wave ends there, after the export that tells the hardware that none of its pixels survived.
 *
 * Upstream: SILateBranchLowering.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import { maskOpcode, opcodeNamed } from '../isa/opcodes.ts';
import { MachineBuilder } from '../mir/builder.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { execOf, OFF, symbol } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';
import { isHarmlessWithoutLanes, LONGEST_UNSKIPPED_ARM } from './remove-skips.ts';

export const endDeadWaves: MachinePass = machinePass({
  name: 'si-late-branch-lowering',
  summary: 'End a wave as soon as all its pixels are discarded',
  explanation:
    'A discard clears bits of EXEC. If none is left, the wave jumps to an export of nothing and ends, unless only a ' +
    'few harmless instructions stand between it and its own export.',
  form: 'physical',
  run(fn, context) {
    let deadEnd: MachineBlock | undefined;
    // Splitting a block puts its rest next in line.
    for (let index = 0; index < fn.blocks.length; index++) {
      const block = fn.blocks[index];
      for (let position = 0; position < block.instructions.length; position++) {
        const kill = block.instructions[position];
        if (kill.name !== 'si_kill') continue;
        kill.become(opcodeNamed(maskOpcode('s_and', fn.subtarget)), kill.defs, [execOf(fn.subtarget), ...kill.uses]);
        if (isNearlyDone(block, position)) continue;
        deadEnd ??= createDeadEnd(fn, kill);
        const rest = fn.createBlock('', block);
        fn.setBlocks(fn.blocks.slice(0, -1).toSpliced(index + 1, 0, rest));
        rest.setInstructions(block.edit().splice(position + 1));
        const builder = new MachineBuilder(fn, block.edit(), kill);
        context.remark('If no pixel is left, the wave ends early', builder.branch('s_cbranch_scc0', deadEnd));
        builder.branch('s_branch', rest);
      }
    }
  },
});

/** What a shader returns is exported by the driver's epilogue. */
function sendsPixels({ name }: MachineInstr): boolean {
  return name === 'exp' || name === 'si_return';
}

function isNearlyDone({ instructions }: MachineBlock, position: number): boolean {
  const rest = instructions.slice(position + 1);
  const work = rest.filter((instr) => !sendsPixels(instr) && instr.name !== 'si_kill' && instr.name !== 's_endpgm');
  return rest.some(sendsPixels) && work.length <= LONGEST_UNSKIPPED_ARM && work.every(isHarmlessWithoutLanes);
}

function createDeadEnd(fn: MachineFunction, kill: MachineInstr): MachineBlock {
  const { hasNullExport, hasExportFlags, needsPixelExport } = fn.subtarget;
  const sending = fn.instructions().findLast(sendsPixels);
  const block = fn.createBlock('no.pixels', kill);
  const builder = new MachineBuilder(fn, block.edit(), kill);
  if (sending || needsPixelExport) {
    const target = hasNullExport ? symbol('null') : sending?.name === 'exp' ? sending.uses[0] : symbol('mrt0');
    builder.append('exp', [], [target, OFF, OFF, OFF, OFF], { done: true, validMask: hasExportFlags });
  }
  builder.append('s_endpgm', [], []);
  return block;
}
