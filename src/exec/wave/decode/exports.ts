/** Decodes exports. */
import { Target } from '../../driver/exports.ts';
import { refuse } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import type { Cell } from '../registers.ts';
import type { OperandReader } from './reader.ts';

function targetNamed(reader: OperandReader, name: string): number {
  const { hasNullExport, hasParameterExports } = reader.graphics;
  if (name === 'mrtz') return Target.depth;
  if (name === 'null') {
    reader.requireThat(hasNullExport, 'the null export');
    return Target.null;
  }
  const [, colour, position, parameter] =
    /^(?:mrt([0-7])|pos([0-3])|param([12]?\d|3[01]))$/.exec(name) ?? refuse(`the emulator does not export to ${name}`);
  if (parameter) reader.requireThat(hasParameterExports, 'parameter exports');
  return colour ? Number(colour) : position ? Target.position + Number(position) : Target.parameter + Number(parameter);
}

export function decodeExport(reader: OperandReader): Instruction {
  const { text, span } = reader.statement;
  const [name] = text.split(/\s/, 1);
  reader.begin(text.slice(name.length));
  const target = targetNamed(reader, name);
  const storeData: Cell[] = [];
  const channels = [0, 1, 2, 3].map(() => {
    if (reader.accept('off')) return undefined;
    const register = reader.register('vector', 1);
    storeData.push(...reader.read(register));
    return register.first;
  });
  const isDone = reader.flag('done');
  const marksLive = reader.graphics.hasValidMask ? reader.flag('vm') : isDone;
  const sent = { target, channels, isDone, marksLive, line: span.line };
  return reader.finish('export', (wave) => wave.requireStage().send(sent), {
    counted: [{ kind: 'export', ordered: true }],
    storeData,
  });
}
