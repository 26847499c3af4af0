import { RotateCcw } from 'lucide-react';
import { useLayoutEffect, useRef, type ReactNode } from 'react';
import type { TextureSlot } from '../../../protocol/index.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { pickImage } from '../../state/choose-files.ts';
import { replaceLaunch } from '../../state/launch.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { putImage } from './images.ts';
import { withSetting } from './launch-settings.ts';

export function TextureEditor({ slot, isSet }: { readonly slot: TextureSlot; readonly isSet: boolean }): ReactNode {
  const { name, size, thumbnail } = slot;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    canvas.current?.getContext('2d')?.putImageData(new ImageData(thumbnail.pixels, ...thumbnail.size), 0, 0);
  }, [thumbnail]);
  const reset = (): void =>
    replaceLaunch(
      withSetting(useWorkspace.getState().launch, 'textures', name, undefined),
      `The image is out of ${name}.`,
    );
  return (
    <div className="texture" data-texture={name}>
      <button aria-label={`Choose an image for ${name}`} onClick={() => pickImage((file) => void putImage(file, name))}>
        <canvas ref={canvas} width={thumbnail.size[0]} height={thumbnail.size[1]} />
        <code className="truncated">{name}</code>
        <span className="truncated">{isSet ? size.join(' × ') : 'Drop or choose an image'}</span>
      </button>
      {isSet && <IconButton icon={RotateCcw} label={`Reset ${name}`} onClick={reset} />}
    </div>
  );
}
