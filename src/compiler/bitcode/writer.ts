// Writes a typed-pointer module as LLVM 3.7 bitcode, without its debug info.

import { isConstant } from '../ir/constants.ts';
import type { Func } from '../ir/function.ts';
import type { GlobalVariable } from '../ir/globals.ts';
import type { MetadataNode } from '../ir/metadata.ts';
import type { Module } from '../ir/module.ts';
import { addressSpaceOf } from '../ir/types.ts';
import { AttributeWriter } from './attributes.ts';
import { charactersOf, type BitBlock, type BitRecord } from './bitstream.ts';
import {
  BlockId,
  encodeAlignment,
  LINKAGES,
  MetadataCode,
  ModuleCode,
  RELATIVE_IDS_VERSION,
  SymbolCode,
  VariableBits,
} from './codes.ts';
import { cannotWrite, MetadataNumbering, TypeNumbering, ValueNumbering } from './numbering.ts';
import { writeBitstream } from './write-bitstream.ts';
import {
  blockOfFilled,
  maskConstant,
  writeFunctionBody,
  writtenAttachments,
  writtenInstructions,
  type Numberings,
} from './write-function.ts';

const DEBUG_LISTS = /^(llvm\.dbg\.|llvm\.module\.flags$|dx\.source\.)/;

/** Throws an `InputError` for what that bitcode cannot hold. */
export function writeBitcode(module: Module): Uint8Array {
  for (const alias of module.aliases) cannotWrite('an alias', alias.origin.span);
  const functions = [...module.functions].filter(({ name }) => !name.startsWith('llvm.dbg.'));
  const namedMetadata = [...module.namedMetadata].filter(([name]) => !DEBUG_LISTS.test(name));
  const numberings = numberModule(
    module,
    functions,
    namedMetadata.flatMap(([, nodes]) => nodes),
  );
  const { types, values, attributes } = numberings;

  const symbols = [...module.variables, ...functions].map((global) => ({
    code: SymbolCode.value,
    fields: [values.idOf(global), ...charactersOf(global.name)],
  }));
  const contents = [
    { code: ModuleCode.triple, fields: charactersOf(module.triple ?? '') },
    { code: ModuleCode.dataLayout, fields: charactersOf(module.dataLayout ?? '') },
    ...[...module.variables].map((variable) => variableRecord(variable, numberings)),
    ...functions.map((fn) => functionRecord(fn, numberings)),
    values.constantsBlock(),
    metadataBlock(namedMetadata, numberings),
    ...blockOfFilled(BlockId.symbols, symbols),
    ...module.definitions().map((fn) => writeFunctionBody(fn, numberings)),
  ];
  // Types and attributes were numbered as the contents met them, but a reader needs them first.
  const version = { code: ModuleCode.version, fields: [RELATIVE_IDS_VERSION] };
  return writeBitstream({ id: BlockId.module, entries: [version, ...attributes.blocks(), types.block(), ...contents] });
}

function numberModule(module: Module, functions: readonly Func[], namedNodes: readonly MetadataNode[]): Numberings {
  const types = new TypeNumbering();
  const values = new ValueNumbering(types);
  const metadata = new MetadataNumbering();
  const kinds = new Set<string>();
  for (const global of [...module.variables, ...functions]) values.add(global);
  for (const { initializer } of module.variables) if (initializer) values.addConstant(initializer);
  for (const node of namedNodes) metadata.add(node);
  for (const inst of functions.flatMap(writtenInstructions)) {
    for (const operand of inst.operands()) if (isConstant(operand)) values.addConstant(operand);
    if (inst.is('shufflevector')) values.addConstant(maskConstant(inst));
    for (const { name, node } of writtenAttachments(inst)) {
      kinds.add(name);
      metadata.add(node);
    }
  }
  for (const item of metadata.items)
    if (item.kind === 'value' && isConstant(item.value)) values.addConstant(item.value);
  return { types, values, metadata, kinds: [...kinds], attributes: new AttributeWriter() };
}

/** The section, the visibility, and the thread mode or collector, none of which DXIL uses; then `unnamed_addr`. */
function placementFields({ unnamedAddress }: GlobalVariable | Func): number[] {
  return [0, 0, 0, Number(unnamedAddress === 'unnamed_addr')];
}

function variableRecord(variable: GlobalVariable, { types, values }: Numberings): BitRecord {
  const { valueType, initializer, linkage, align } = variable;
  const addressSpace = addressSpaceOf(variable.type) ?? 0;
  const bits =
    (addressSpace << VariableBits.addressSpaceShift) | VariableBits.explicitType | Number(variable.isConstant);
  const fields = [
    types.idOf(valueType),
    bits,
    initializer ? values.idOf(initializer) + 1 : 0,
    LINKAGES.get(linkage) ?? 0,
  ];
  return { code: ModuleCode.variable, fields: [...fields, encodeAlignment(align), ...placementFields(variable)] };
}

function functionRecord(fn: Func, { types, attributes }: Numberings): BitRecord {
  if (fn.callingConvention) cannotWrite(`the calling convention ${fn.callingConvention}`, fn.origin.span);
  const fields = [types.idOf(fn.functionType), 0, Number(fn.isDeclaration), LINKAGES.get(fn.linkage) ?? 0];
  return {
    code: ModuleCode.function,
    fields: [...fields, attributes.idOf(fn.attributes), encodeAlignment(fn.align), ...placementFields(fn)],
  };
}

function metadataBlock(
  named: readonly (readonly [string, MetadataNode[]])[],
  { types, values, metadata, kinds }: Numberings,
): BitBlock {
  const lists = named.flatMap(([name, nodes]) => [
    { code: MetadataCode.name, fields: charactersOf(name) },
    { code: MetadataCode.named, fields: nodes.map((node) => metadata.idOf(node)) },
  ]);
  const kindNames = kinds.map((name, id) => ({ code: MetadataCode.kind, fields: [id, ...charactersOf(name)] }));
  return { id: BlockId.metadata, entries: [...metadata.records(types, values), ...lists, ...kindNames] };
}
