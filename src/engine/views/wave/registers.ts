/** The rows of the stepper's table: what each lane holds in the registers that were written last. */
import { bitLength } from '../../../compiler/support/integer.ts';
import type { RegisterWrite, Trace, TraceValue } from '../../../exec/launch/trace.ts';
import type { NumberFormat, RegisterRow } from '../../../protocol/index.ts';
import type { Sites } from './sites.ts';
import { componentsOf, spellValue } from './values.ts';
import type { Namer } from './variables.ts';

const MAX_ROWS = 48;

/** Nothing types a scalar as a lane mask, so masks are known by the instructions that make them. */
const MAKES_MASK_IN_IR = /@llvm\.amdgcn\.(?:if|else|ballot)\.|extractvalue \{ i1, i(?:32|64) \}/;
const MAKES_MASK_IN_ASSEMBLY = /^\s*(?:v_cmp|s_\w+_saveexec_|s_(?:mov|and|or|xor|not)\w*_b\d+ .*\b(?:exec|vcc))/;

type Row = Omit<RegisterRow, 'fresh'>;

export function laneCountOf(trace: Trace): number {
  return bitLength(trace.steps[0].active);
}

/** As they stand before the instruction at `position`, the newest first. */
export function registerRows(
  trace: Trace,
  sites: Sites,
  position: number,
  format: NumberFormat,
  nameOf: Namer,
): RegisterRow[] {
  const laneCount = laneCountOf(trace);
  const rows: RegisterRow[] = [];
  const seen = new Set(['exec']);
  for (let at = position - 1; at >= -1 && rows.length < MAX_ROWS; at--) {
    const step = at >= 0 ? trace.steps[at] : undefined;
    const { registers } = step ?? trace.initial;
    const standing = registers.filter(({ name }) => !seen.has(name) && seen.add(name));
    if (standing.length === 0) continue;

    const text = step ? sites.at(step.site).line.text : '';
    const mask = MAKES_MASK_IN_ASSEMBLY.test(text) ? maskIn(standing, trace.waveSize) : undefined;
    const maskType = MAKES_MASK_IN_IR.test(text) ? `i${trace.waveSize}` : undefined;
    const written = standing
      .filter((register) => !mask?.registers.includes(register))
      .flatMap((register) => {
        const variableAt = (element: number): string | undefined =>
          nameOf(register.name, element, (step ?? trace.steps[0]).function);
        return valueRows(register, laneCount, step?.active, format, variableAt, maskType);
      });
    if (mask) written.unshift(maskRow(mask.name, mask.bits, laneCount));
    for (const row of written) rows.push({ ...row, fresh: step !== undefined && at === position - 1 });
  }
  return rows;
}

/** A mask of 64 lanes takes two SGPRs, and is no longer one when either has been written again. */
function maskIn(
  standing: readonly RegisterWrite[],
  waveSize: number,
): { name: string; bits: bigint; registers: readonly RegisterWrite[] } | undefined {
  const registers = standing.filter(({ name }) => /^(?:s\d+|vcc)$/.test(name));
  const [low, high] = registers.map(({ values }) => bitsOf(values[0]));
  const [first, second] = registers.map(({ name }) => name);
  if (low === undefined) return undefined;
  if (registers.length === 1)
    return first === 'vcc' || waveSize === 32 ? { name: first, bits: low, registers } : undefined;
  if (high === undefined || waveSize === 32) return undefined;
  return { name: `s[${first.slice(1)}:${second.slice(1)}]`, bits: low | (high << 32n), registers };
}

function bitsOf(value: TraceValue | undefined): bigint | undefined {
  return typeof value === 'number' || typeof value === 'bigint' ? BigInt(value) : undefined;
}

function maskRow(name: string, bits: bigint, laneCount: number): Row {
  return {
    name,
    values: Array.from({ length: laneCount }, (_, lane) => String((bits >> BigInt(lane)) & 1n)),
    isMask: true,
  };
}

function valueRows(
  register: RegisterWrite,
  laneCount: number,
  active: bigint | undefined,
  format: NumberFormat,
  variableAt: (element: number) => string | undefined,
  maskType?: string,
): Row[] {
  return componentsOf(register.values.slice(0, laneCount), register.type).map(({ element, type, values }) => {
    const name = element === undefined ? register.name : `${register.name}[${element}]`;
    const variable = values.some((value) => typeof value === 'object') ? undefined : variableAt(element ?? 0);
    // The interpreter holds poison for the lanes that never computed a value.
    const isComputed = (value: TraceValue, lane: number): boolean =>
      value !== 'poison' || active === undefined || ((active >> BigInt(lane)) & 1n) === 1n;
    const distinct = new Set(values.filter(isComputed));
    const shared = distinct.size === 1 ? bitsOf([...distinct][0]) : undefined;
    if (shared !== undefined && maskType && type === maskType) return maskRow(name, shared, laneCount);
    // Two buffers' addresses may end alike, and one that all lanes share has the room to be shown whole.
    if (shared !== undefined && /^ptr|\*$/.test(type ?? '') && values.every(isComputed)) {
      return { name, variable, values: [spellValue(shared, 'auto')], isMask: false };
    }
    return {
      name,
      variable,
      values: values.map((value, lane) => (isComputed(value, lane) ? spellValue(value, format, type) : '·')),
      isMask: false,
    };
  });
}
