/** Decodes the scalar ALU's instructions. */
import { defined } from '../../../compiler/support/assert.ts';
import { SCALAR_LANES, runParts, type Part, type Source } from '../alu/datapath.ts';
import { findOperation } from '../alu/lookup.ts';
import type { Operation, ValueType } from '../alu/operation.ts';
import type { Operand } from '../assembly/operands.ts';
import { refuse } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import { EXEC, M0, SCC, isVector } from '../registers.ts';
import type { OperandReader } from './reader.ts';
import {
  accumulatorPosition,
  createPart,
  destinationOf,
  implicitRegister,
  indexedOperands,
  maskSource,
  valueSource,
  wordsOf,
} from './sources.ts';

const SCC_RANGE = { first: SCC, count: 1 };

export function decodeScalarAlu(reader: OperandReader): Instruction | undefined {
  const { mnemonic } = reader.statement;
  const parts = mnemonic.includes('_saveexec_') ? saveExecParts(reader) : plainParts(reader);
  if (!parts) return undefined;
  const indexed = indexedOperands(mnemonic);
  if (indexed) reader.read({ first: M0, count: 1 });
  return reader.finish('scalar', (wave) => runParts(wave, parts, SCALAR_LANES), { indexed });
}

function scalarSource(reader: OperandReader, operand: Operand, type: ValueType): Source {
  if (operand.kind === 'register' && isVector(operand.first)) refuse(`the scalar unit cannot read ${operand.text}`);
  if (operand.negate || operand.absolute) refuse(`the scalar unit has no modifiers, as in ${operand.text}`);
  return valueSource(reader, operand, type);
}

function flagsOf(reader: OperandReader, { flag }: Operation): Part['flags'] {
  if (!flag) return [];
  reader.write(SCC_RANGE);
  return [SCC_RANGE];
}

function plainParts(reader: OperandReader): Part[] | undefined {
  const operation = findOperation(reader.statement.mnemonic, reader.processor);
  if (!operation) return undefined;
  const target = operation.result && reader.register('scalar', wordsOf(operation.result));
  const sources = operation.sources.map((type, position) => {
    if (type === 'bit') return maskSource(reader, SCC_RANGE);
    return scalarSource(
      reader,
      target && position === accumulatorPosition(operation) ? target : reader.operand(),
      type,
    );
  });
  return [
    createPart(operation, sources, target && destinationOf(reader, target), { flags: flagsOf(reader, operation) }),
  ];
}

/** Copies EXEC to the destination, and combines the source into EXEC. */
function saveExecParts(reader: OperandReader): Part[] | undefined {
  const { mnemonic } = reader.statement;
  // These forms negate the source rather than EXEC, so they are the usual ones with the operands exchanged.
  const usual = mnemonic.replace('n1_', 'n2_').replace('_not0', '_not1');
  const combine = findOperation(usual.replace('_saveexec', ''), reader.processor);
  if (!combine?.result || combine.sources.length !== 2) return undefined;
  const type = combine.result;
  const copy = defined(findOperation(wordsOf(type) === 2 ? 's_mov_b64' : 's_mov_b32', reader.processor), 's_mov');
  const exec = implicitRegister({ first: EXEC, count: wordsOf(type) });
  const saved = destinationOf(reader, reader.register('scalar', exec.count));
  const [source, old] = [scalarSource(reader, reader.operand(), type), valueSource(reader, exec, type)];
  const sources = usual === mnemonic ? [source, old] : [old, source];
  return [
    createPart(copy, [old], saved),
    createPart(combine, sources, destinationOf(reader, exec), { flags: flagsOf(reader, combine) }),
  ];
}
