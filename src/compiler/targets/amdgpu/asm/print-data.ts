/** Global variables and aliases. LDS variables have no bytes of their own: selection gave each an address. */
import { stripConstantOffsets } from '../../../ir/addressing.ts';
import { isZero, type Constant } from '../../../ir/constants.ts';
import type { DataLayout } from '../../../ir/data-layout.ts';
import { globalsIn } from '../../../ir/global-references.ts';
import { isGlobal, type Global, type GlobalVariable } from '../../../ir/globals.ts';
import type { Module } from '../../../ir/module.ts';
import { addressSpaceOf } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { linkageDirectives, spellSymbol } from './symbols.ts';

/** Region, local and private memory, which no loader fills. */
const UNLOADED_SPACES = [2, 3, 5];
const DIRECTIVES: Partial<Record<number, string>> = { 1: '.byte', 2: '.short', 4: '.long', 8: '.quad' };

export function printData(module: Module): string[] {
  const variables = [...module.variables].flatMap((variable) =>
    variable.initializer && isLoaded(variable) ? printVariable(variable, variable.initializer) : [],
  );
  const aliases = [...module.aliases].flatMap((alias) =>
    alias.target && isLoaded(alias)
      ? [...linkageDirectives(alias), `\t.set ${spellSymbol(alias)}, ${addressText(alias.target, alias)}`]
      : [],
  );
  return [...variables, ...aliases];
}

function isLoaded(global: Global): boolean {
  if (global.name.startsWith('llvm.') || global.linkage === 'available_externally') return false;
  return !UNLOADED_SPACES.includes(addressSpaceOf(global.type) ?? 0);
}

function printVariable(variable: GlobalVariable, initializer: Constant): string[] {
  const { layout } = variable.module;
  const name = spellSymbol(variable);
  const size = layout.allocSize(variable.valueType);
  // Scalar loads read whole dwords.
  const align = Math.max(4, variable.align ?? layout.preferredAlign(variable.valueType));
  return [
    `\t.type\t${name},@object`,
    `\t.section\t${sectionOf(variable, initializer)}`,
    ...linkageDirectives(variable),
    `\t.p2align\t${Math.log2(align)}, 0x0`,
    `${name}:`,
    ...printInitializer(variable, initializer, size),
    `\t.size\t${name}, ${size}`,
  ];
}

function sectionOf({ isConstant }: GlobalVariable, initializer: Constant): string {
  if (!isConstant) return isZero(initializer) ? '.bss,"aw",@nobits' : '.data,"aw",@progbits';
  return globalsIn([initializer]).size > 0 ? '.data.rel.ro,"aw",@progbits' : '.rodata,"a",@progbits';
}

function printInitializer(variable: GlobalVariable, initializer: Constant, size: number): string[] {
  const { layout } = variable.module;
  const lines: string[] = [];
  let written = 0;
  const padTo = (offset: number): void => {
    if (offset > written) lines.push(`\t.zero\t${offset - written}`);
    written = offset;
  };
  const stack = [{ constant: initializer, offset: 0 }];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { constant, offset } = next;
    if (constant.kind === 'aggregate') {
      const { elements } = constant;
      if (constant.type.kind === 'vector' && layout.sizeInBits(elements[0].type) % 8 !== 0) throw unsupported(variable);
      for (let index = elements.length - 1; index >= 0; index--) {
        stack.push({ constant: elements[index], offset: offset + memberOffset(constant, index, layout) });
      }
    } else if (constant.kind !== 'zero' && constant.kind !== 'undef' && constant.kind !== 'poison') {
      padTo(offset);
      lines.push(scalarDirective(constant, variable));
      written += layout.storeSize(constant.type);
    }
  }
  padTo(size);
  return lines;
}

function memberOffset({ type }: Constant, index: number, layout: DataLayout): number {
  if (type.kind === 'struct') return layout.structLayout(type).offsets[index];
  if (type.kind === 'vector') return index * layout.storeSize(type.element);
  return type.kind === 'array' ? index * layout.allocSize(type.element) : 0;
}

function scalarDirective(constant: Constant, variable: GlobalVariable): string {
  const size = variable.module.layout.storeSize(constant.type);
  const directive = DIRECTIVES[size];
  if (constant.kind !== 'int' && constant.kind !== 'float') {
    if (size !== 8) throw unsupported(variable);
    return `\t${directive}\t${addressText(constant, variable)}`;
  }
  const bits = constant.kind === 'int' ? constant.value : constant.bits;
  if (directive) return `\t${directive}\t${constant.kind === 'int' ? bits : `0x${bits.toString(16)}`}`;
  return `\t.byte\t${Array.from({ length: size }, (_, byte) => BigInt.asUintN(8, bits >> BigInt(8 * byte))).join(', ')}`;
}

/** A global's address plus a constant. Casts between 64-bit address spaces keep the bits. */
function addressText(constant: Constant, owner: Global): string {
  let [value, total]: [Value, bigint] = [constant, 0n];
  for (;;) {
    const { base, offset } = stripConstantOffsets(value, owner.module.layout);
    total += offset;
    if (isGlobal(base) && isLoaded(base))
      return spellSymbol(base) + (total === 0n ? '' : `${total > 0n ? '+' : ''}${total}`);
    if (base.kind !== 'expression' || (base.opcode !== 'addrspacecast' && base.opcode !== 'ptrtoint'))
      throw unsupported(owner);
    value = base.operands[0];
  }
}

function unsupported(global: Global): InputError {
  return new InputError(
    `Reconverge cannot print the initializer of @${global.name}, which is not made of whole bytes and plain addresses`,
    global.origin.span,
  );
}
