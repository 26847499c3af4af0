// Writes the signatures in an entry point's record, which `readShader` reads.

import { intConstant } from '../../../ir/constants.ts';
import { listOf, tupleOf } from '../../../ir/metadata-fields.ts';
import type { MetadataNode } from '../../../ir/metadata.ts';
import { I8 } from '../../../ir/types.ts';
import { COMPONENT_TYPES, SEMANTICS } from '../enumerations.ts';
import { ElementProperty, type SignatureElement } from '../shader.ts';

export function signaturesNode(
  inputs: readonly SignatureElement[],
  outputs: readonly SignatureElement[],
): MetadataNode | null {
  if (inputs.length + outputs.length === 0) return null;
  return tupleOf([listOf(inputs.map(elementNode)), listOf(outputs.map(elementNode)), null]);
}

function elementNode(element: SignatureElement): MetadataNode {
  const properties = (['dynamicallyIndexed', 'used'] as const).flatMap((key) =>
    element[key] === 0 ? [] : [ElementProperty[key], element[key]],
  );
  return tupleOf([
    element.id,
    element.name,
    intConstant(I8, COMPONENT_TYPES.indexOf(element.componentType)),
    intConstant(I8, SEMANTICS.indexOf(element.semantic)),
    tupleOf(element.semanticIndices),
    intConstant(I8, element.interpolation),
    element.rows,
    intConstant(I8, element.columns),
    element.startRow,
    intConstant(I8, element.startColumn),
    listOf(properties),
  ]);
}
