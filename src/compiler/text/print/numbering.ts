import type { AttributeSet } from '../../ir/attributes.ts';
import type { Func, Local } from '../../ir/function.ts';
import type { Global } from '../../ir/globals.ts';
import type { Metadata, MetadataNode } from '../../ir/metadata.ts';
import type { Module } from '../../ir/module.ts';
import { VOID, type StructType } from '../../ir/types.ts';

/** Hands out 0, 1, 2… in the order of asking, which is how LLVM numbers what it prints. */
class Sequence<T> {
  readonly numbers = new Map<T, number>();

  numberOf(item: T): number {
    let number = this.numbers.get(item);
    if (number === undefined) this.numbers.set(item, (number = this.numbers.size));
    return number;
  }
}

/** The numbers of a module's unnamed things. */
export class Numbering {
  readonly globals = new Sequence<Global>();
  readonly unnamedStructs = new Sequence<StructType>();
  /** Groups are told apart by their text. */
  readonly attributeGroups = new Sequence<string>();
  /** The reference to each set's group, since spelling a set costs far more than looking it up. */
  readonly groupsBySet = new Map<AttributeSet, string>();
  readonly nodes = new Sequence<MetadataNode>();
  private readonly module: Module;

  constructor(module: Module) {
    this.module = module;
    for (const global of globalsInOrder(module)) if (global.name === '') this.globals.numberOf(global);
    for (const struct of module.structs) if (struct.name === '') this.unnamedStructs.numberOf(struct);
  }

  /** Expressions and argument lists are written where they are used, except in LLVM 3.7. */
  isInline({ specialisation, distinct, fields }: MetadataNode): boolean {
    if (specialisation !== 'DIExpression' && specialisation !== 'DIArgList') return false;
    if (this.module.dialect === 'dxc' && specialisation === 'DIExpression') return false;
    return !distinct && !fields.flatMap(({ value }) => value).some(isNode);
  }

  /** A node that is new gets the next number, and then so does all that it reaches, depth first. */
  nodeNumber(root: MetadataNode): number {
    const { nodes } = this;
    const known = nodes.numbers.get(root);
    if (known !== undefined) return known;
    const pending = [root];
    for (let node; (node = pending.pop());) {
      if (nodes.numbers.has(node) || this.isInline(node)) continue;
      nodes.numberOf(node);
      for (const child of childrenOf(node).reverse()) pending.push(child);
    }
    return nodes.numberOf(root);
  }
}

function isNode(operand: Metadata | string | null): operand is MetadataNode {
  return typeof operand === 'object' && operand?.kind === 'node';
}

/** LLVM visits a specialised node's fields in an order that it does not print, but the source's numbers reveal it. */
function childrenOf(node: MetadataNode): MetadataNode[] {
  if (node.specialisation === undefined) return node.operands.filter(isNode);
  const children = node.fields.flatMap(({ value }) => value).filter(isNode);
  return children.sort((a, b) => (a.sourceNumber ?? 0) - (b.sourceNumber ?? 0));
}

/** Variables, aliases, ifuncs and functions. */
function globalsInOrder(module: Module): Global[] {
  const aliases = [...module.aliases].sort((a, b) => a.keyword.localeCompare(b.keyword));
  return [...module.variables, ...aliases, ...module.functions];
}

/** Gives each of a function's arguments, blocks and results the number that it prints with, if it has no name. */
export function numberLocals(fn: Func, visit: (local: Local, number: number) => void): void {
  let next = 0;
  const add = (local: Local): void => visit(local, local.name === '' ? next++ : -1);
  fn.arguments.forEach(add);
  for (let block = fn.blocks.first; block; block = block.next) {
    add(block);
    for (let inst = block.instructions.first; inst; inst = inst.next) if (inst.type !== VOID) add(inst);
  }
}
