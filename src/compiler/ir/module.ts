import { NO_ATTRIBUTES, type AttributeList } from './attributes.ts';
import { DataLayout } from './data-layout.ts';
import { Func } from './function.ts';
import { GlobalVariable, type Comdat, type Global, type GlobalAlias } from './globals.ts';
import type { MetadataNode } from './metadata.ts';
import { Identities, UNKNOWN_ORIGIN } from './origin.ts';
import { SymbolTable } from './symbol-table.ts';
import { pointerType, type FunctionType, type PointerType, type StructType, type Type } from './types.ts';

/** The spelling that a module came in and prints in: DXC's LLVM 3.7, later typed pointers, or opaque pointers. */
export type Dialect = 'dxc' | 'typed' | 'opaque';

export class Module {
  dialect: Dialect;
  /** Whether its reader knows `splat`, `or disjoint` and the like. Text with no pointers may be meant for LLVM 14. */
  hasModernSpelling: boolean;
  sourceFileName: string | undefined = undefined;
  triple: string | undefined = undefined;
  /** As written. `layout` answers questions about it. */
  dataLayout: string | undefined = undefined;
  /** The lines of `module asm`. */
  assembly: string[] = [];
  /** The entries of a ThinLTO summary, as written. */
  summary: string[] = [];
  structs: StructType[] = [];
  comdats: Comdat[] = [];
  /** Sets keep their order, and allow removal while walking. Change them with `add` and `remove`. */
  readonly variables = new Set<GlobalVariable>();
  readonly aliases = new Set<GlobalAlias>();
  readonly functions = new Set<Func>();
  readonly namedMetadata = new Map<string, MetadataNode[]>();
  readonly identities = new Identities();
  readonly memos: unknown[] = [];
  /** Advances on edits outside function bodies. */
  version = 0;
  private readonly symbols = new SymbolTable<Global>('.');
  private parsedLayout: DataLayout | undefined = undefined;

  constructor(dialect: Dialect = 'opaque') {
    this.dialect = dialect;
    this.hasModernSpelling = dialect === 'opaque';
  }

  get layout(): DataLayout {
    const text = this.dataLayout ?? DataLayout.defaultFor(this.triple);
    const isDxcs = DataLayout.isDxcs(text, this.triple);
    if (this.parsedLayout?.text !== text || this.parsedLayout.hasArrayLikeVectors !== isDxcs)
      this.parsedLayout = new DataLayout(text, isDxcs);
    return this.parsedLayout;
  }

  /** The address space that the written layout gives to allocas (`A`), globals (`G`) or programs (`P`). */
  declaredAddressSpace(letter: string): number {
    const at = this.dataLayout?.indexOf(letter) ?? -1;
    return at < 0 ? 0 : parseInt(this.dataLayout?.slice(at + 1) ?? '') || 0;
  }

  /** A pointer in this module's dialect. */
  pointerTo(pointee: Type, addressSpace = 0): PointerType {
    return pointerType(addressSpace, this.dialect === 'opaque' ? undefined : pointee);
  }

  globals(): Global[] {
    return [...this.variables, ...this.aliases, ...this.functions];
  }

  /** The functions that have bodies. */
  definitions(): Func[] {
    return [...this.functions].filter((fn) => !fn.isDeclaration);
  }

  find(name: string): Global | undefined {
    return this.symbols.get(name);
  }

  findFunction(name: string): Func | undefined {
    const found = this.find(name);
    return found?.kind === 'function' ? found : undefined;
  }

  /** Appends a global, or moves it to the end. A name that is taken gets a suffix. */
  add(global: Global): void {
    this.setOf(global).delete(global);
    this.setOf(global).add(global);
    this.symbols.add(global);
    global.parent = this;
    if (global.id === 0) {
      global.id = this.identities.nextId();
      if (global.origin === UNKNOWN_ORIGIN) global.origin = this.identities.derive();
      if (global.kind === 'function') for (const argument of global.arguments) global.adopt(argument);
    }
    this.touch();
  }

  /** A function's instructions let go of their operands, so what only it used becomes unused. */
  remove(global: Global): void {
    if (global.kind === 'function') for (const inst of global.instructions()) inst.dropOperands();
    this.setOf(global).delete(global);
    this.symbols.remove(global);
    global.parent = undefined;
    this.touch();
  }

  /** Every function is touched, since any of them may print the name. */
  rename(global: Global, name: string): void {
    this.symbols.remove(global);
    global.name = name;
    this.symbols.add(global);
    for (const fn of this.functions) fn.touch();
    this.touch();
  }

  /** The function of this name, declared now if it is missing. One that exists is returned whatever its type. */
  declareFunction(name: string, type: FunctionType, attributes: AttributeList = NO_ATTRIBUTES): Func {
    let fn = this.findFunction(name);
    if (!fn) {
      fn = new Func(name, this.pointerTo(type), type);
      fn.attributes = attributes;
      this.add(fn);
    }
    return fn;
  }

  createVariable(name: string, valueType: Type, addressSpace = 0): GlobalVariable {
    const variable = new GlobalVariable(name, this.pointerTo(valueType, addressSpace), valueType);
    this.add(variable);
    return variable;
  }

  touch(): void {
    this.version++;
  }

  private setOf(global: Global): Set<Global> {
    if (global.kind === 'function') return this.functions;
    return global.kind === 'variable' ? this.variables : this.aliases;
  }
}
