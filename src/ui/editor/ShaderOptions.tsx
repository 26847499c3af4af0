import { ChevronDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import type { ShaderSummary } from '../../protocol/index.ts';
import { Select } from '../controls/Select.tsx';
import { asSentence } from '../controls/words.ts';
import { useFlagsError } from '../pipeline/choice.ts';
import { pickIncludes } from '../state/choose-files.ts';
import { useSession } from '../state/session.ts';
import { chooseEntry, setShaderOptions, stageOf, STAGES, useShaderOptionsOpen } from '../state/shader-options.ts';
import { useWorkspace } from '../state/workspace.ts';

const INFERRED = '';
const MINOR_VERSIONS = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const PROFILES = [...STAGES].flatMap(([stage, prefix]) =>
  MINOR_VERSIONS.map((minor) => [`${prefix}_6_${minor}`, `${prefix}_6_${minor}`, `A ${stage} shader`] as const),
);
const VULKAN_STAGES = [...STAGES].map(
  ([stage, prefix]) => [`${prefix}_6_8`, stage === 'pixel' ? 'fragment' : stage] as const,
);

/** One button that says what is being compiled, and opens on the ways to change that. */
export function ShaderOptions({ shader }: { readonly shader: ShaderSummary }): ReactNode {
  const isOpen = useShaderOptionsOpen();
  const isInvalid = useFlagsError() !== undefined;
  // While there are errors nothing is inferred, and the title stays as it last compiled.
  const compiled = useSession((session) => session.summary?.shader);
  const hasFlags = useWorkspace(({ defines, flags }) => /\S/.test(defines + flags));
  const { entry, profile } = compiled ?? shader;
  const subject = entry ? `${entry} · ${profile}` : compiled ? 'No entry point' : 'Options';
  const title = hasFlags ? `${subject} + flags` : subject;
  return (
    <Popover.Root open={isOpen} onOpenChange={(open) => useShaderOptionsOpen.setState(open)}>
      <Popover.Trigger
        className="btn shader-button"
        aria-label={`Shader options: ${title}`}
        title="The entry point, profile, defines and flags"
        data-invalid={isInvalid}
      >
        <span className="truncated">{title}</span>
        <ChevronDown />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="floating shader-options"
          aria-label="Shader options"
          align="start"
          sideOffset={4}
          collisionPadding={8}
        >
          <Fields shader={shader} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Fields({ shader }: { readonly shader: ShaderSummary }): ReactNode {
  const entry = useWorkspace((workspace) => workspace.entry);
  const profile = useWorkspace((workspace) => workspace.profile);
  const error = useFlagsError();
  const isListed = entry === null || shader.entryPoints.some(({ name }) => name === entry);
  const entryPoints = isListed ? shader.entryPoints : [...shader.entryPoints, { name: entry, stage: undefined }];
  const isHlsl = shader.language === undefined;
  const hasPreprocessor = shader.language !== 'SPIR-V';
  const profiles = isHlsl ? PROFILES : VULKAN_STAGES;
  const inferred = isHlsl ? stageOf(shader.profile) && `${stageOf(shader.profile)}, ${shader.profile}` : shader.profile;
  const stageLabel = isHlsl ? 'Stage and profile' : 'Stage';
  const otherProfile =
    profile === null || profiles.some(([name]) => name === profile) ? [] : [[profile, profile] as const];
  const pickEntry = (name: string): void => {
    const chosen = entryPoints.find((each) => each.name === name);
    if (chosen) chooseEntry(chosen);
    else setShaderOptions({ entry: null });
  };
  return (
    <>
      <span className="muted">Entry point</span>
      <Select
        label="Entry point"
        value={entry ?? INFERRED}
        options={[
          [INFERRED, entry === null && shader.entry ? `Auto (${shader.entry})` : 'Auto'],
          ...entryPoints.map(({ name, stage }) => [name, stage ? `${name} (${stage})` : name] as const),
        ]}
        onChange={pickEntry}
      />
      <span className="muted">{stageLabel}</span>
      <Select
        label={stageLabel}
        value={profile ?? INFERRED}
        options={[
          [INFERRED, profile === null && inferred ? `Auto (${inferred})` : 'Auto'],
          ...otherProfile,
          ...profiles,
        ]}
        onChange={(chosen) => setShaderOptions({ profile: chosen || null })}
      />
      {hasPreprocessor && <TextOption name="defines" label="Defines" example="SHADOWS LIGHTS=4" />}
      <TextOption
        name="flags"
        label={isHlsl ? 'DXC flags' : 'Flags'}
        example={isHlsl ? '-HV 2018 -I include' : '-spec 0=16'}
      />
      {error && <p className="pipeline-error">{asSentence(error.message)}</p>}
      {hasPreprocessor && (
        <p>
          <button className="text-button" onClick={() => pickIncludes()}>
            Add files to include…
          </button>
        </p>
      )}
    </>
  );
}

interface TextOptionProps {
  readonly name: 'defines' | 'flags';
  readonly label: string;
  readonly example: string;
}

function TextOption({ name, label, example }: TextOptionProps): ReactNode {
  const value = useWorkspace((workspace) => workspace[name]);
  return (
    <label>
      <span className="muted">{label}</span>
      <input
        className="text-field"
        spellCheck={false}
        autoCapitalize="off"
        placeholder={`such as ${example}`}
        value={value}
        onChange={(event) => setShaderOptions({ [name]: event.target.value })}
      />
    </label>
  );
}
