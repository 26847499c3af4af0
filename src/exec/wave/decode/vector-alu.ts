/** Decodes the vector ALU's instructions in all their encodings: plain, SDWA, DPP, `op_sel` and dual-issue. */
import {
  runParts,
  SCALAR_LANES,
  WHOLE_WORD,
  type Destination,
  type Field,
  type Part,
  type Source,
} from '../alu/datapath.ts';
import { tableLogic } from '../alu/integer-operations.ts';
import { findOperation } from '../alu/lookup.ts';
import { widthOf, type Operation } from '../alu/operation.ts';
import type { RegisterOperand } from '../assembly/operands.ts';
import { breakRule, refuse } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import { EXEC, FIRST_VGPR, M0, VCC, cellsOf, isVector, type RegisterRange } from '../registers.ts';
import type { Wave } from '../wave.ts';
import { readLaneShuffle } from './dpp.ts';
import { packedParts } from './packed.ts';
import type { OperandReader } from './reader.ts';
import {
  HALVES,
  LANE_NUMBER,
  accumulatorPosition,
  createPart,
  destinationOf,
  halfOf,
  indexedOperands,
  maskSource,
  valueSource,
  wordsOf,
} from './sources.ts';

const ENCODING_SUFFIX = /(_e32|_e64)?(_sdwa|_dpp)?$/;

const SDWA_FIELDS: ReadonlyMap<string, Field> = new Map([
  ['BYTE_0', { offset: 0, width: 8 }],
  ['BYTE_1', { offset: 8, width: 8 }],
  ['BYTE_2', { offset: 16, width: 8 }],
  ['BYTE_3', { offset: 24, width: 8 }],
  ['WORD_0', HALVES[0]],
  ['WORD_1', HALVES[1]],
  ['DWORD', WHOLE_WORD],
]);

const SDWA_RESTS: ReadonlyMap<string, Destination['rest']> = new Map([
  ['UNUSED_PAD', 'zero'],
  ['UNUSED_SEXT', 'sign'],
  ['UNUSED_PRESERVE', 'preserve'],
]);

export function withoutEncoding(mnemonic: string): string {
  return mnemonic.replace(ENCODING_SUFFIX, '');
}

export function decodeVectorAlu(reader: OperandReader): Instruction | undefined {
  const { mnemonic } = reader.statement;
  const parts = readParts(reader, mnemonic);
  if (!parts) return undefined;
  const indexed = indexedOperands(mnemonic);
  if (indexed) reader.read({ first: M0, count: 1 });
  const sources = parts.flatMap((part) => part.sources);
  const mask = sources.find(({ kind }) => kind === 'mask');
  const spoilsFlag = reader.processor.hasDivScaleBug && mnemonic.startsWith('v_div_scale_f64');
  const isScalarResult = mnemonic.startsWith('v_s_');
  if (reader.processor.hasShiftBug && /^v_\w+rev_.64/.test(mnemonic)) checkShiftAmount(reader, sources[0]);
  const run = (wave: Wave): void => {
    runParts(wave, parts, isScalarResult ? SCALAR_LANES : wave.activeLanes);
    if (spoilsFlag) markUndefined(wave, parts[0].flags);
  };
  return reader.finish('vector', run, {
    indexed,
    maskSource: mask && cellsOf({ first: mask.register, count: reader.maskSize }),
    vectorSources: sources
      .filter(({ register }) => isVector(register))
      .map(({ register, isPair, field }) => cellsOf({ first: register, count: isPair ? 2 : 1 }, halfOf(field))),
    writesPart: parts.length === 1 && writesPart(parts[0], mnemonic),
    usesDpp: parts[0].shuffle !== undefined,
    hasLiteral: sources.some(({ kind, constant: [value] }) => kind === 'constant' && (value < -16 || value > 64)),
    transcendental: parts[0].operation.transcendental,
  });
}

function writesPart({ destination }: Part, mnemonic: string): boolean {
  return (
    destination !== undefined &&
    (destination.field.offset > 0 || (mnemonic.endsWith('_sdwa') && destination.field.width < 16))
  );
}

function checkShiftAmount(reader: OperandReader, { register }: Source): void {
  if (register === FIRST_VGPR + reader.allocatedVgprs - 1)
    breakRule(`hazard: ${reader.processor.name} cannot take the amount of a 64-bit shift from the wave's last VGPR`);
}

/** On gfx6 the flag of `v_div_scale_f64` is unusable, and compilers work it out from the scaled values. */
function markUndefined(wave: Wave, masks: readonly RegisterRange[]): void {
  for (const { first, count } of masks) wave.unknown.fill(-1, first, first + count);
}

function readParts(reader: OperandReader, mnemonic: string): Part[] | undefined {
  if (mnemonic.startsWith('v_dual_')) return dualParts(reader);
  if (mnemonic.startsWith('v_swap_')) return swapParts(reader, mnemonic);
  if (/^v_(pk_|dot\d+_|fma_mix|mad_mix)/.test(mnemonic)) return packedParts(reader, withoutEncoding(mnemonic));
  const part = plainPart(reader, mnemonic);
  return part && [part];
}

function dualParts(reader: OperandReader): Part[] {
  reader.requireThat(reader.processor.hasDualIssue && reader.waveSize === 32, `dual issue in wave${reader.waveSize}`);
  const { mnemonic, text } = reader.statement;
  const halves = `${mnemonic} ${text}`.split('::');
  if (halves.length !== 2) refuse('a dual-issue instruction has two halves with :: between them');
  return halves.map((half) => {
    const [, name, operands] = /^\s*v_dual_(\w+)(.*)$/.exec(half) ?? refuse('expected v_dual_… after ::');
    reader.begin(operands);
    const part = plainPart(reader, `v_${name}`) ?? refuse(`the emulator does not know v_dual_${name}`);
    reader.end();
    return part;
  });
}

