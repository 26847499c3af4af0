import type { ReactNode } from 'react';
import { Select } from '../controls/Select.tsx';
import { useSession } from '../state/session.ts';
import { updateWorkspace, useWorkspace } from '../state/workspace.ts';

const FOLLOW_TRIPLE = '';

export function TargetPicker(): ReactNode {
  const targets = useSession((session) => session.catalog?.targets);
  const resolved = useSession((session) => session.summary?.resolved);
  const chosen = useWorkspace((workspace) => workspace.target);
  const chosenWaveSize = useWorkspace((workspace) => workspace.waveSize);
  const isMachineCode = useSession((session) => session.summary?.machineCode !== undefined);
  if (!targets) return null;

  const waveSizes = targets.find(({ name }) => name === (chosen ?? resolved?.target))?.waveSizes ?? [];
  const automatic = chosen === null && resolved?.target ? `Auto (${resolved.target})` : 'Auto';
  const families = [...new Set(targets.map(({ family }) => family))];
  const newestFirst = targets.toSorted((a, b) => families.indexOf(b.family) - families.indexOf(a.family));
  // The closed picker shows the chosen row, which has no room for a product's name.
  const rows = newestFirst.map(
    ({ name, product, family }) => [name, product && name !== chosen ? `${name} · ${product}` : name, family] as const,
  );
  return (
    <span className="field">
      <span>Target</span>
      <Select
        label="Target"
        value={chosen ?? FOLLOW_TRIPLE}
        options={[[FOLLOW_TRIPLE, automatic], ...rows]}
        onChange={(target) => updateWorkspace({ target: target === FOLLOW_TRIPLE ? null : target, waveSize: null })}
      />
      {waveSizes.length > 1 && !isMachineCode && (
        <Select
          label="Wave size"
          value={String(chosenWaveSize ?? resolved?.waveSize ?? waveSizes[0])}
          options={waveSizes.map((size) => [String(size), `wave${size}`] as const)}
          onChange={(size) => updateWorkspace({ waveSize: size === '32' ? 32 : 64 })}
        />
      )}
    </span>
  );
}
