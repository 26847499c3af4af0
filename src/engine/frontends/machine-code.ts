// Another compiler's assembly or machine IR as a front end. There is nothing to compile, so it ends in steps.

import { InputError, type Diagnostic } from '../../compiler/support/diagnostics.ts';
import { findProcessor } from '../../compiler/targets/amdgpu/isa/processors.ts';
import { isUnavailable, machineLanguageOf } from '../../protocol/index.ts';
import { openModule } from '../dump/open-dump.ts';
import { launchOf } from '../machine/assembly/kernels.ts';
import { readAssembly, type AssemblyCode } from '../machine/assembly/read.ts';
import { CodeSteps } from '../machine/code-steps.ts';
import type { Code } from '../machine/code.ts';
import { irOfMirFile, readMirFile } from '../machine/mir/file.ts';
import { codeQueries } from '../machine/queries.ts';
import { plainText } from '../paste/characters.ts';
import { asClause } from '../refusals.ts';
import type { Signatures } from '../steps.ts';
import type { Frontend, OpenedCode, SourceInput } from './frontend.ts';
import { irFrontend } from './ir.ts';

const MAX_DIAGNOSTICS = 50;

export const machineCodeFrontend: Frontend = {
  // Where IR is due, a `.mir` file gives the module at its top, and assembly gets advice.
  read: (source) => irFrontend.read(source),
  open: openMachineCode,
  queries(source) {
    const { code, firstFunction } = openMachineCode(source, undefined);
    return codeQueries(code, firstFunction);
  },
};

export function openMachineCode(
  { text }: SourceInput,
  target: string | undefined,
): OpenedCode & { readonly code: Code } {
  const cpu = findProcessor(target ?? '')?.name;
  const opened = (machineLanguageOf(text) === 'mir' ? openMir : openAssembly)(plainText(text), cpu);
  const { code, statedCpu } = opened;
  const diagnostics = opened.diagnostics.slice(0, MAX_DIAGNOSTICS);
  if (code.functionNames.length === 0) diagnostics.push({ severity: 'error', message: 'there is no instruction here' });
  else if (statedCpu === undefined && cpu === undefined)
    diagnostics.push(note('the text does not name its processor; choose a target for its occupancy, or to run it'));
  else if (statedCpu !== undefined && !findProcessor(statedCpu))
    diagnostics.push(note(`Reconverge does not know ${statedCpu}, so this code has no occupancy and cannot be run`));
  return { ...opened, diagnostics, cpu: statedCpu ?? cpu };
}

type Opening = Omit<OpenedCode, 'cpu'> & { readonly code: Code };

function openAssembly(text: string, cpu: string | undefined): Opening {
  const code = readAssembly(text, { cpu, isSource: true, usedIds: 0 });
  const { statedCpu, waveSize, diagnostics, kernels, functionNames } = code;
  return {
    code,
    steps: new CodeSteps(code, { signatures: signaturesOf(code) }),
    description: code.isDisassembly ? 'AMDGPU disassembly' : 'AMDGPU assembly',
    firstFunction: kernels.find(({ name }) => functionNames.includes(name))?.name ?? functionNames.at(0),
    statedCpu,
    waveSize,
    diagnostics,
  };
}

function signaturesOf({ kernels, executable, waveSize }: AssemblyCode): Signatures {
  return {
    launch({ launch, kernel: onShow }) {
      if (isUnavailable(executable)) throw new InputError(asClause(executable.unavailable));
      const kernel = kernels.find(({ name }) => name === (launch?.kernel ?? onShow)) ?? kernels.at(0);
      // The emulator says what is wrong with a launch for a shader, or for a kernel that is not there.
      if (launch && (!kernel || (launch.kernel ?? kernel.name) !== kernel.name)) return launch;
      if (!kernel) throw new InputError('nothing in a shader’s assembly says what its inputs are, so write a launch');
      return { ...launchOf(kernel, launch, executable), waveSize: launch?.waveSize ?? waveSize };
    },
    argumentNames: (kernel) => kernels.find(({ name }) => name === kernel)?.args?.map(({ name }) => name) ?? [],
  };
}

function openMir(text: string, cpu: string | undefined): Opening {
  const irText = irOfMirFile(text);
  const ir = irText === undefined ? undefined : openModule(irText);
  const module = ir?.module(0) ?? { unavailable: 'Machine IR needs its module’s IR to run, and this file has none.' };
  const { code, statedCpu, checksWaits } = readMirFile(text, module, cpu);
  const isAllocated = code.functionNames.some((name) => code.functionNamed(name)?.summary);
  const unchecked = checksWaits ? 'hazards' : 'waits or hazards';
  const refusing: Signatures = {
    launch() {
      throw new InputError(isUnavailable(module) ? asClause(module.unavailable) : '');
    },
    argumentNames: () => [],
  };
  return {
    code,
    steps: new CodeSteps(code, { ir, signatures: isUnavailable(module) ? refusing : undefined }),
    description: 'LLVM machine IR',
    firstFunction: code.functionNames.find((name) =>
      code.functionNamed(name)?.effects.some((effects) => effects?.mnemonic === 's_endpgm'),
    ),
    statedCpu,
    diagnostics:
      ir && isAllocated
        ? [note(`the file does not say which passes have run, so a run does not check ${unchecked}`)]
        : [],
  };
}

function note(message: string): Diagnostic {
  return { severity: 'note', message };
}
