import { useMemo, type ReactNode } from 'react';
import type { ShaderInputs } from '../../../protocol/index.ts';
import { counted } from '../../controls/words.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { ConstantEditor } from './ConstantEditor.tsx';
import { settingsOf } from './launch-settings.ts';
import { TextureEditor } from './TextureEditor.tsx';

/** The shader's constants and textures. What is changed here goes into the document's launch. */
export function InputsPanel({
  inputs: { constants, textures, omitted },
}: {
  readonly inputs: ShaderInputs;
}): ReactNode {
  const launch = useWorkspace((workspace) => workspace.launch);
  const settings = useMemo(() => settingsOf(launch), [launch]);
  const buffers = [...new Set(constants.map(({ buffer }) => buffer))];
  return (
    <div className="picture-inputs" role="group" aria-label="Constants and textures">
      {textures.length > 0 && (
        <section>
          <p className="picture-inputs-title">Textures</p>
          {textures.map((slot) => (
            <TextureEditor key={slot.name} slot={slot} isSet={Object.hasOwn(settings.textures ?? {}, slot.name)} />
          ))}
        </section>
      )}
      {buffers.map((buffer) => (
        <section key={buffer}>
          <p className="picture-inputs-title truncated">{buffer}</p>
          {constants
            .filter((field) => field.buffer === buffer)
            .map((field) => (
              <ConstantEditor key={field.name} field={field} setting={settings.constants?.[field.name]} />
            ))}
        </section>
      ))}
      {omitted > 0 && <p className="muted">The launch can set {counted(omitted, 'more constant')} by name.</p>}
    </div>
  );
}
