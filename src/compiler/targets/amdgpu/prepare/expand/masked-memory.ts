/** Masked loads and stores, as one guarded access for each element. */
import { findAttribute } from '../../../../ir/attributes.ts';
import { Builder } from '../../../../ir/builder.ts';
import { isZero } from '../../../../ir/constants.ts';
import { commonAlignment } from '../../../../ir/data-layout.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { I32, scalarOf } from '../../../../ir/types.ts';
import { guardInstruction } from '../guard.ts';
import { onWholeVectors, refuse, type Recipe } from './expander.ts';

export function maskedAccessRecipe(operation: string, inst: Instruction): Recipe | undefined {
  const isLoad = ['load', 'expandload', 'gather'].includes(operation);
  const isPacked = operation === 'expandload' || operation === 'compressstore';
  if (!inst.is('call') || !(isLoad || ['store', 'compressstore', 'scatter'].includes(operation))) return undefined;
  const pointerIndex = isLoad ? 0 : 1;

  return onWholeVectors((...inputs) => {
    const [pointer, { site }] = [inputs[pointerIndex], inputs[0]];
    const [mask, data] = isLoad ? inputs.slice(-2) : [inputs[inputs.length - 1], inputs[0]];
    const element = scalarOf(data.type);
    const { layout } = site.builder.module;
    const size = layout.allocSize(element);
    if (layout.sizeInBits(element) !== 8 * size)
      refuse(inst, 'Reconverge cannot compile a masked access of padded elements');
    // Before LLVM 22 the alignment was the argument after the pointer.
    const argument = inputs[pointerIndex + 1].value;
    const attribute = findAttribute(inst.data.attributes.parameters[pointerIndex], 'align');
    const align = commonAlignment(Number(argument.kind === 'int' ? argument.value : attribute?.value) || 1, size);

    let position = site.constant(I32, 0);
    const results = data.elements().map((value, at) => {
      const isOn = mask.element(at);
      const index = position;
      position = position.add(isPacked ? isOn.resize(32) : 1);
      if (isZero(isOn.value)) return value;
      const address =
        pointer.type.kind === 'vector'
          ? pointer.element(at).value
          : site.builder.gep(element, pointer.value, [index.value]);
      const access = isLoad
        ? site.builder.load(element, address, '', align)
        : site.builder.store(value.value, address, align);
      const result = isLoad ? isOn.choose(site.term(access), value) : value;
      if (isOn.value.kind !== 'int') {
        guardInstruction(access, isOn.value, 'masked');
        site.builder = Builder.before(inst);
      }
      return result;
    });
    return isLoad ? site.vector(results) : [];
  });
}