function swapParts(reader: OperandReader, mnemonic: string): Part[] | undefined {
  const move = findOperation(withoutEncoding(mnemonic).replace('swap', 'mov'), reader.processor);
  if (!move) return undefined;
  const [type] = move.sources;
  const [a, b] = [reader.register('vector', 1), reader.register('vector', 1)];
  const copy = (to: RegisterOperand, from: RegisterOperand): Part => {
    const field = to.half === undefined ? WHOLE_WORD : HALVES[to.half];
    return createPart(move, [valueSource(reader, from, type)], destinationOf(reader, to, field, 'preserve'));
  };
  return [copy(a, b), copy(b, a)];
}

function operationNamed(reader: OperandReader, name: string): Operation | undefined {
  if (name === 'v_bitop3_b16' || name === 'v_bitop3_b32')
    return tableLogic(name === 'v_bitop3_b16' ? 'u16' : 'u32', reader.number('bitop3'));
  // `v_s_rcp_f32` and the like work on one SGPR.
  return findOperation(name.replace('v_cmpx_', 'v_cmp_').replace(/^v_s_/, 'v_'), reader.processor);
}

function plainPart(reader: OperandReader, mnemonic: string): Part | undefined {
  const name = withoutEncoding(mnemonic);
  const operation = operationNamed(reader, name);
  if (!operation) return undefined;
  const { hasSdwa, hasDpp, has16BitInstructions } = reader.processor;
  const isSdwa = mnemonic.endsWith('_sdwa');
  const isDpp = mnemonic.endsWith('_dpp');
  if (isSdwa) reader.requireThat(hasSdwa, 'SDWA');
  if (isDpp) reader.requireThat(hasDpp, 'DPP');
  if (operation.sources[0].endsWith('16')) reader.requireThat(has16BitInstructions || name === 'v_cvt_f32_f16');

  const target =
    operation.result && reader.register(name.startsWith('v_s_') ? 'scalar' : 'vector', wordsOf(operation.result));
  const flags = readFlags(reader, name, operation);
  const opSel = reader.list('op_sel') ?? [];
  const targetHalf = target?.half ?? opSel[operation.sources.length] ?? 0;
  const sources = (operation.writtenAs ?? operation.sources).map((type, position): Source => {
    if (type === 'lane') return LANE_NUMBER;
    if (type === 'bit') return maskSource(reader, readMask(reader));
    if (target && position === accumulatorPosition(operation)) return valueSource(reader, target, type);
    const field = isSdwa ? sdwaField(reader, `src${position}_sel`) : opSel[position] ? HALVES[1] : undefined;
    // A 16-bit operation looks only at the low half of whatever SDWA selects.
    return valueSource(reader, reader.operand(), type, field === WHOLE_WORD ? undefined : field);
  });
  if (isDpp && !isVector(sources[0].register)) refuse('the first source of a DPP instruction must be a VGPR');
  const destination =
    target &&
    (isSdwa
      ? sdwaDestination(reader, operation, target)
      : plainDestination(reader, name, operation, target, targetHalf));
  return createPart(operation, sources, destination, {
    flags,
    clamp: reader.flag('clamp'),
    outputScale: reader.number('mul', 1) / reader.number('div', 1),
    shuffle: isDpp ? readLaneShuffle(reader) : undefined,
  });
}

/** A condition or a carry in, which is VCC when the instruction does not name it. */
function readMask(reader: OperandReader): RegisterRange {
  return reader.remaining > 0 ? reader.register('scalar', reader.maskSize) : { first: VCC, count: reader.maskSize };
}

function readFlags(reader: OperandReader, name: string, operation: Operation): RegisterRange[] {
  const writesExec = name.startsWith('v_cmpx_');
  const flags: RegisterRange[] = [];
  if (operation.flag && !(writesExec && reader.processor.cmpxWritesOnlyExec))
    flags.push(reader.register('scalar', reader.maskSize));
  if (writesExec) flags.push({ first: EXEC, count: reader.maskSize });
  for (const flag of flags) reader.write(flag);
  return flags;
}

function hasShortResult({ result }: Operation): boolean {
  return result !== undefined && widthOf(result) === 16;
}

function plainDestination(
  reader: OperandReader,
  name: string,
  operation: Operation,
  target: RegisterOperand,
  half: number,
): Destination {
  if (!hasShortResult(operation) || !isVector(target.first)) return destinationOf(reader, target);
  const hasOpSel = /^v_((mad|fma|div_fixup|min3|max3|med3)_[iuf]|(add|sub)_i)16$/.test(name);
  const preserves = reader.processor.keepsOtherHalf || hasOpSel;
  return destinationOf(reader, target, HALVES[half ? 1 : 0], preserves ? 'preserve' : 'zero');
}

function sdwaField(reader: OperandReader, modifier: string): Field {
  const name = reader.modifier(modifier) ?? 'DWORD';
  return SDWA_FIELDS.get(name) ?? refuse(`cannot read ${modifier}:${name}`);
}

function sdwaDestination(reader: OperandReader, operation: Operation, target: RegisterOperand): Destination {
  const field = sdwaField(reader, 'dst_sel');
  const name = reader.modifier('dst_unused') ?? 'UNUSED_PRESERVE';
  const rest = SDWA_RESTS.get(name) ?? refuse(`cannot read dst_unused:${name}`);
  if (field === WHOLE_WORD && hasShortResult(operation)) return destinationOf(reader, target, HALVES[0]);
  return destinationOf(reader, target, field, rest);
}
