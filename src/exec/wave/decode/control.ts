/** Decodes branches, calls, waits and the other instructions that steer a wave. */
import { Trap } from '../../launch/run-error.ts';
import { unsignedField } from '../alu/bits.ts';
import { unquote } from '../assembly/expression.ts';
import { statementAddress } from '../assembly/image.ts';
import { breakRule, refuse, useUndefined } from '../faults.ts';
import type { AccessKind, CounterName, Instruction, Unit } from '../instruction.ts';
import { EXEC, M0, SCC, VCC, type RegisterRange } from '../registers.ts';
import type { Wave } from '../wave.ts';
import type { OperandReader } from './reader.ts';

/** Hints and cache controls, whatever their operands. */
const NO_EFFECT =
  /^(s_(clause|delay_alu|inst_prefetch|set_inst_prefetch_distance|sleep|setprio|icache_inv|dcache_(inv|wb)(_vol)?|gl1_inv|prefetch_\w+|wait_event|wakeup)|buffer_(wbinvl1(_vol|_sc)?|gl[01]_inv|inv|invl2))$/;

/** These touch no data here, but take their turn on a counter. */
const COUNTED_CACHE_CONTROLS: ReadonlyMap<string, AccessKind> = new Map([
  ['buffer_wbl2', 'store'],
  ['global_wb', 'store'],
  ['global_wbinv', 'store'],
  ['global_inv', 'load'],
]);

/** A call or a return takes longer than any hazard lasts. */
const CALL_WAIT_STATES = 16;

function nothing(): void {}

export function decodeControl(reader: OperandReader): Instruction | undefined {
  const { mnemonic, text } = reader.statement;
  if (NO_EFFECT.test(mnemonic))
    return withoutOperands(reader, nothing, mnemonic.startsWith('buffer_') ? 'vector-memory' : 'control');
  if (mnemonic.startsWith('s_cbranch_')) return conditionalBranch(reader);
  if (mnemonic === 's_waitcnt_depctr' || mnemonic === 's_wait_alu') return dependencyWait(reader);
  if (mnemonic.startsWith('s_wait')) return counterWait(reader);
  const kind = COUNTED_CACHE_CONTROLS.get(mnemonic);
  if (kind) {
    reader.skipCachePolicy();
    return reader.finish('vector-memory', nothing, { counted: [{ kind, ordered: true }] });
  }
  switch (mnemonic) {
    case 's_nop':
      return reader.finish('control', nothing, {
        waitStates: (reader.integer() & (reader.processor.longestNop - 1)) + 1,
      });
    case 'v_nop':
    case 'v_nop_e64':
      return reader.finish('vector', nothing);
    case 's_endpgm':
      return withoutOperands(reader, (wave) => (wave.state = 'ended'));
    case 's_barrier':
      reader.requireThat(!reader.processor.hasSplitBarriers);
      return reader.finish('control', (wave) => (wave.state = 'at-barrier'));
    case 's_barrier_signal':
    case 's_barrier_wait':
      return barrierHalf(reader);
    case 's_trap':
    case 's_sethalt':
      return withoutOperands(reader, () => {
        throw new Trap('undefined-behaviour', 'the kernel reached a trap');
      });
    case 's_sendmsg':
      // Any other message is for graphics or a debugger.
      return text === 'sendmsg(MSG_DEALLOC_VGPRS)' ? withoutOperands(reader, nothing) : undefined;
    case 's_branch': {
      const target = readLabel(reader);
      return reader.finish('control', (wave) => (wave.next = target));
    }
    case 's_getpc_b64':
    case 's_setpc_b64':
    case 's_swappc_b64':
    case 's_call_b64':
      return programCounter(reader);
    case 's_set_gpr_idx_on':
      return startIndexing(reader);
    case 's_set_gpr_idx_off':
      return reader.finish('scalar', (wave) => (wave.indexMode = 0));
    default:
      return undefined;
  }
}

function withoutOperands(reader: OperandReader, run: (wave: Wave) => void, unit: Unit = 'control'): Instruction {
  reader.begin('');
  return reader.finish(unit, run);
}

/** The waves meet at the wait. What the signal publishes is only what had finished by then. */
function barrierHalf(reader: OperandReader): Instruction {
  reader.requireThat(reader.processor.hasSplitBarriers);
  if ((reader.integer() & 0xffff) !== 0xffff)
    refuse("the emulator models only the workgroup's own barrier, which is -1");
  if (reader.statement.mnemonic === 's_barrier_signal') {
    return reader.finish('control', (wave) => {
      if (wave.signalled) breakRule('the wave signals the barrier again before it has waited for it');
      wave.signalled = wave.counters.localStoresInFlight();
    });
  }
  return reader.finish('control', (wave) => {
    if (!wave.signalled) breakRule('the wave waits for a barrier that it has not signalled');
    wave.state = 'at-barrier';
  });
}

function readLabel(reader: OperandReader): number {
  const label = unquote(reader.text());
  return reader.image.listing.codeLabels.get(label) ?? refuse(`there is no label ${label} in the code`);
}

function conditionalBranch(reader: OperandReader): Instruction | undefined {
  const [, name, outcome] = /^s_cbranch_(scc|vcc|exec)(0|1|z|nz)$/.exec(reader.statement.mnemonic) ?? [];
  if (!name) return undefined;
  const tested =
    name === 'scc' ? { first: SCC, count: 1 } : { first: name === 'vcc' ? VCC : EXEC, count: reader.maskSize };
  const takenIfSet = outcome === '1' || outcome === 'nz';
  const target = readLabel(reader);
  reader.read(tested);
  return reader.finish('control', (wave) => {
    if (anyBitSet(wave, tested, name) === takenIfSet) wave.next = target;
  });
}

