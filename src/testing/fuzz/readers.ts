// A trial for each reader: a damaged input, which must end in a result or a clear error. Anything else throws.

import { deflateSync } from 'node:zlib';
import { readBitcode } from '../../compiler/bitcode/reader.ts';
import { writeBitcode } from '../../compiler/bitcode/writer.ts';
import * as hlsl from '../../compiler/frontend/hlsl/index.ts';
import { assert } from '../../compiler/support/assert.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { Random } from '../../compiler/support/random.ts';
import { readContainer } from '../../compiler/targets/dxil/container/read.ts';
import { printModule } from '../../compiler/text/printer.ts';
import { irQueries } from '../../engine/language/queries.ts';
import { fileText } from '../../engine/paste/file-text.ts';
import { readSource } from '../../engine/paste/read-source.ts';
import { completeLaunch } from '../../engine/run/launches.ts';
import { drawCfg } from '../../engine/views/drawing.ts';
import { formatLaunch } from '../../exec/launch/format-launch.ts';
import { parseLaunch } from '../../exec/launch/parse-launch.ts';
import { interpret } from '../../exec/simt/interpret.ts';
import { emulate } from '../../exec/wave/emulate.ts';
import { decodeDraft } from '../../formats/draft.ts';
import { decodeLink } from '../../formats/link.ts';
import { createWorkspace, FormatError } from '../../formats/workspace.ts';
import { isUnavailable, type CompileOptions, type Diagnostic } from '../../protocol/index.ts';
import { readHlsl } from '../shaders/hlsl.ts';
import { parseIr } from '../ir/text.ts';
import { openSession } from '../product/session.ts';
import { mutateBytes, mutateRecords, mutateText } from './mutate.ts';
import type { Seeds } from './reader-seeds.ts';

export interface ReaderTrial {
  readonly input: string | Uint8Array;
  /** Says whether the input was accepted. */
  readonly read: () => boolean | Promise<boolean>;
}

