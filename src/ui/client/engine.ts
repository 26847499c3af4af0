/** The page's line to the worker, with a watchdog that replaces a worker that hangs or dies. */
import { wrap } from 'comlink';
import { create } from 'zustand';
import type { WorkerApi } from '../../protocol/index.ts';

const WATCH_INTERVAL_MS = 1000;
/** Doubles each time that it runs out, so that work which is only slow gets done when it is asked for again. */
let patienceSeconds = 20;

/** The worker was replaced while a call was waiting. The message is a sentence for the user. */
export class EngineStopped extends Error {}

export function describeFailure(error: unknown): string {
  return error instanceof EngineStopped ? error.message : `Reconverge hit a bug of its own. ${String(error)}`;
}

/** Comlink's own type turns a union of results into a union of promises, which defeats inference. */
type RemoteApi = {
  [Name in keyof WorkerApi]: (...args: Parameters<WorkerApi[Name]>) => Promise<Awaited<ReturnType<WorkerApi[Name]>>>;
};

interface Connection {
  readonly worker: Worker;
  readonly api: RemoteApi;
  /** Comlink's promises never settle once their worker is gone, so they are rejected from here. */
  readonly waiting: Set<(reason: EngineStopped) => void>;
  readonly watchdog: number;
}

/** Whether any call is waiting for its answer. */
export const useEngineBusy = create(() => false);

/** For how long the worker has kept a call waiting without a sign of life. */
export const useSilentSeconds = create(() => 0);

let connection: Connection | null = null;
let stopListener: (reason: string) => void = () => {};

export async function callEngine<T>(call: (api: RemoteApi) => Promise<T>): Promise<T> {
  const { api, waiting } = (connection ??= connect());
  let abandon: (reason: EngineStopped) => void = () => {};
  const abandoned = new Promise<never>((_, reject) => (abandon = reject));
  waiting.add(abandon);
  useEngineBusy.setState(true);
  try {
    return await Promise.race([call(api), abandoned]);
  } finally {
    waiting.delete(abandon);
    useEngineBusy.setState(Boolean(connection?.waiting.size));
  }
}

/** Ends the worker and all that it holds. The next call starts a new one. */
export function stopEngine(reason: string): void {
  if (!connection) return;
  const { worker, waiting, watchdog } = connection;
  connection = null;
  clearInterval(watchdog);
  worker.terminate();
  useSilentSeconds.setState(0);
  for (const abandon of waiting) abandon(new EngineStopped(reason));
  stopListener(reason);
}

export function onEngineStopped(listener: (reason: string) => void): void {
  stopListener = listener;
  // The listener tells the user, so the calls that were waiting need not.
  addEventListener('unhandledrejection', (event) => event.reason instanceof EngineStopped && event.preventDefault());
}

function connect(): Connection {
  const worker = new Worker(new URL('../../worker/main.ts', import.meta.url), { type: 'module' });
  worker.addEventListener('error', () => stopEngine('The compiler stopped unexpectedly.'));
  const api = wrap<WorkerApi>(worker);
  return { worker, api, waiting: new Set(), watchdog: watch(api) };
}

/** Counts intervals rather than time, so that a laptop waking from sleep does not look like a hang. */
function watch(api: RemoteApi): number {
  return window.setInterval(() => {
    if (connection?.waiting.size === 0) return;
    const silent = useSilentSeconds.getState();
    if (silent === 0) void api.ping().then(() => useSilentSeconds.setState(0));
    if (silent < patienceSeconds) return useSilentSeconds.setState(silent + 1);
    patienceSeconds *= 2;
    stopEngine(`The compiler did not answer for ${silent} seconds and was stopped.`);
  }, WATCH_INTERVAL_MS);
}