function anyBitSet({ values, unknown }: Wave, { first, count }: RegisterRange, name: string): boolean {
  const last = first + count - 1;
  if ((values[first] & ~unknown[first]) | (values[last] & ~unknown[last])) return true;
  return unknown[first] | unknown[last] ? useUndefined(`the branch on ${name}`) : false;
}

function programCounter(reader: OperandReader): Instruction {
  const { statement, image } = reader;
  const { mnemonic } = statement;
  const link = mnemonic === 's_setpc_b64' ? undefined : reader.destination('scalar', 2).first;
  const following = statementAddress(statement) + 4;
  let destination: ((wave: Wave) => number) | undefined;
  if (mnemonic === 's_call_b64') {
    const target = readLabel(reader);
    destination = () => target;
  } else if (mnemonic !== 's_getpc_b64') {
    const { first } = reader.source('scalar', 2);
    destination = (wave) => {
      const address = wave.requirePair(first, 0, 'the jump target');
      return image.statementAt(address) ?? breakRule(`there is no instruction at 0x${address.toString(16)} to jump to`);
    };
  }
  function run(wave: Wave): void {
    if (destination) wave.next = destination(wave);
    if (link !== undefined) wave.writePair(link, following);
  }
  return reader.finish('scalar', run, { waitStates: destination && CALL_WAIT_STATES });
}

/** Reads `name(count)` terms, or returns nothing if the text is a bare encoding. */
function readTerms(text: string): Map<string, number> | undefined {
  const term = /\b(\w+)\((\d+)\)/g;
  if (!term.test(text)) return undefined;
  if (!/^[\s&,]*$/.test(text.replace(term, ''))) refuse(`cannot read '${text}'`);
  return new Map([...text.matchAll(term)].map(([, name, count]) => [name, Number(count)]));
}

function encodedCounts(reader: OperandReader): Map<string, number> {
  const bits = reader.integer();
  const countIn = (runs: readonly (readonly [number, number])[]): number =>
    runs.reduceRight((count, [offset, width]) => (count << width) | unsignedField(bits, offset, width), 0);
  return new Map(Object.entries(reader.processor.waitFields ?? {}).map(([name, runs]) => [name, countIn(runs)]));
}

/** `s_wait_loadcnt`, or a pair such as `s_wait_loadcnt_dscnt`, whose first count is in the high byte. */
function splitCounts(reader: OperandReader): Map<string, number> {
  const names = reader.statement.mnemonic.slice('s_wait_'.length).split('_');
  if (names[0] === 'idle') return new Map(Object.keys(reader.processor.counterLimits).map((name) => [name, 0]));
  const bits = reader.integer();
  return new Map(names.map((name, at) => [name, names.length === 1 ? bits : unsignedField(bits, at === 0 ? 8 : 0, 6)]));
}

function counterWait(reader: OperandReader): Instruction {
  const { mnemonic, text } = reader.statement;
  const { counterLimits, waitFields } = reader.processor;
  const isSplit = mnemonic.startsWith('s_wait_');
  reader.requireThat(isSplit === (waitFields === undefined));
  let counts: Map<string, number>;
  if (isSplit) {
    counts = splitCounts(reader);
  } else if (mnemonic === 's_waitcnt') {
    counts = readTerms(text) ?? encodedCounts(reader);
  } else {
    reader.requireThat('vscnt' in counterLimits);
    if (!reader.accept('null')) refuse(`the emulator models ${mnemonic} only with null as its register`);
    counts = new Map([[mnemonic.slice('s_waitcnt_'.length), reader.integer()]]);
  }
  const waits = [...counts].map(([written, count]) => {
    const name = written as CounterName;
    const limit = Object.hasOwn(counterLimits, name) ? counterLimits[name] : undefined;
    if (limit === undefined) return refuse(`there is no counter named ${name}`);
    return count > limit ? refuse(`${name} counts only to ${limit}`) : { name, count };
  });
  return withoutOperands(reader, (wave) => {
    for (const { name, count } of waits) wave.counters.wait(name, count);
  });
}

function dependencyWait(reader: OperandReader): Instruction {
  reader.requireThat(reader.processor.hasDependencyWaits);
  const terms = readTerms(reader.statement.text);
  const bits = terms ? -1 : reader.integer();
  const drains = {
    vectorWrites: (terms?.get('depctr_va_vdst') ?? unsignedField(bits, 12, 4)) === 0,
    scalarWrites: (terms?.get('depctr_sa_sdst') ?? bits & 1) === 0,
    vectorWritesOfVcc: (terms?.get('depctr_va_vcc') ?? unsignedField(bits, 1, 1)) === 0,
    vectorWritesOfSgprs: (terms?.get('depctr_va_sdst') ?? unsignedField(bits, 9, 3)) === 0,
  };
  reader.begin('');
  return reader.finish('control', nothing, { drains });
}

/** Until it is turned off, the low byte of M0 displaces the chosen operands of each vector instruction. */
function startIndexing(reader: OperandReader): Instruction {
  reader.requireThat(reader.processor.hasIndexMode);
  const index = reader.scalarValue('the register index');
  const text = reader.text();
  const mode = text.startsWith('gpr_idx(')
    ? ['SRC0', 'SRC1', 'SRC2', 'DST'].reduce((bits, name, bit) => bits | (Number(text.includes(name)) << bit), 0)
    : Number(reader.image.evaluate(text));
  reader.write({ first: M0, count: 1 });
  return reader.finish('scalar', (wave) => {
    wave.write(M0, 0, (index.get(wave) & 0xff) | (mode << 12), 0, 0xf0ff);
    wave.indexMode = mode;
  });
}
