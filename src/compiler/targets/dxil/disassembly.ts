// DXIL as text, under a comment that tabulates its signatures and bindings.

import type { Module } from '../../ir/module.ts';
import { quote } from '../../text/escapes.ts';
import { printModule } from '../../text/printer.ts';
import { INTERPOLATION_MODES } from './enumerations.ts';
import { bindingOf, describeShader, readShader, UNBOUNDED, type Resource, type SignatureElement } from './shader.ts';

type Row = readonly (string | number)[];

export function disassemble(module: Module): string {
  const shader = readShader(module);
  const { entryName, groupSize, inputs, outputs, patchConstants, resources } = shader;
  const signatureColumns = ['Name', 'Index', 'Register', 'Mask', 'Used', 'Type', 'Interpolation'];
  const comment = [
    `${entryName ? quote(entryName) : 'This'} is ${describeShader(shader)}${groupSize ? `, in groups of ${groupSize.join(' x ')}` : ''}.`,
    ...table('Inputs', signatureColumns, inputs.map(signatureRow)),
    ...table('Outputs', signatureColumns, outputs.map(signatureRow)),
    ...table(
      shader.stage === 'mesh' ? 'Primitive outputs' : 'Patch constants',
      signatureColumns,
      patchConstants.map(signatureRow),
    ),
    ...table('Bindings', ['Binding', 'Count', 'Class', 'Id', 'Shape', 'Element', 'Name'], resources.map(bindingRow)),
  ];
  return `${comment.map((line) => `; ${line}`.trimEnd()).join('\n')}\n\n${printModule(module)}`;
}

/** Names are the user's, so they are escaped: a line break in one would end the comment. */
function escaped(name: string): string {
  return quote(name).slice(1, -1);
}

function signatureRow(element: SignatureElement): Row {
  const { name, semanticIndices, startRow, startColumn, columns, used, componentType, interpolation } = element;
  const letters = (mask: number): string =>
    Array.from('xyzw')
      .filter((_, column) => (mask << Math.max(0, startColumn)) & (1 << column))
      .join('');
  const mode = interpolation === 0 ? '' : (INTERPOLATION_MODES[interpolation] ?? interpolation);
  return [
    escaped(name),
    semanticIndices.join(),
    startRow < 0 ? 'none' : startRow,
    letters((1 << columns) - 1),
    letters(used),
    componentType,
    mode,
  ];
}

function bindingRow(resource: Resource): Row {
  const { count, resourceClass, id, shape, componentType, bytes, name, hasCounter } = resource;
  const element = componentType ?? (bytes === undefined ? '' : `${bytes} bytes`);
  return [
    bindingOf(resource),
    count === UNBOUNDED ? 'any' : count,
    resourceClass,
    id,
    hasCounter ? `${shape} with counter` : shape,
    element,
    escaped(name),
  ];
}

function table(title: string, headings: Row, rows: readonly Row[]): string[] {
  if (rows.length === 0) return [];
  const cells = [headings, ...rows].map((row) => row.map(String));
  const widths = headings.map((_, column) => cells.reduce((widest, row) => Math.max(widest, row[column].length), 0));
  return ['', title, ...cells.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column])).join('  ')}`)];
}
