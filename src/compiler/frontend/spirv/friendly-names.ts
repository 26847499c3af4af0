// Names for the ids of a binary module, in the manner of spirv-dis: what OpName says, or what a type or constant is.

/** An id, or text as it is printed. */
export type DecodedOperand = number | string;

export interface Decoded {
  readonly name: string;
  readonly result?: number;
  readonly operands: readonly DecodedOperand[];
}

const MAX_NAME_LENGTH = 80;

// prettier-ignore
const SCALARS: Readonly<Record<string, string | undefined>> = {
  OpTypeInt8: 'char', OpTypeInt16: 'short', OpTypeInt32: 'int', OpTypeInt64: 'long',
  OpTypeFloat16: 'half', OpTypeFloat32: 'float', OpTypeFloat64: 'double',
};

export function friendlyNames(instructions: readonly Decoded[]): (id: number) => string {
  const names = new Map<number, string>();
  const taken = new Set<string>();
  const nameOf = (operand: DecodedOperand | undefined): string =>
    typeof operand === 'number' ? (names.get(operand) ?? String(operand)) : (operand ?? '');
  const give = (id: DecodedOperand | undefined, wanted: string | undefined): void => {
    if (typeof id !== 'number' || !wanted || names.has(id)) return;
    let name = wanted.replace(/\W/g, '_').replace(/^\d/, '_$&').slice(0, MAX_NAME_LENGTH);
    while (taken.has(name)) name += `_${id}`;
    taken.add(name);
    names.set(id, name);
  };
  for (const { name, result, operands } of instructions) {
    const spelled = operands.slice(0, 3).map(nameOf);
    // glslang adds a function's parameter types to its name.
    if (name === 'OpName') give(operands[0], spelled.at(1)?.slice(1, -1).split('(')[0]);
    else if (name === 'OpDecorate' && spelled[1] === 'BuiltIn') give(operands[0], `gl_${spelled[2]}`);
    else give(result, describe(name, spelled));
  }
  return nameOf;
}

function describe(opcode: string, [first, second = '']: readonly string[]): string | undefined {
  switch (opcode) {
    case 'OpTypeVoid':
    case 'OpTypeBool':
      return opcode.slice('OpType'.length).toLowerCase();
    case 'OpTypeInt':
    case 'OpTypeFloat':
      return SCALARS[opcode + first]?.replace(/^/, second === '0' ? 'u' : '');
    case 'OpTypeVector':
      return `v${second}${first}`;
    case 'OpTypeMatrix':
      return `mat${second}${first}`;
    case 'OpTypeArray':
      return `_arr_${first}_${second}`;
    case 'OpTypeRuntimeArray':
      return `_runtimearr_${first}`;
    case 'OpTypePointer':
      return `_ptr_${first}_${second}`;
    case 'OpConstantTrue':
    case 'OpConstantFalse':
      return opcode.slice('OpConstant'.length).toLowerCase();
    case 'OpConstant':
      return `${first}_${second.replaceAll('-', 'n')}`;
    default:
      return undefined;
  }
}
