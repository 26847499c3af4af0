import { memoryAccess } from '../../ir/addressing.ts';
import { isCallSite, type CallSite } from '../../ir/calls.ts';
import { i32Constant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { DebugRecord } from '../../ir/metadata.ts';
import type { Module } from '../../ir/module.ts';
import { Flag, type AccessData } from '../../ir/opcodes.ts';
import { addressSpaceOf, scalarOf, VOID, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { spellMask } from './constants.ts';
import type { Speller } from './speller.ts';

/** Starts the second and later lines of an `invoke`, a `callbr` or a `landingpad`. */
const CONTINUATION = '\n          ';

/** An instruction without its indentation. A few take several lines. */
export function spellInstruction(spell: Speller, inst: Instruction): string {
  const result = inst.type === VOID ? '' : `${spell.local(inst)} = `;
  return result + spellOperation(spell, inst) + spell.attachments(inst.attachments, ', ');
}

export function maySpanLines({ opcode, opcodeClass }: Instruction): boolean {
  return opcodeClass === 'pad' || (opcodeClass === 'terminator' && opcode !== 'br');
}

export function spellDebugRecord(spell: Speller, { name, operands }: DebugRecord): string {
  return `#${name}(${spell.metadataList(operands)})`;
}

function spellOperation(spell: Speller, inst: Instruction): string {
  if (isCallSite(inst)) return spellCall(spell, inst);
  const head = inst.opcode + spell.flags(inst.opcode, inst.flags);
  switch (inst.opcodeClass) {
    case 'binary':
      return `${head} ${spellPair(spell, inst)}`;
    case 'cast':
      return `${head} ${spell.typed(inst.operand(0))} to ${spell.type(inst.type)}`;
    case 'memory':
      return spellMemory(spell, inst);
    case 'terminator':
    case 'pad':
      return inst.opcode === 'br' ? `br ${spell.typedOperands(inst)}` : head + spellControl(spell, inst);
    default:
      return `${head} ${spellComputation(spell, inst)}`;
  }
}

function spellPair(spell: Speller, inst: Instruction): string {
  return `${spell.typed(inst.operand(0))}, ${spell.value(inst.operand(1))}`;
}

function spellComputation(spell: Speller, inst: Instruction): string {
  if (inst.is('icmp') || inst.is('fcmp')) return `${inst.data.predicate} ${spellPair(spell, inst)}`;
  if (inst.is('phi')) {
    const entries = inst.data.blocks.map((from, at) => `[ ${spell.value(inst.operand(at))}, ${spell.local(from)} ]`);
    return `${spell.type(inst.type)} ${entries.join(', ')}`;
  }
  const operands = spell.typedOperands(inst);
  if (inst.is('getelementptr')) return `${spell.type(inst.data.sourceType)}, ${operands}`;
  if (inst.is('shufflevector')) return `${operands}, ${spellMask(spell, inst.type, inst.data.mask)}`;
  if (inst.is('extractvalue') || inst.is('insertvalue')) return `${operands}, ${inst.data.indices.join(', ')}`;
  return operands;
}

function spellMemory(spell: Speller, inst: Instruction): string {
  const flags = spell.flags(inst.opcode, inst.flags);
  const operands = spell.typedOperands(inst);
  if (inst.is('load') || inst.is('store')) {
    const atomic = inst.data.ordering ? ' atomic' : '';
    const type = inst.opcode === 'load' ? `${spell.type(inst.type)}, ` : '';
    const suffix = spellAtomicity(spell, inst.data) + spellAlignment(spell, inst, inst.data.align);
    return `${inst.opcode}${atomic}${flags} ${type}${operands}${suffix}`;
  }
  if (inst.is('alloca')) {
    const count = inst.operand(0) === i32Constant(1) ? '' : `, ${operands}`;
    const space = addressSpaceOf(inst.type) ? `, addrspace(${addressSpaceOf(inst.type)})` : '';
    const align = spellAlignment(spell, inst, inst.data.align);
    return `alloca${flags} ${spell.type(inst.data.allocatedType)}${count}${align}${space}`;
  }
  if (inst.is('cmpxchg')) {
    const orderings = `${spellAtomicity(spell, inst.data)} ${inst.data.failureOrdering}`;
    return `cmpxchg${flags} ${operands}${orderings}${spellAlignment(spell, inst, inst.data.align)}`;
  }
  if (inst.is('atomicrmw')) {
    const suffix = spellAtomicity(spell, inst.data) + spellAlignment(spell, inst, inst.data.align);
    return `atomicrmw${flags} ${inst.data.operation} ${operands}${suffix}`;
  }
  return inst.is('fence') ? `fence${spellAtomicity(spell, inst.data)}` : `va_arg ${operands}, ${spell.type(inst.type)}`;
}

function spellAtomicity(spell: Speller, { ordering, syncScope }: Omit<AccessData, 'align'>): string {
  if (!ordering) return '';
  if (!syncScope) return ` ${ordering}`;
  return ` ${spell.isDxc ? syncScope : `syncscope(${spell.string(syncScope)})`} ${ordering}`;
}

function spellAlignment(spell: Speller, inst: Instruction, written: number | undefined): string {
  const align = written ?? impliedAlignment(spell.module, inst);
  return align === undefined ? '' : `, align ${align}`;
}

/**
 * Recent LLVM spells out the alignment that an access leaves implicit. So do we, where we can be sure of it: LLVM
 * amends the layouts of other targets in ways that we do not follow.
 */
function impliedAlignment(module: Module, inst: Instruction): number | undefined {
  if (module.dialect !== 'opaque') return undefined;
  const type = inst.is('alloca') ? inst.data.allocatedType : memoryAccess(inst)?.type;
  if (!type || !hasKnownLayout(type)) return undefined;
  const { layout, triple, dataLayout } = module;
  if (inst.opcode === 'atomicrmw' || inst.opcode === 'cmpxchg') {
    return type.kind === 'int' || type.kind === 'float' ? layout.storeSize(type) : undefined;
  }
  const scalar = scalarOf(type);
  const isOrdinary = scalar.kind === 'pointer' ? scalar.addressSpace < 7 : 'bits' in scalar && scalar.bits <= 64;
  const isSure = !triple || (dataLayout === undefined ? /^(?:amdgcn|dxil)/.test(triple) : isOrdinary);
  if (!isSure) return undefined;
  return inst.opcode === 'alloca' ? layout.preferredAlign(type) : layout.abiAlign(type);
}

const knownLayouts = new WeakSet<Type>();

function hasKnownLayout(type: Type): boolean {
  if (type.kind === 'array' || type.kind === 'vector') return hasKnownLayout(type.element);
  if (type.kind !== 'struct') return type.kind !== 'target';
  if (!type.opaque && !knownLayouts.has(type) && type.fields.every(hasKnownLayout)) knownLayouts.add(type);
  return knownLayouts.has(type);
}

/** What follows the opcode of a terminator or a pad. */
function spellControl(spell: Speller, inst: Instruction): string {
  const operands = inst.operands();
  const [first] = operands;
  const unwind = (target: Value | undefined): string => `unwind ${target ? spell.typed(target) : 'to caller'}`;
  switch (inst.opcode) {
    case 'unreachable':
      return '';
    case 'ret':
      return first ? ` ${spell.typed(first)}` : ' void';
    case 'switch': {
      let text = ` ${spell.typedList(operands.slice(0, 2))} [`;
      for (let at = 2; at < operands.length; at += 2) text += `\n    ${spell.typedList(operands.slice(at, at + 2))}`;
      return `${text}\n  ]`;
    }
    case 'indirectbr':
      return ` ${spell.typed(first)}, [${spell.typedList(operands.slice(1))}]`;
    case 'catchswitch': {
      const target = inst.hasFlag(Flag.unwinds) ? operands.pop() : undefined;
      return ` within ${spell.value(first)} [${spell.typedList(operands.slice(1))}] ${unwind(target)}`;
    }
    case 'catchret':
      return ` from ${spell.value(first)} to ${spell.typed(operands[1])}`;
    case 'cleanupret':
      return ` from ${spell.value(first)} ${unwind(operands[1])}`;
    case 'catchpad':
    case 'cleanuppad':
      return ` within ${spell.value(first)} [${spell.typedList(operands.slice(1))}]`;
    case 'landingpad': {
      const clauses = operands.map(
        (value) => `${value.type.kind === 'array' ? 'filter' : 'catch'} ${spell.typed(value)}`,
      );
      return [` ${spell.type(inst.type)}`, ...(inst.hasFlag(Flag.cleanup) ? ['cleanup'] : []), ...clauses].join(
        CONTINUATION,
      );
    }
    default:
      return ` ${spell.typedList(operands)}`;
  }
}

/** ` addrspace(N)` for a function or a call, where it is not simply 0. */
export function spellProgramSpace(spell: Speller, callee: Value): string {
  const space = addressSpaceOf(callee.type);
  return space || spell.module.declaredAddressSpace('P') ? ` addrspace(${space})` : '';
}

function spellCall(spell: Speller, call: CallSite): string {
  const { functionType, argumentCount, attributes, callingConvention, tail, bundles = [] } = call.data;
  const operands = call.operands();
  const [callee] = operands;
  const args = operands.slice(1, 1 + argumentCount).map((argument, index) => {
    return `${spell.type(argument.type)}${spell.attributes(attributes.parameters[index])} ${spell.value(argument)}`;
  });
  if (tail === 'musttail' && call.parent?.parent?.functionType.variadic) args.push('...');

  let text = `${tail ? `${tail} ` : ''}${call.opcode}${spell.flags(call.opcode, call.flags)}`;
  if (callingConvention) text += ` ${callingConvention}`;
  text += spell.attributes(attributes.result) + spellProgramSpace(spell, callee);
  text += ` ${spell.type(functionType.variadic ? functionType : functionType.result)}`;
  text += ` ${spell.value(callee)}(${args.join(', ')})${spell.attributeGroup(attributes.function)}`;

  let at = 1 + argumentCount;
  const bundled = bundles.map(
    ({ tag, size }) => `${spell.string(tag)}(${spell.typedList(operands.slice(at, (at += size)))})`,
  );
  if (bundled.length > 0) text += ` [ ${bundled.join(', ')} ]`;
  if (call.opcode === 'call') return text;
  const others = spell.typedList(operands.slice(at + 1));
  return `${text}${CONTINUATION}to ${spell.typed(operands[at])} ${call.opcode === 'invoke' ? `unwind ${others}` : `[${others}]`}`;
}
