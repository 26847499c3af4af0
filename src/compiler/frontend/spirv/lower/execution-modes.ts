// What OpExecutionMode says about an entry point.

import { constantMember } from '../../../ir/constants.ts';
import type { SpirvInstruction } from '../instruction.ts';
import type { SpirvModule } from '../module.ts';
import type { Constants } from './constants.ts';

/** We follow these, or they only promise something. */
const KNOWN = new Set(
  `OriginUpperLeft OriginLowerLeft EarlyFragmentTests DepthReplacing DepthGreater DepthLess DepthUnchanged LocalSize LocalSizeId
  LocalSizeHint LocalSizeHintId DenormPreserve DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE StencilRefReplacing
  SubgroupUniformControlFlow MaximallyReconverges`.split(/\s+/),
);

export class ExecutionModes {
  private readonly source: SpirvModule;
  private readonly entry: SpirvInstruction;
  private readonly own: readonly SpirvInstruction[];

  constructor(source: SpirvModule, entry: SpirvInstruction) {
    this.source = source;
    this.entry = entry;
    this.own = source.executionModes.filter((mode) => mode.idAt(0).text === entry.idAt(1).text);
    for (const mode of this.own) {
      if (!KNOWN.has(mode.word(1))) mode.refuse(`Reconverge lacks the execution mode ${mode.token(1).text}`);
      if (mode.word(1) === 'DenormFlushToZero' && mode.number(2) !== 32)
        mode.refuse('Reconverge flushes only the subnormals of 32-bit floats');
    }
    const fromBelow = this.find('OriginLowerLeft');
    const isPosition = ({ id }: SpirvInstruction): boolean => source.decoration('BuiltIn', id)?.word(0) === 'FragCoord';
    if (fromBelow && source.globals.some(isPosition))
      fromBelow.refuse('this SPIR-V is for OpenGL, where FragCoord counts rows from the bottom; open its GLSL instead');
  }

  has(name: string): boolean {
    return this.find(name) !== undefined;
  }

  get subnormals(): 'preserve' | 'ftz' | undefined {
    const says = (name: string): boolean => this.own.some((mode) => mode.word(1) === name && mode.number(2) === 32);
    return says('DenormPreserve') ? 'preserve' : says('DenormFlushToZero') ? 'ftz' : undefined;
  }

  /** A constant that is marked `WorkgroupSize` has the last word, which is how glslang lets it be specialised. */
  groupSize(constants: Constants): number[] {
    const { source } = this;
    const marked = source.globals.find(
      ({ id }) => source.decoration('BuiltIn', id)?.word(0) === 'WorkgroupSize' && constants.find(id),
    );
    const mode = this.find('LocalSizeId') ?? this.find('LocalSize');
    return [0, 1, 2].map((axis) => {
      if (marked?.result) {
        const size = constantMember(constants.get(marked, marked.result).value, axis);
        return size?.kind === 'int' ? Number(size.value) : marked.refuse('WorkgroupSize is three integers');
      }
      if (!mode) return this.entry.refuse('a compute shader needs the execution mode LocalSize');
      return mode.word(1) === 'LocalSize' ? mode.number(2 + axis) : constants.integer(mode, mode.idAt(2 + axis));
    });
  }

  private find(name: string): SpirvInstruction | undefined {
    return this.own.find((mode) => mode.word(1) === name);
  }
}
