// Reads the LLVM 3.7 bitcode that DXIL is stored as. The result has sound structure but is not yet verified.

import { Func } from '../ir/function.ts';
import { GlobalVariable, isGlobal, type Global } from '../ir/globals.ts';
import { Module } from '../ir/module.ts';
import { pointerType } from '../ir/types.ts';
import { InputError } from '../support/diagnostics.ts';
import { readAttributeLists } from './attributes.ts';
import { blocksOf, corrupt, Cursor, recordsOf, type BitBlock } from './bitstream.ts';
import { BlockId, decodeAlignment, LINKAGES, ModuleCode, RELATIVE_IDS_VERSION, VariableBits } from './codes.ts';
import { readBitstream } from './read-bitstream.ts';
import { readFunctionBody, type ModuleTables } from './read-function.ts';
import { MetadataTable } from './read-metadata.ts';
import { TypeTable } from './read-types.ts';
import { pointeeOf, ValueTable } from './read-values.ts';

type EarlyTables = Omit<ModuleTables, 'metadata'>;

/** Throws an `InputError` for bitcode that is cut, corrupt or from a later LLVM. */
export function readBitcode(bytes: Uint8Array): Module {
  const root = readBitstream(bytes);
  if (root.id === BlockId.identification) refuseNewer(root);
  if (root.id !== BlockId.module) corrupt('it holds no module');

  const module = new Module('dxc');
  const types = new TypeTable(blocksOf(root, BlockId.types));
  const values = new ValueTable(types);
  const early = { types, values, attributes: readAttributeLists(root) };
  const { initializers, definitions } = readGlobals(root, module, early);
  for (const block of blocksOf(root, BlockId.constants)) values.addConstants(block);
  for (const [variable, id] of initializers) variable.initializer = values.constant(id);
  for (const record of blocksOf(root, BlockId.symbols).flatMap(recordsOf)) {
    const cursor = new Cursor(record);
    const global = values.get(cursor.number());
    if (isGlobal(global)) module.rename(global, cursor.text());
  }

  const tables = { ...early, metadata: new MetadataTable(blocksOf(root, BlockId.metadata), values, module) };
  const bodies = blocksOf(root, BlockId.function);
  if (bodies.length !== definitions.length) corrupt('its functions and their bodies differ in number');
  definitions.forEach((fn, at) => readFunctionBody(fn, bodies[at], tables));
  for (const fn of module.functions) if (fn.name.startsWith('llvm.dbg.') && !fn.hasUses) module.remove(fn);
  return module;
}

function refuseNewer(identification: BitBlock): never {
  const [first] = recordsOf(identification);
  const producer = first ? new Cursor(first).text().replace(/[^ -~]/g, '') : 'a later LLVM';
  throw new InputError(
    `this is bitcode from ${producer}, and only DXIL's LLVM 3.7 bitcode can be read; turn it into text with 'llvm-dis'`,
  );
}

function readGlobals(
  root: BitBlock,
  module: Module,
  tables: EarlyTables,
): { initializers: Map<GlobalVariable, number>; definitions: Func[] } {
  const initializers = new Map<GlobalVariable, number>();
  const definitions: Func[] = [];
  const add = (global: Global): void => {
    module.add(global);
    tables.values.add(global);
  };
  for (const record of recordsOf(root)) {
    const cursor = new Cursor(record);
    if (record.code === ModuleCode.version && cursor.number() !== RELATIVE_IDS_VERSION)
      corrupt('it is not in the format of LLVM 3.7');
    else if (record.code === ModuleCode.triple) module.triple = cursor.text();
    else if (record.code === ModuleCode.dataLayout) module.dataLayout = cursor.text();
    else if (record.code === ModuleCode.variable) add(readVariable(cursor, tables, initializers));
    else if (record.code === ModuleCode.function) add(readPrototype(cursor, tables, definitions));
    else if (record.code === ModuleCode.alias) corrupt('it has an alias, which DXIL does not allow');
  }
  return { initializers, definitions };
}

function readVariable(
  cursor: Cursor,
  { types }: EarlyTables,
  initializers: Map<GlobalVariable, number>,
): GlobalVariable {
  const [written, bits, initializer] = [types.get(cursor.number()), cursor.number(), cursor.number()];
  const isExplicit = (bits & VariableBits.explicitType) !== 0;
  const type = isExplicit ? pointerType(bits >>> VariableBits.addressSpaceShift, written) : written;
  const variable = new GlobalVariable('', type, pointeeOf({ type }));
  variable.isConstant = (bits & VariableBits.constant) !== 0;
  variable.linkage = readLinkage(cursor);
  variable.align = decodeAlignment(cursor.number());
  variable.unnamedAddress = readUnnamedAddress(cursor);
  if (initializer > 0) initializers.set(variable, initializer - 1);
  return variable;
}

function readPrototype(cursor: Cursor, { types, attributes }: EarlyTables, definitions: Func[]): Func {
  const written = types.get(cursor.number());
  const type = written.kind === 'pointer' ? written.pointee : written;
  if (type?.kind !== 'function') corrupt("a function's type is not a function type");
  const fn = new Func('', pointerType(0, type), type);
  const [, isDeclaration] = [cursor.number(), cursor.number()];
  fn.linkage = readLinkage(cursor);
  fn.attributes = cursor.choice(attributes, 'attribute list');
  fn.align = decodeAlignment(cursor.number());
  fn.unnamedAddress = readUnnamedAddress(cursor);
  if (!isDeclaration) definitions.push(fn);
  return fn;
}

function readLinkage(cursor: Cursor): string {
  const code = cursor.number();
  return [...LINKAGES].find(([, known]) => known === code)?.[0] ?? corrupt('unknown linkage');
}

/** It follows three fields that DXIL leaves at zero: the section, the visibility, and the thread mode or collector. */
function readUnnamedAddress(cursor: Cursor): 'unnamed_addr' | undefined {
  const [, , , isUnnamed] = cursor.rest(() => cursor.number());
  return isUnnamed ? 'unnamed_addr' : undefined;
}
