import { useState, type DragEvent, type ReactNode } from 'react';
import { openDropped } from '../state/choose-files.ts';

/** The whole page takes dropped files. It listens in the capture phase, so that the editor never sees them. */
export function DropZone({ children }: { readonly children: ReactNode }): ReactNode {
  const [hovering, setHovering] = useState(false);
  const claim = (event: DragEvent): boolean => {
    if (!event.dataTransfer.types.includes('Files')) return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  };
  const drop = (event: DragEvent): void => {
    setHovering(false);
    if (claim(event)) void openDropped(event.dataTransfer);
  };
  return (
    <div className="pane" onDragOverCapture={(event) => setHovering(claim(event))} onDropCapture={drop}>
      {children}
      {hovering && (
        <div className="drop-hint" onDragLeave={() => setHovering(false)}>
          Drop HLSL, IR, a .dxil or .cso container, a pass dump, a launch file, or a folder of shaders or of steps
        </div>
      )}
    </div>
  );
}
