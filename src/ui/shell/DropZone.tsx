import { useState, type DragEvent, type ReactNode } from 'react';
import { openDropped } from '../state/choose-files.ts';

/** The whole page takes dropped files. It listens in the capture phase, so that the editor never sees them. */
export function DropZone({ children }: { readonly children: ReactNode }): ReactNode {
  const [hovering, setHovering] = useState<'files' | 'image' | null>(null);
  const claim = (event: DragEvent): boolean => {
    if (!event.dataTransfer.types.includes('Files')) return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  };
  const drop = (event: DragEvent): void => {
    setHovering(null);
    const texture = (event.target as Element).closest<HTMLElement>('[data-texture]')?.dataset.texture;
    if (claim(event)) void openDropped(event.dataTransfer, texture);
  };
  // The hint would cover the textures that an image can be aimed at.
  const hover = (event: DragEvent): void => {
    const isImage = Array.from(event.dataTransfer.items).some(({ type }) => type.startsWith('image/'));
    setHovering(claim(event) ? (isImage ? 'image' : 'files') : null);
  };
  return (
    <div
      className="pane"
      data-dragged={hovering}
      onDragOverCapture={hover}
      onDragLeave={(event) => !event.relatedTarget && setHovering(null)}
      onDropCapture={drop}
    >
      {children}
      {hovering === 'files' && (
        <div className="drop-hint" onDragLeave={() => setHovering(null)}>
          Drop HLSL, GLSL, IR, a .dxil or .cso container, a pass dump, a launch file, or a folder of shaders or of steps
        </div>
      )}
    </div>
  );
}
