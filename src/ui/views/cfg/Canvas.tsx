import type { ReactNode } from 'react';
import type { Drawing } from '../../../protocol/index.ts';
import { counted } from '../../controls/words.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { CanvasTools } from './CanvasTools.tsx';
import { Legend } from './Legend.tsx';
import { Scene } from './Scene.tsx';
import { Viewport, type Sight } from './Viewport.tsx';

/** Below these even the names are unreadable. A block without its code has no room to enlarge its name. */
const LEGIBLE_SCALE = { withCode: 0.26, namesOnly: 0.7 };

interface CanvasProps {
  readonly drawing: Drawing;
  readonly functionName: string;
  /** Asks for lines that a long block leaves out. */
  readonly onReveal: (ids: readonly number[]) => void;
  readonly layer?: (sight: Sight) => ReactNode;
}

export function Canvas({ drawing, functionName, onReveal, layer }: CanvasProps): ReactNode {
  const legibleScale = useWorkspace(({ namesOnly }) => LEGIBLE_SCALE[namesOnly ? 'namesOnly' : 'withCode']);
  return (
    <>
      <Viewport
        drawing={drawing}
        label={`Control-flow graph of @${functionName}: ${counted(drawing.blocks.length, 'block')}`}
        subject={{ functionName, legibleScale }}
        scene={(sight) => <Scene drawing={drawing} onReveal={onReveal} {...sight} />}
        layer={layer}
        tools={(controls) => <CanvasTools drawing={drawing} name={functionName} {...controls} />}
      />
      <Legend drawing={drawing} />
    </>
  );
}
