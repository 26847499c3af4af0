import { expose, releaseProxy, type Remote } from 'comlink';
import { decodeText } from '../engine/paste/read-source.ts';
import { createSession } from '../engine/session.ts';
import { diffAssembly } from '../engine/views/assembly-diff.ts';
import { drawCfg, drawTree } from '../engine/views/drawing.ts';
import { isUnavailable, MAX_DUMP_BYTES, type Answer, type Opened, type WorkerApi } from '../protocol/index.ts';

const engine = createSession();

async function open(files: readonly File[]): Promise<Answer<Opened>> {
  if (files.reduce((bytes, file) => bytes + file.size, 0) > MAX_DUMP_BYTES) {
    // The engine would refuse it too, but only after it had been read into memory.
    return {
      unavailable: `A pass dump can be at most ${Math.ceil(MAX_DUMP_BYTES / 2 ** 20)} MB. Narrow it with -filter-print-funcs.`,
    };
  }
  const read = files.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) }));
  return engine.open(await Promise.all(read));
}

/** Callbacks travel on a channel of their own, so a result could overtake them unless it waits for the last one. */
async function streaming<Item, Result>(
  send: (item: Item) => unknown,
  work: (report: (item: Item) => void) => Promise<Result>,
): Promise<Result> {
  let delivered: unknown;
  const result = await work((item) => {
    delivered = send(item);
  });
  await delivered;
  // Until its channel is closed, the page keeps the callback and all that it gathered.
  (send as Remote<typeof send>)[releaseProxy]();
  return result;
}

const additions: Partial<WorkerApi> = {
  ping: () => {},
  open,
  readTexts: (files) => Promise.all(files.map(async (file) => decodeText(new Uint8Array(await file.arrayBuffer())))),
  compile: (request, onSteps) => streaming(onSteps, (report) => engine.compile(request, report)),
  bisect: (request, onVerdict) => streaming(onVerdict, (report) => engine.bisect(request, report)),
  reduce: (request, onProgress) => streaming(onProgress, (report) => engine.reduce(request, report)),
  drawing: (request) => {
    const cfg = engine.cfg(request);
    return isUnavailable(cfg) ? cfg : drawCfg(cfg, request);
  },
  tree: (request) => {
    const diff = engine.diff(request);
    return isUnavailable(diff) ? diff : drawTree(diff, request);
  },
  editGraph: async (text, edit) => (await import('../engine/frontends/edit-graph.ts')).editGraph(text, edit),
  assemblyDiff: diffAssembly,
};

expose({ ...engine, ...additions });
