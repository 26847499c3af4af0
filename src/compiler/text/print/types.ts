import type { StructType, Type } from '../../ir/types.ts';
import { quote, spellName } from '../escapes.ts';

/** Spells a named or numbered struct. */
type StructNamer = (struct: StructType) => string;

function nameAlone(struct: StructType): string {
  return struct.name ? `%${spellName(struct.name)}` : '%<unnamed>';
}

export function printType(type: Type, nameStruct: StructNamer = nameAlone): string {
  const print = (part: Type): string => printType(part, nameStruct);
  switch (type.kind) {
    case 'int':
      return `i${type.bits}`;
    case 'float':
      return type.format;
    case 'pointer': {
      const space = type.addressSpace === 0 ? '' : ` addrspace(${type.addressSpace})`;
      return type.pointee ? `${print(type.pointee)}${space}*` : `ptr${space}`;
    }
    case 'vector':
      return `<${type.scalable ? 'vscale x ' : ''}${type.length} x ${print(type.element)}>`;
    case 'array':
      return `[${type.length} x ${print(type.element)}]`;
    case 'struct':
      return type.name === undefined ? inStructBraces(type, type.fields.map(print)) : nameStruct(type);
    case 'function':
      return `${print(type.result)} (${[...type.parameters.map(print), ...(type.variadic ? ['...'] : [])].join(', ')})`;
    case 'target':
      return `target(${[quote(type.name), ...type.types.map(print), ...type.integers].join(', ')})`;
    default:
      return type.kind;
  }
}

/** The members of a struct type or a struct constant, in its braces. */
export function inStructBraces(struct: StructType, members: readonly string[]): string {
  const braced = members.length === 0 ? '{}' : `{ ${members.join(', ')} }`;
  return struct.packed ? `<${braced}>` : braced;
}
