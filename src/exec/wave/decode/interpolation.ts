/** Decodes the instructions that read a pixel's attributes, straight from LDS or by way of registers. */
import { float32ToNumber, numberToFloat32 } from '../../../compiler/support/float.ts';
import { knownWord, type Attributes } from '../../driver/attributes.ts';
import { AXES } from '../../driver/stage.ts';
import type { RegisterOperand } from '../assembly/operands.ts';
import { breakRule, refuse } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import { forEachActiveLane } from '../memory/transfers.ts';
import type { Word } from '../memory/wave-memory.ts';
import { M0, cellsOf } from '../registers.ts';
import type { Wave } from '../wave.ts';
import type { OperandReader } from './reader.ts';

const COEFFICIENTS = ['p0', 'p10', 'p20'];
const SIGN = 1 << 31;

export function decodeInterpolation(reader: OperandReader, name: string): Instruction | undefined {
  if (name === 'lds_param_load' || name === 'ds_param_load') return parameterLoad(reader);
  if (!/^v_interp_(p1|p10|p2|mov)_f32$/.test(name)) return undefined;
  const { loadsParameters } = reader.graphics;
  reader.requireThat(name === 'v_interp_p2_f32' || loadsParameters === (name === 'v_interp_p10_f32'));
  const step = name === 'v_interp_p2_f32' ? 2 : 1;
  if (loadsParameters) return fromRegisters(reader, step);
  return name === 'v_interp_mov_f32' ? move(reader) : fromLds(reader, step);
}

/** Counts channels from the first attribute's x. */
function readAttribute(reader: OperandReader): number {
  const text = reader.text();
  const [, attribute, channel] = /^attr(\d+)\.([xyzw])$/.exec(text) ?? refuse(`expected an attribute, not ${text}`);
  reader.read({ first: M0, count: 1 });
  return 4 * Number(attribute) + AXES.indexOf(channel);
}

function attributesOf(wave: Wave): Attributes {
  const { attributes, isPixel } = wave.requireStage();
  if (!isPixel) breakRule('only a pixel shader has attributes');
  attributes.checkMask(wave.require(M0, 0, "the attributes' place"));
  return attributes;
}

function operandIn(wave: Wave, { first, negate, absolute }: RegisterOperand, lane: number): Word {
  const { value, unknown } = wave.read(first, lane);
  return { value: (absolute ? value & ~SIGN : value) ^ (negate ? SIGN : 0), unknown };
}

/** Every lane reads before any writes, since a result may replace the coefficients that its quad shares. */
function writeResults(wave: Wave, target: number, clamps: boolean, resultOf: (lane: number) => Word): void {
  const results: Word[] = [];
  forEachActiveLane(wave, (lane) => (results[lane] = resultOf(lane)));
  for (const lane of wave.activeLanes) {
    const { value, unknown } = results[lane];
    const clamped = clamps ? numberToFloat32(Math.min(1, Math.max(0, float32ToNumber(value >>> 0))) || 0) : value;
    wave.write(target, lane, clamped, unknown);
  }
}

function move(reader: OperandReader): Instruction {
  const { first: target } = reader.destination('vector', 1);
  const which = COEFFICIENTS.indexOf(reader.text());
  if (which < 0) refuse(`expected one of ${COEFFICIENTS.join(', ')}`);
  const number = readAttribute(reader);
  return reader.finish('vector', (wave) => {
    const [attributes, stage] = [attributesOf(wave), wave.requireStage()];
    writeResults(wave, target, false, (lane) => knownWord(attributes.coefficient(number, which, stage.idOf(lane))));
  });
}

/** The first step starts from P0, and the second from what its destination holds. */
function fromLds(reader: OperandReader, step: number): Instruction {
  const target = reader.destination('vector', 1);
  const weight = reader.source('vector', 1);
  const [number, clamps] = [readAttribute(reader), reader.flag('clamp')];
  if (step === 2) reader.read(target);
  return reader.finish('vector', (wave) => {
    const [attributes, stage] = [attributesOf(wave), wave.requireStage()];
    writeResults(wave, target.first, clamps, (lane) => {
      const id = stage.idOf(lane);
      const base = step === 1 ? knownWord(attributes.coefficient(number, 0, id)) : wave.read(target.first, lane);
      const along = knownWord(attributes.coefficient(number, step, id));
      return attributes.interpolate(base, operandIn(wave, weight, lane), along, id);
    });
  });
}

/** It writes all four lanes of each quad that has an active one. */
function parameterLoad(reader: OperandReader): Instruction {
  reader.requireThat(reader.graphics.loadsParameters);
  const { first: target } = reader.destination('vector', 1);
  const number = readAttribute(reader);
  const run = (wave: Wave): void => {
    const [attributes, stage] = [attributesOf(wave), wave.requireStage()];
    for (const quad of new Set(wave.activeLanes.map((lane) => lane & ~3))) {
      for (let lane = quad; lane < quad + 4; lane++) {
        const { value, unknown } = attributes.shared(number, stage.idOf(lane));
        wave.write(target, lane, value, unknown);
      }
    }
  };
  // What a memory instruction is still reading is not followed.
  reader.flag('wait_vm_vsrc');
  return reader.finish('attribute', run, {
    counted: [{ kind: 'export', ordered: true }],
    vectorsInFlight: reader.number('wait_vdst', reader.number('wait_va_vdst')),
  });
}

/** The step comes from the quad's second or third lane, and P0 from its first, whether those are active or not. */
function fromRegisters(reader: OperandReader, step: number): Instruction {
  const { first: target } = reader.destination('vector', 1);
  const sources = [0, 1, 2].map(() => reader.source('vector', 1));
  const [along, weight, base] = sources;
  const clamps = reader.flag('clamp');
  const run = (wave: Wave): void => {
    const stage = wave.requireStage();
    writeResults(wave, target, clamps, (lane) =>
      stage.attributes.interpolate(
        operandIn(wave, base, step === 1 ? lane & ~3 : lane),
        operandIn(wave, weight, lane),
        operandIn(wave, along, (lane & ~3) + step),
        stage.idOf(lane),
      ),
    );
  };
  return reader.finish('vector', run, {
    exportsInFlight: reader.number('wait_exp'),
    vectorSources: sources.map((source) => cellsOf(source)),
  });
}
