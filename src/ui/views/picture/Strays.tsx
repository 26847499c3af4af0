import { useMemo, type ReactNode } from 'react';
import type { ShaderInputs, StraySetting } from '../../../protocol/index.ts';
import { Menu } from '../../controls/Menu.tsx';
import { asSentence } from '../../controls/words.ts';
import { replaceLaunch } from '../../state/launch.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { settingsOf, withSetting } from './launch-settings.ts';

/** What the launch sets and the shader has no place for. It is kept, since the name may be in the middle of an edit. */
export function Strays({ inputs }: { readonly inputs: ShaderInputs }): ReactNode {
  return inputs.strays.map((stray) => <Stray key={`${stray.section} ${stray.name}`} stray={stray} inputs={inputs} />);
}

function Stray({ stray, inputs }: { readonly stray: StraySetting; readonly inputs: ShaderInputs }): ReactNode {
  const { section, name, problem } = stray;
  const launch = useWorkspace((workspace) => workspace.launch);
  const entries = useMemo(() => settingsOf(launch)[section] ?? {}, [launch, section]);
  const fitting =
    section === 'textures'
      ? inputs.textures
      : inputs.constants.filter(({ values }) => values.length === [entries[name]].flat().length);
  const without = (): string | null => withSetting(launch, section, name, undefined);
  const heirs = fitting
    .filter((other) => !Object.hasOwn(entries, other.name))
    .map((other) => ({
      title: other.name,
      run: () => replaceLaunch(withSetting(without(), section, other.name, entries[name]), `${other.name} has it now.`),
    }));
  return (
    <p className="band" data-tone="info" role="status">
      <span>{asSentence(problem)}</span>
      {heirs.length > 0 && (
        <Menu items={heirs}>
          <button className="text-button">Give it to…</button>
        </Menu>
      )}
      <button className="text-button" onClick={() => replaceLaunch(without(), `The launch no longer sets ${name}.`)}>
        Forget it
      </button>
    </p>
  );
}
