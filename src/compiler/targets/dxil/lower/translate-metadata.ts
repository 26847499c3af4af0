/**
 * Writes the metadata that makes a module a shader: its model, its entry points with their flags, and its resources.
 *
 * It reads resources and flags from the intrinsics, so it must run before `dxil-op-lower`.
 *
 * Upstream counterparts: `DXILTranslateMetadata` and the analyses that it uses. Clang declares no signatures.
 * An entry point gets the flags of the whole module, which is what DXC's validator compares them with.
 */
import { i64Constant } from '../../../ir/constants.ts';
import type { Func } from '../../../ir/function.ts';
import { listOf, tupleOf, type Field } from '../../../ir/metadata-fields.ts';
import { stringMetadata, tupleMetadata, type MetadataNode } from '../../../ir/metadata.ts';
import type { Module } from '../../../ir/module.ts';
import { STAGES, type ShaderInterface, type ShaderStage } from '../../../ir/shader/interface.ts';
import type { PassContext } from '../../../pass/pass.ts';
import { counted } from '../../../pass/wording.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { shaderFlagBit, STAGE_PREFIXES } from '../enumerations.ts';
import { EntryProperty } from '../shader.ts';
import { entryStage, readTriple, requiredStage } from '../../../ir/shader/triple.ts';
import { loweringPass } from './lowering-pass.ts';
import { resourceLists } from './resources/resource-metadata.ts';
import { boundResources } from './resources/bound-resources.ts';
import { shaderFlags } from './shader-flags.ts';
import { declaredInterface } from '../../../ir/shader/metadata.ts';
import { defined } from '../../../support/assert.ts';
import { signaturesNode } from '../signatures/metadata.ts';
import { elementsOf, settleSignatures } from '../signatures/signatures.ts';
import { shaderForm } from '../description.ts';

const WAVE_SIZE_MINOR = 6;
const WAVE_SIZE_RANGE_MINOR = 8;

export const dxilTranslateMetadata = loweringPass({
  name: 'dxil-translate-metadata',
  summary: "Describe the shader, its entry points and its resources in DXIL's metadata",
  explanation:
    'Modern IR says what kind of shader it is in the triple, in function attributes and in the types of its handles. ' +
    'DXIL says it all in named metadata, which is what the runtime and the driver read. This pass writes that ' +
    'metadata, with flags for the optional hardware features that the code uses.',
  run(module, context) {
    if (shaderForm(module) === 'dxil') context.missed('The module already describes its entry points');
    else describeShader(module, context);
    renameBranchHints(module, context);
  },
});

function describeShader(module: Module, context: PassContext): void {
  const stage = requiredStage(module);
  const { major, minor } = readTriple(module);
  const entries = module.definitions().filter((fn) => entryStage(fn) !== undefined);
  if (stage !== 'library') checkSoleEntry(entries, stage);

  const shader = defined(declaredInterface(module), "a shader's interface");
  const signatures = settleSignatures(shader);
  const resources = boundResources(module);
  const flags = shaderFlags(module, { entries, shader, signatures, resources });
  const elements = signaturesNode(elementsOf(signatures.inputs), elementsOf(signatures.outputs));
  const lists = resourceLists(module, resources);
  const bits = flags.reduce((sum, flag) => sum | shaderFlagBit(flag), 0n);
  const flagFields = bits === 0n ? [] : [EntryProperty.flags, i64Constant(bits)];
  const record = (fn: Func | null, properties: readonly Field[]): MetadataNode =>
    tupleOf([fn, fn?.name ?? '', elements, lists, listOf(properties)]);
  const records =
    stage === 'library'
      ? [record(null, flagFields), ...entries.map((fn) => record(fn, [...stageFields(fn), ...groupFields(fn)]))]
      : entries.map((fn) => record(fn, [...flagFields, ...groupFields(fn)]));

  if (lists) module.namedMetadata.set('dx.resources', [lists]);
  module.namedMetadata.set('dx.shaderModel', [tupleOf([prefixOf(stage), major, minor])]);
  module.namedMetadata.set('dx.version', [tupleOf([1, major === 6 ? minor : 0])]);
  module.namedMetadata.set('dx.entryPoints', records);
  module.touch();
  const contents = `${counted(entries.length, 'entry point')} and ${counted(resources.length, 'resource')}`;
  context.remark(`Described a ${prefixOf(stage)}_${major}_${minor} shader with ${contents}`, ...entries);
  if (flags.length > 0) context.remark(`Set the shader flags ${flags.join(', ')}`);
}

function prefixOf(stage: ShaderStage | undefined): string {
  return [...STAGE_PREFIXES].find(([, each]) => each === stage)?.[0] ?? 'lib';
}

function checkSoleEntry([entry, second]: readonly (Func | undefined)[], stage: ShaderStage): void {
  if (second) throw new InputError('Non-library shader: One and only one entry expected', second.origin.span);
  if (entry && entryStage(entry) !== stage) {
    const declared = `Shader stage '${prefixOf(entryStage(entry))}' for entry '${entry.name}'`;
    throw new InputError(`${declared} different from specified target profile '${stage}'`, entry.origin.span);
  }
}

function stageFields(entry: Func): Field[] {
  return [EntryProperty.stage, STAGES.findIndex((stage) => stage === entryStage(entry))];
}

function groupFields(entry: Func): Field[] {
  const shader = declaredInterface(entry.module, entry);
  if (shader?.stage !== 'compute') return [];
  return [EntryProperty.groupSize, tupleOf(shader.groupSize ?? [0, 0, 0]), ...waveSizeFields(entry, shader)];
}

/** 0 stands for a size that is left out. */
function waveSizeFields(entry: Func, { waveSizes, model: { minor } }: ShaderInterface): Field[] {
  if (!waveSizes) return [];
  const { least, most, preferred = 0 } = waveSizes;
  if (minor >= WAVE_SIZE_RANGE_MINOR) {
    return [EntryProperty.waveSizeRange, tupleOf([least, most === least ? 0 : most, preferred])];
  }
  const needed = most === least ? WAVE_SIZE_MINOR : WAVE_SIZE_RANGE_MINOR;
  if (minor < needed) throw new InputError(`this "hlsl.wavesize" needs shader model 6.${needed}`, entry.origin.span);
  return [EntryProperty.waveSize, tupleOf([least])];
}

/** `[branch]` and `[flatten]`. */
function renameBranchHints(module: Module, context: PassContext): void {
  const renamed = new Map<MetadataNode, MetadataNode>();
  for (const { terminator } of module.definitions().flatMap((fn) => [...fn.blocks])) {
    const hint = terminator.attachment('hlsl.controlflow.hint');
    if (!hint) continue;
    const node =
      renamed.get(hint) ?? tupleMetadata([stringMetadata('dx.controlflow.hints'), ...hint.operands.slice(1)]);
    renamed.set(hint, node);
    terminator.setAttachment('hlsl.controlflow.hint', undefined);
    terminator.setAttachment('dx.controlflow.hints', node);
    context.remark("Gave a [branch] or [flatten] hint DXIL's name for it", terminator);
  }
}
