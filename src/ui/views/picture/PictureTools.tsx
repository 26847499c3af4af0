import type { ReactNode } from 'react';
import { PICTURE_OVERLAYS } from '../../../formats/picture.ts';
import { Select } from '../../controls/Select.tsx';
import { usePictureKind } from '../../state/picture.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { OVERLAYS } from './overlays.ts';

export default function PictureTools(): ReactNode {
  const overlay = useWorkspace((workspace) => workspace.pictureOverlay);
  const kind = usePictureKind();
  if (kind === undefined || kind === 'vertices') return null;
  return (
    <Select
      label="Picture overlay"
      value={overlay}
      options={PICTURE_OVERLAYS.map((name) => [name, OVERLAYS[name].title, OVERLAYS[name].group] as const)}
      onChange={(pictureOverlay) => updateWorkspace({ pictureOverlay })}
    />
  );
}
