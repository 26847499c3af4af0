// What each compiler must be told so that it prints its passes on standard error and its assembly on standard output.

import { basename } from 'node:path';
import { OptionError } from '../../engine/pipelines/parse.ts';

interface Tool {
  /** Flags that say what to write and where. They are taken out, so a capture overwrites nothing. */
  readonly outputFlags: { readonly beforeValue: RegExp; readonly alone: RegExp };
  readonly added: (args: readonly string[]) => string[];
}

const AROUND_EVERY_PASS = ['-print-before-all', '-print-after-all', '-print-module-scope'];

const LLVM_OUTPUT = { beforeValue: /^--?(o|filetype)$/, alone: /^--?(o|filetype)=/ };
const DXC_OUTPUT = { beforeValue: /^[-/]F[oche]$/, alone: /^-F[oche]./ };

const viaClang = (flags: readonly string[]): string[] => [
  ...flags.flatMap((flag) => ['-mllvm', flag]),
  '-fno-discard-value-names',
];

const TOOLS = {
  opt: {
    outputFlags: LLVM_OUTPUT,
    // The old pass manager, which other spellings may bring in, knows no -print-changed.
    added: (args) => [
      ...(args.some((arg) => /^--?(passes|p|O[0-3sz])(=|$)/.test(arg))
        ? ['-print-changed', '-print-module-scope']
        : AROUND_EVERY_PASS),
      '-disable-output',
    ],
  },
  llc: { outputFlags: LLVM_OUTPUT, added: () => [...AROUND_EVERY_PASS, '-o', '-'] },
  clang: {
    outputFlags: { beforeValue: /^(-o|--output|-MF|-MT|-MQ)$/, alone: /^(-[cS]|-MM?D|-MP|-o(?!bj).+|--output=.*)$/ },
    added: (args) => [
      ...viaClang(AROUND_EVERY_PASS),
      ...(isOffloaded(args) ? ['--cuda-device-only'] : []),
      '-S',
      '-o',
      '-',
    ],
  },
  'clang-dxc': { outputFlags: DXC_OUTPUT, added: () => AROUND_EVERY_PASS.flatMap((flag) => ['-mllvm', flag]) },
  dxc: { outputFlags: DXC_OUTPUT, added: () => ['-print-after-all'] },
} satisfies Record<string, Tool>;

/** HIP and CUDA are compiled for the host too, which is not what we are after. */
function isOffloaded(args: readonly string[]): boolean {
  return args.some(
    (arg, at) => /\.(hip|cu)$|^-x(hip|cuda)$/.test(arg) || (args[at - 1] === '-x' && /^(hip|cuda)$/.test(arg)),
  );
}

/** With any target or vendor before the name, and any version after it. */
const PROGRAM = /^(?:.*-|amd)??(clang-dxc|clang|opt|llc|dxc)(?:\+\+)?(?:-?\d[\d.]*)?(?:\.exe)?$/i;

/** Throws an `OptionError` if the program is none that we know. */
export function withDumpFlags([program, ...args]: readonly string[]): string[] {
  const name = PROGRAM.exec(basename(program))?.[1].toLowerCase() as keyof typeof TOOLS | undefined;
  if (!name) {
    throw new OptionError(
      `capture knows the flags of clang, opt, llc and dxc, and '${program}' is named like none of them`,
    );
  }
  const { outputFlags, added }: Tool = TOOLS[args.includes('--driver-mode=dxc') ? 'clang-dxc' : name];
  const isOutputFlag = (at: number): boolean => at >= 0 && outputFlags.beforeValue.test(args[at]);
  const kept = args.filter((arg, at) => !isOutputFlag(at) && !isOutputFlag(at - 1) && !outputFlags.alone.test(arg));
  // LLVM 14 refuses a flag that is given twice.
  const isOurs = (arg: string | undefined): boolean =>
    /^--?(print-(before-all|after-all|module-scope|changed(=.*)?)|disable-output)$/.test(arg ?? '');
  const others = kept.filter((arg, at) => !isOurs(arg) && !(arg === '-mllvm' && isOurs(kept[at + 1])));
  return [program, ...others, ...added(args)];
}