const STEP_BUDGET = 2000;
/** A container's header, its table of parts and the first parts' own headers. */
const CONTAINER_HEADERS = 400;
/** What a message holds when a value that was not there got into it. */
const GARBLED = /\[object |'undefined'|'NaN'/;

function damaged(texts: readonly string[], random: Random): string {
  return mutateText(random.pick(texts), random.pick(texts), random);
}

function checkMessage({ message }: Pick<Diagnostic, 'message'>): void {
  assert(message !== '' && !GARBLED.test(message) && !message.includes('hit a bug'), `a clear message: ${message}`);
}

function readIr(text: string): boolean {
  const { module, diagnostics } = readSource(text);
  diagnostics.forEach(checkMessage);
  const isPlaced = diagnostics.some(({ severity, span }) => severity === 'error' && span);
  assert(module !== undefined || isPlaced, `a refusal has a line: ${diagnostics.at(0)?.message}`);
  const printed = module && printModule(module);
  // What had to be assumed, or was kept with a warning, is not known to be valid.
  const again = printed !== undefined && diagnostics.length === 0 ? readSource(printed) : undefined;
  assert(!again || again.module, `what is printed reads again: ${again?.diagnostics.at(0)?.message}`);
  return module !== undefined;
}

function readBinary(text: string): boolean {
  return readSource(text).module !== undefined;
}

/** Opens text as the page does, and looks at some of its steps in every view. */
async function browse(text: string, random: Random, options: Partial<CompileOptions> = {}): Promise<boolean> {
  const { engine, steps, summary } = await openSession(text, options);
  summary.diagnostics.forEach(checkMessage);
  for (let left = Math.min(steps.length, 3); left > 0; left--) {
    const place = { step: random.below(steps.length), function: random.pick([...summary.functions, null]) };
    const comparison = { ...place, base: random.chance(0.3) ? random.below(steps.length) : null };
    const cfg = engine.cfg(comparison);
    if (!isUnavailable(cfg))
      drawCfg(cfg, { ...comparison, namesOnly: false, around: null, foldedLoops: [], revealed: [] });
    engine.remarks(place);
    engine.liveness(place);
    engine.moduleText(place.step);
    await engine.dumpExcerpt([place.step], place.function);
    // Making up a launch costs more than all the rest together.
    if (random.chance(0.1)) await engine.run({ ...place, launch: null, budget: STEP_BUDGET });
  }
  return summary.outcome === 'compiled';
}

function askEditor(text: string, random: Random): boolean {
  const queries = irQueries(text);
  const lines = text.split('\n');
  for (let left = 4; left > 0; left--) {
    const line = random.below(lines.length);
    const at = { line: line + 1, column: random.below(lines[line].length) + 1 };
    for (const query of ['hover', 'definition', 'references', 'completions'] as const) queries[query](at);
    queries.rename(at, 'renamed');
  }
  return queries.outline().length + (queries.folding()?.length ?? 0) > 0;
}

/** Checks the text, and asks the editor's questions of it. */
function askHlsl(text: string, random: Random): boolean {
  const { program, diagnostics, analysis } = readHlsl(text, {
    version: random.pick(['2021', '2021', '202x', '2018'] as const),
  });
  diagnostics.forEach(checkMessage);
  const isPlaced = diagnostics.some(({ severity, span }) => severity === 'error' && span);
  assert(program !== undefined || isPlaced, `a refusal has a line: ${diagnostics.at(0)?.message}`);
  const lines = text.split('\n');
  for (let left = 4; left > 0; left--) {
    const line = random.below(lines.length);
    const at = { line: line + 1, column: random.below(lines[line].length + 1) + 1 };
    for (const query of [hlsl.hover, hlsl.definition, hlsl.references, hlsl.completions, hlsl.signatureHelp])
      query(analysis, at);
    hlsl.rename(analysis, at, 'renamed');
  }
  hlsl.outline(analysis);
  return program !== undefined;
}

function damagedWorkspace({ kernels }: Seeds, random: Random): string {
  const step = { name: 'dce', occurrence: 0 };
  const workspace = createWorkspace({ source: random.pick(kernels).source, step, notes: [{ step, text: 'a note' }] });
  const json = JSON.stringify({ app: '0.1.0', format: 1, workspace });
  return mutateText(json, json, random);
}

function trial<T extends ReaderTrial['input']>(
  input: T,
  read: (input: T) => ReturnType<ReaderTrial['read']>,
): ReaderTrial {
  return { input, read: () => read(input) };
}

const READERS = {
  ir: ({ sources }, random) => trial(damaged(sources, random), readIr),
  editor: ({ sources }, random) => trial(damaged(sources, random), (text) => askEditor(text, random)),
  hlsl: ({ shaders }, random) => trial(damaged(shaders, random), (text) => askHlsl(text, random)),
  dump: ({ dumps }, random) => trial(damaged(dumps, random), (text) => browse(text, random)),

  /** IR that is still valid, but odd, goes on through the passes, its backend and the views. */
  compiler: ({ sources }, random) =>
    trial(damaged(sources, random), (text) => browse(text, random, { target: null, pipeline: 'default<O2>' })),

  assembly({ kernels }, random) {
    const { assembly, launch, cpu } = random.pick(kernels);
    const text = mutateText(assembly, random.pick(kernels).assembly, random);
    return trial(text, () => emulate(text, { ...launch, stepBudget: STEP_BUDGET }, { cpu }).steps > 0);
  },

  bitcode({ containers }, random) {
    const bitcode = writeBitcode(readContainer(random.pick(containers)));
    const bytes = random.chance(0.8) ? mutateRecords(bitcode, random) : mutateBytes(bitcode, random);
    return trial(bytes, () => readBinary(printModule(readBitcode(bytes))));
  },

  container({ containers }, random) {
    const bytes = mutateBytes(random.pick(containers), random, random.chance(0.3) ? CONTAINER_HEADERS : undefined);
    return trial(bytes, () => readBinary(fileText(bytes)));
  },

  link(seeds, random) {
    const payload = deflateSync(damagedWorkspace(seeds, random)).toString('base64url');
    const rest = `1/${payload.length}/${payload}`;
    const fragment = `#v${random.chance(0.4) ? mutateText(rest, rest, random) : rest}`;
    return trial(fragment, async () => Boolean(await decodeLink(fragment)));
  },

  draft: (seeds, random) => trial(damagedWorkspace(seeds, random), (text) => Boolean(decodeDraft(text))),

  launch({ kernels }, random) {
    const { source, launch, assembly, cpu } = random.pick(kernels);
    // With its buffers cut short, a launch is mostly structure.
    const json = formatLaunch(launch).replace(/((?:[-\d.e]+, ){4})[-\d.e, ]+(?=, )/g, random.pick(['$&', '$10']));
    return trial(mutateText(json, formatLaunch(random.pick(kernels).launch), random), (text) => {
      const module = parseIr(source);
      const given = { ...completeLaunch(module, { launch: parseLaunch(text) }), stepBudget: STEP_BUDGET };
      return (random.chance(0.5) ? interpret(module, given) : emulate(assembly, given, { cpu })).steps > 0;
    });
  },
} satisfies Record<string, (seeds: Seeds, random: Random) => ReaderTrial>;

export type ReaderName = keyof typeof READERS;
export const READER_NAMES = Object.keys(READERS) as ReaderName[];

export function readerTrial(reader: ReaderName, seeds: Seeds, seed: number): ReaderTrial {
  return READERS[reader](seeds, new Random(seed));
}

/** Whether the input was accepted. Throws if the reader neither accepted it nor refused it clearly. */
export async function runReaderTrial({ read }: ReaderTrial): Promise<boolean> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof InputError || error instanceof FormatError)) throw error;
    checkMessage(error);
    return false;
  }
}
