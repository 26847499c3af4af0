/** MFMA and WMMA. The accumulator starts in VGPRs; the allocator moves it to AGPRs if those run out. */
import { calledFunction } from '../../../../ir/calls.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import type { Value } from '../../../../ir/value.ts';
import { matrixWidths } from '../../isa/matrix-opcodes.ts';
import type { MatrixProduct } from '../../isa/opcode.ts';
import { allOpcodes } from '../../isa/opcodes.ts';
import type { Modifiers } from '../../mir/instruction.ts';
import { wordsOf } from '../emit/words.ts';
import { packWords, unpackWords, type Leaf } from '../leaves.ts';
import { inputsOf, type Selector } from '../selector.ts';

/** Only WMMA's names go on, with `tied` and the operands' types. Its result is always tied here. */
const NAME = /^llvm\.amdgcn\.(mfma\..+|wmma\.\w+\.\w+\.(?:(?:fp|bf)8\.)?\w+)/;

export function multiplyMatrices(s: Selector, inst: Instruction): Leaf[] {
  const intrinsic = calledFunction(inst)?.name ?? '';
  const name = `v_${NAME.exec(intrinsic)?.[1].replaceAll('.', '_')}`;
  const matrix =
    allOpcodes().get(name)?.matrix ?? s.refuse(`Reconverge cannot compile the intrinsic ${intrinsic} to GCN`);
  s.require(name);
  const { operands, modifiers } = readArguments(s, matrix, inputsOf(inst));
  const words = operands.map((operand) => packWords(s, s.leaves(operand), operand.type));
  const [factor, sum] = matrixWidths(matrix, s.subtarget);
  if (words.map(({ length }) => length).join() !== [factor, factor, sum].join()) {
    const { cpu, waveSize } = s.subtarget;
    s.refuse(
      `on ${cpu} in wave${waveSize}, each factor of this product has ${32 * factor} bits and the sum ${32 * sum}`,
    );
  }
  const result = s.fn.createTuple('vgpr', sum);
  const sources = words.map((each) => s.tuple(each, 'vgpr'));
  s.append(name, [result], sources, modifiers);
  return unpackWords(s, wordsOf(result), inst.type);
}

function readArguments(
  s: Selector,
  { kind, inputBits, outputBits }: MatrixProduct,
  inputs: Value[],
): { operands: Value[]; modifiers: Modifiers } {
  const isSet = (flag: Value | undefined): boolean => s.immediateArgument(flag) !== 0;
  const operands = inputs.slice(0, 3);
  if (kind === 'mfma') {
    const [cbsz, abid, blgp] = [3, 4, 5].map((at) => s.immediateArgument(inputs.at(at)));
    return { operands, modifiers: { broadcast: { cbsz: cbsz & 7, abid: abid & 15, blgp: blgp & 7 } } };
  }
  if (inputBits <= 8 && inputs.length === 6) {
    const [aIsSigned, a, bIsSigned, b, c, clamp] = inputs;
    return {
      operands: [a, b, c],
      modifiers: { signed: [isSet(aIsSigned), isSet(bIsSigned), false], clamp: isSet(clamp) },
    };
  }
  const isHigh = outputBits === 16 && isSet(inputs.at(3));
  if (isHigh && s.subtarget.extensions.has('rdna4'))
    s.refuse(`${s.subtarget.cpu} packs its results, and has no high half to choose`);
  return { operands, modifiers: { opSel: isHigh ? [false, false, true] : undefined } };
}
