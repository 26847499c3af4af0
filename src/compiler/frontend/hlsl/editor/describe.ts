// Spells out what a name stands for, as HLSL.

import type { FunctionSymbol, FunctionTemplate } from '../check/symbols.ts';
import { elementOf, nameOf } from '../check/types.ts';
import type { Type } from '../check/types.ts';
import type { Pattern, Signature, Slot } from '../intrinsics/signatures.ts';
import { spellCallable, spellMacro, type Callable } from '../../c-family/editor/answers.ts';
import type { Dimension, Specifier, TemplateArgument, TemplateParameter } from '../syntax/nodes.ts';
import type { Subject } from './locate.ts';

/** With an array's dimensions after the name. */
function declarationOf(type: Type, name: string): string {
  const element = elementOf(type);
  const isRowMajor = element.shader.kind === 'matrix' && element.shader.isRowMajor;
  const base = nameOf(element);
  return `${isRowMajor ? 'row_major ' : ''}${base} ${name}${nameOf(type).slice(base.length)}`.trim();
}

function spellArgument(node: TemplateArgument | Dimension): string {
  if (node?.kind === 'type') return spellSpecifier(node.specifier) + spellDimensions(node.dimensions);
  if (node?.kind === 'literal') return node.token.text;
  if (node?.kind !== 'path') return node ? '…' : '';
  return node.parts
    .map(({ name, arguments: given }) => name.text + (given ? `<${given.map(spellArgument).join(', ')}>` : ''))
    .join('::');
}

function spellDimensions(dimensions: readonly Dimension[]): string {
  return dimensions.map((each) => `[${spellArgument(each)}]`).join('');
}

function spellSpecifier({ modifiers, base }: Specifier): string {
  return [...modifiers.map(({ text }) => text), base.kind === 'path' ? spellArgument(base) : '…'].join(' ');
}

function spellTemplateHead(parameters: readonly TemplateParameter[]): string {
  return `template <${parameters.map(({ type, name }) => `${type ? spellArgument(type) : 'typename'} ${name?.text ?? ''}`).join(', ')}>`;
}

function callableOfFunction(symbol: FunctionSymbol | FunctionTemplate): Callable {
  if (symbol.kind === 'function') {
    const parameters = symbol.parameters.map(({ type, name, direction, fallback }) => {
      const modifier = { in: '', out: 'out ', inout: 'inout ', reference: 'groupshared ' }[direction];
      return modifier + declarationOf(type, name) + (fallback ? ` = ${spellArgument(fallback.value)}` : '');
    });
    return { head: `${nameOf(symbol.result)} ${symbol.shader.name}`, parameters, meaning: '' };
  }
  const { parameters, declaration } = symbol.first;
  return {
    head: `${spellTemplateHead(parameters)} ${spellArgument(declaration.result)} ${symbol.name}`,
    parameters: declaration.parameters.map(
      ({ specifier, declarator }) =>
        `${spellSpecifier(specifier)} ${spellArgument(declarator.path)}${spellDimensions(declarator.dimensions)}`,
    ),
    meaning: '',
  };
}

/** `T` stands for the generic base, and `N` and `M` for generic sizes. */
function spellSlotType(type: Slot['type'] | Pattern, { shape }: Signature, name: string): string {
  if (type === 'any') return name === 'sampler' ? 'SamplerState' : 'T';
  if (type.kind !== undefined) return nameOf(type);
  const base = type.base?.replace('float16_t', 'half') ?? 'T';
  if (type.shape) return type.shape.shape === 'scalar' ? base : `${base}${type.shape.columns}`;
  return base + (shape === 'matrix' ? 'NxM' : 'N');
}

export function callablesOf(subject: Subject): Callable[] {
  switch (subject.kind) {
    case 'function':
    case 'functionTemplate':
      return [callableOfFunction(subject)];
    case 'overloads':
      return subject.members.map(callableOfFunction);
    case 'macro':
      return subject.parameters ? [{ head: subject.name, parameters: subject.parameters, meaning: '' }] : [];
    case 'intrinsic': {
      const { name, intrinsic } = subject;
      const compares = name.includes('Cmp');
      return intrinsic.signatures.map((signature) => ({
        head: `${spellSlotType(signature.result, signature, '')} ${name}`,
        parameters: signature.slots.map(({ name: slot, type, direction }) => {
          const spelt =
            compares && slot === 'sampler' ? 'SamplerComparisonState' : spellSlotType(type, signature, slot);
          return `${direction ? `${direction} ` : ''}${spelt} ${slot}`;
        }),
        meaning: intrinsic.description + (signature.family ? ` T is ${signature.family.name}.` : ''),
      }));
    }
    default:
      return [];
  }
}

function spellType(name: string, type: Type): string {
  const isOwnName =
    (type.kind === 'struct' || type.kind === 'enum') && type.name.split('<')[0].split('::').at(-1) === name;
  return isOwnName ? `${type.kind} ${type.name}` : `typedef ${declarationOf(type, name)}`;
}

/** One line, or one for each overload. */
export function codeOf(subject: Subject): string {
  const { name } = subject;
  switch (subject.kind) {
    case 'variable': {
      const { variable, type, constant } = subject;
      const direction =
        'direction' in variable &&
        (variable.direction === 'out' || variable.direction === 'inout') &&
        variable.direction;
      const storage = (variable.storage === 'static' || variable.storage === 'groupshared') && variable.storage;
      const values = constant?.components.map((each) =>
        typeof each === 'number' ? Number(each.toPrecision(7)) : each,
      );
      const value = values && (values.length > 1 ? `= { ${values.join(', ')} }` : `= ${values[0]}`);
      const isConst = variable.isConstant && variable.storage !== 'uniform' && 'const';
      const semantic = variable.semantic && `: ${variable.semantic.text}`;
      return [direction, storage, isConst, declarationOf(type, name), semantic, value].filter(Boolean).join(' ');
    }
    case 'field': {
      const { semantic, bits } = subject.owner.shader.fields[subject.index];
      const suffix = semantic?.text ?? bits;
      return (
        declarationOf(subject.type, `${subject.owner.name}::${name}`) + (suffix === undefined ? '' : ` : ${suffix}`)
      );
    }
    case 'constant':
      return `${declarationOf(subject.type, name)} = ${subject.value}`;
    case 'swizzle':
      return declarationOf(subject.type, name);
    case 'type':
      return spellType(name, subject.type);
    case 'template':
      return `${spellTemplateHead(subject.first.parameters)} ${subject.first.declaration.kind === 'alias' ? 'using' : 'struct'} ${name}`;
    case 'variableTemplate':
      return `${spellTemplateHead(subject.first.parameters)} ${spellSpecifier(subject.first.declaration.specifier)} ${name}`;
    case 'namespace':
      return `namespace ${name}`;
    case 'macro':
      return spellMacro(subject);
    default:
      return callablesOf(subject).map(spellCallable).join('\n') || name;
  }
}
