import { once } from 'node:events';
import { basename, resolve } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { OptionError } from '../../engine/pipelines/parse.ts';
import { formatLaunch } from '../../exec/launch/format-launch.ts';
import { encodeDocumentFile } from '../../formats/document-file.ts';
import { createWorkspace } from '../../formats/workspace.ts';
import type { OpenedFile } from '../../protocol/index.ts';
import type { Command } from '../arguments.ts';
import { interruptibly } from '../child-process.ts';
import { writeOutput } from '../files.ts';
import { LAUNCH_FLAGS, readLaunch } from '../launch.ts';
import { Exit, Reporter } from '../report.ts';
import { SERVER_FLAGS, servePage } from '../serve.ts';
import { ServedFile } from '../served-file.ts';
import { inputFiles, namedFiles, SaveWatcher } from './inputs.ts';
import { take, type Take } from './take.ts';
import { withDumpFlags } from './tools.ts';

export const command: Command = {
  usage: 'capture [--watch] [FLAGS] -- COMMAND…',
  summary: 'Run your own clang, opt, llc or dxc, and open its passes and its assembly',
  takesCommand: true,
  flags: {
    watch: { summary: 'Run it again whenever its input is saved; the page follows' },
    launch: LAUNCH_FLAGS.launch,
    o: { value: 'FILE', summary: 'Write the dump here, and serve nothing' },
    ...SERVER_FLAGS,
  },

  async run(args) {
    if (args.command.length === 0 || args.file !== undefined) {
      throw new OptionError("put the compiler's command after '--', as in: reconverge capture -- llc kernel.ll");
    }
    const [isWatching, path] = [args.isSet('watch'), args.value('o')];
    if (isWatching && path !== undefined) throw new OptionError('-watch is for the page, so it does not go with -o');
    const words = withDumpFlags(args.command);
    const named = namedFiles(words.slice(1));
    if (isWatching && named.length === 0) throw new OptionError('the command names no file to watch');
    if (path !== undefined && inputFiles(named, words).has(resolve(path)))
      throw new OptionError(`the command reads ${path}, so the dump must go elsewhere`);
    const launch = await readLaunch(args);
    const program = basename(words[0]);
    const name = named.length > 0 ? `${basename(named[0])} (${program})` : program;
    const input = named.length === 0 && !process.stdin.isTTY ? await readAll(process.stdin) : undefined;

    const run = async (signal: AbortSignal): Promise<Take> => {
      const taken = await take(words, { input, signal });
      if (!signal.aborted) process.stderr.write(taken.messages);
      return taken;
    };
    const asDocument = async (dump: string, { hasAssembly }: Take): Promise<OpenedFile> => {
      const workspace = createWorkspace({
        source: '',
        launch: launch && formatLaunch(launch),
        views: [hasAssembly ? 'Assembly' : 'CFG', 'Diff'],
        arrangement: 'side-by-side',
      });
      const files = [new File([dump], `${name}.txt`)];
      const document = encodeDocumentFile({ name: null, workspace, dump: { name, files, excerpt: false } });
      return { name, bytes: new Uint8Array(await document.arrayBuffer()) };
    };

    return interruptibly(async (stop) => {
      let saved = new AbortController();
      const watcher = new SaveWatcher(() => saved.abort());
      const watchInputs = (): void => watcher.watch(isWatching ? inputFiles(named, words) : new Set());
      try {
        // From before the run, so that a save during it is not missed.
        watchInputs();
        const first = await run(stop);
        if (first.dump === undefined || stop.aborted) {
          return new Reporter(program).fail(
            `there is nothing to open: ${stop.aborted ? 'it was stopped' : first.problem}`,
          );
        }
        if (path !== undefined) return await writeOutput(first.dump, path).then(() => Exit.success);

        const served = new ServedFile(await asDocument(first.dump, first), isWatching);
        const server = await servePage(args, served);
        while (!stop.aborted) {
          const interrupted = AbortSignal.any([stop, saved.signal]);
          if (!interrupted.aborted) await once(interrupted, 'abort');
          if (stop.aborted) break;
          saved = new AbortController();
          watchInputs();
          const outdated = AbortSignal.any([stop, saved.signal]);
          const next = await run(outdated);
          if (outdated.aborted) continue;
          served.update(next.dump === undefined ? undefined : await asDocument(next.dump, next), next.problem);
          process.stderr.write(`${program} ${next.problem === undefined ? 'ran again' : 'failed'}\n`);
        }
        server.close().closeAllConnections();
        return Exit.success;
      } finally {
        watcher.watch(new Set());
      }
    });
  },
};
