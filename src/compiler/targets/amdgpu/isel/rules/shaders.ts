/** What graphics stages do besides computing: interpolating inputs, exporting outputs and running whole quads. */
import { postDominatorTree } from '../../../../analysis/dominators.ts';
import { cycleInfo } from '../../../../analysis/loops.ts';
import { intrinsicName } from '../../../../ir/calls.ts';
import { isZero } from '../../../../ir/constants.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { readsQuad } from '../../graphics-intrinsics.ts';
import { maskOpcode } from '../../isa/opcodes.ts';
import type { Modifiers } from '../../mir/instruction.ts';
import { OFF, symbol, type Operand } from '../../mir/operand.ts';
import { ALWAYS } from '../emit/booleans.ts';
import { wordsOf } from '../emit/words.ts';
import { packWords } from '../leaves.ts';
import { inputsOf, type Rule, type Rules, type Selector } from '../selector.ts';
import { setM0 } from './wave.ts';

const MAX_ATTRIBUTE = 32;
const VERTEX_PARAMETERS = ['p10', 'p20', 'p0'];

/**
 * A pixel shader that reads its neighbours first notes which lanes are real, and then wakes the rest of their quads.
 */
export function enterWholeQuadMode(s: Selector): void {
  const { source } = s.fn;
  if (source.callingConvention !== 'amdgpu_ps' || !source.instructions().some(readsQuad)) return;
  s.livePixels = { mask: s.op('si_wqm') };
}

/** Were any lane parked, the mask that brings it back would bring back the killed ones too. */
function kill(s: Selector, inst: Instruction): undefined {
  const { source } = s.fn;
  const isOnSpine =
    postDominatorTree(source).dominates(inst.block, source.entry) && !cycleInfo(source).loopOf(inst.block);
  if (!isOnSpine) s.refuse('a kill in a branch or a loop must first be moved by amdgpu-lower-kill');
  const { mask } = s.bool(inst.operand(1));
  // A wave starts with at least one live pixel.
  if (mask === s.livePixels?.mask) s.append(maskOpcode('s_and', s.subtarget), [s.exec], [s.exec, mask]);
  else s.append('si_kill', [s.exec], [mask]);
}

function exportTarget(s: Selector, code: number): string {
  const { hasPrimitiveExport, hasAttributeRing, cpu } = s.subtarget;
  if (code >= 0 && code < 8) return `mrt${code}`;
  if (code === 8) return 'mrtz';
  if (code === 9 && s.subtarget.hasNullExport) return 'null';
  if (code >= 12 && code < (hasPrimitiveExport ? 17 : 16)) return `pos${code - 12}`;
  if (code === 20 && hasPrimitiveExport) return 'prim';
  return code >= 32 && code < 64 && !hasAttributeRing
    ? `param${code - 32}`
    : s.refuse(`${cpu} has no export target ${code}`);
}

function exportChannels(s: Selector, inst: Instruction): undefined {
  const [target, enabled, ...values] = inputsOf(inst);
  const [isDone, hasValidMask] = values.splice(-2).map((flag) => !isZero(flag));
  const isCompressed = intrinsicName(inst) === 'llvm.amdgcn.exp.compr';
  const { hasExportFlags } = s.subtarget;
  if (isCompressed && !hasExportFlags) s.refuse(`${s.subtarget.cpu} has no compressed exports`);
  const mask = s.immediateArgument(enabled);
  // A compressed export names each of its two registers twice.
  const copies = isCompressed ? 2 : 1;
  const channels = values.flatMap((value, at) => {
    const isEnabled = (mask >> (copies * at)) & (2 * copies - 1);
    const register = isEnabled ? s.sparseTuple(packWords(s, s.leaves(value), value.type).slice(0, 1), 'vgpr') : OFF;
    return Array.from({ length: copies }, () => register);
  });
  const modifiers = { done: isDone, compressed: isCompressed, validMask: hasValidMask && hasExportFlags };
  s.instr('exp', [symbol(exportTarget(s, s.immediateArgument(target))), ...channels], modifiers);
}

/** The last three arguments are the channel, the attribute, and the value for M0 that says where attributes lie. */
function interpolation(name: string, modifiers?: Modifiers): Rule {
  return (s, inst) => {
    if (!s.has('exp')) s.refuse(`${s.subtarget.cpu} has no graphics stages`);
    if (!s.has(name))
      s.refuse(`Reconverge reads attributes for this only with ${name}, and ${s.subtarget.cpu} reads them another way`);
    const inputs = inputsOf(inst);
    const [channel, attribute, parameters] = inputs.splice(-3);
    const [component, index] = ['xyzw'[s.immediateArgument(channel)], s.immediateArgument(attribute)];
    if (!component || index < 0 || index > MAX_ATTRIBUTE) s.refuse('there is no such attribute');
    const sources = inputs.map((input): Operand => {
      if (name !== 'v_interp_mov_f32') return s.tuple([s.word(input)], 'vgpr');
      return symbol(VERTEX_PARAMETERS[s.immediateArgument(input)] ?? s.refuse('a triangle has three vertices'));
    });
    setM0(s, s.word(parameters));
    return [[s.op(name, [...sources, symbol(`attr${index}.${component}`)], modifiers)]];
  };
}

function interpolationInRegisters(name: string): Rule {
  return (s, inst) => {
    if (!s.has(name)) s.refuse(`${s.subtarget.cpu} does not interpolate from registers`);
    const sources = inputsOf(inst).map((input) => s.tuple([s.word(input)], 'vgpr'));
    return [[s.op(name, sources, { waitExp: 7, readsParkedLanes: true })]];
  };
}

export const SHADER_RULES: Rules = {
  'llvm.amdgcn.exp': exportChannels,
  'llvm.amdgcn.exp.compr': exportChannels,
  'llvm.amdgcn.interp.p1': interpolation('v_interp_p1_f32'),
  'llvm.amdgcn.interp.p2': interpolation('v_interp_p2_f32'),
  'llvm.amdgcn.interp.mov': interpolation('v_interp_mov_f32'),
  // The waits that these three hold are at their loosest, until the late passes know what is in flight.
  'llvm.amdgcn.lds.param.load': interpolation('lds_param_load', { invariant: true, waitVdst: 15 }),
  'llvm.amdgcn.interp.inreg.p10': interpolationInRegisters('v_interp_p10_f32'),
  'llvm.amdgcn.interp.inreg.p2': interpolationInRegisters('v_interp_p2_f32_inreg'),
  'llvm.amdgcn.kill': kill,
  'llvm.amdgcn.ps.live': (s) => [s.livePixels ?? ALWAYS],
  'llvm.amdgcn.wqm': (s, inst) => s.leaves(inst.operand(1)),
  'llvm.amdgcn.softwqm': (s, inst) => s.leaves(inst.operand(1)),
  'llvm.amdgcn.s.wqm': (s, inst) => {
    const words = s.words(inst.operand(1)).map((word) => s.toScalar(word));
    return [wordsOf(s.op(`s_wqm_b${32 * words.length}`, [s.source(words)]))];
  },
  'llvm.amdgcn.wqm.vote': (s, inst) => {
    const active = s.op(maskOpcode('s_and', s.subtarget), [s.bool(inst.operand(1)).mask, s.exec]);
    return [{ mask: s.op(maskOpcode('s_wqm', s.subtarget), [active]) }];
  },
};
