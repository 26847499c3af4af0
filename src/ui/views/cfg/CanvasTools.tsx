import { Diff, Download, FoldVertical, Minus, Plus, Rows4, Scan, Search } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import type { Drawing } from '../../../protocol/index.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { Menu, type MenuItem } from '../../controls/Menu.tsx';
import { SearchList } from '../../controls/SearchList.tsx';
import { download } from '../../controls/download.ts';
import { select } from '../../state/selection.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { dotOf, pngOf, svgBlob } from './export.ts';
import { foldingItems } from './folding.ts';
import { centreOf, type Camera } from './useCamera.ts';
import type { Controls } from './Viewport.tsx';

export const ZOOM_STEP = 1.4;

interface CanvasToolsProps extends Controls {
  readonly drawing: Drawing;
  /** For downloads. */
  readonly name: string;
}

export function CanvasTools({ drawing, selected, camera, name, snapshot }: CanvasToolsProps): ReactNode {
  const [searching, setSearching] = useState(false);
  const namesOnly = useWorkspace((workspace) => workspace.namesOnly);
  const plainGraph = useWorkspace((workspace) => workspace.plainGraph);
  const folding = foldingItems(drawing.blocks, selected);
  return (
    <div className="canvas-tools">
      <ZoomButtons camera={camera} />
      <Popover.Root open={searching} onOpenChange={setSearching}>
        <Popover.Trigger asChild>
          <IconButton icon={Search} label="Find a block" />
        </Popover.Trigger>
        <Popover.Portal>
          <Popover.Content
            className="floating block-search"
            aria-label="Find a block"
            side="left"
            sideOffset={6}
            collisionPadding={8}
          >
            <BlockSearch drawing={drawing} camera={camera} onPick={() => setSearching(false)} />
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>
      <IconButton
        icon={Rows4}
        label="Names only, without the code"
        pressed={namesOnly}
        onClick={() => updateWorkspace({ namesOnly: !namesOnly })}
      />
      <IconButton
        icon={Diff}
        label={plainGraph ? 'Mark what the step changed' : 'Hide the marks of what the step changed'}
        onClick={() => updateWorkspace({ plainGraph: !plainGraph })}
      />
      {folding.length > 0 && (
        <Menu items={folding}>
          <IconButton icon={FoldVertical} label="Fold loops" />
        </Menu>
      )}
      <SaveMenu label="Save the graph" drawing={drawing} name={name} snapshot={snapshot} />
    </div>
  );
}

/** `subject` tells them from those of the CFG beside it. */
export function ZoomButtons({ camera, subject }: { readonly camera: Camera; readonly subject?: string }): ReactNode {
  const on = subject ? ` on the ${subject}` : '';
  return (
    <>
      <IconButton icon={Plus} label={`Zoom in${on}`} onClick={() => camera.zoomBy(ZOOM_STEP)} />
      <IconButton icon={Minus} label={`Zoom out${on}`} onClick={() => camera.zoomBy(1 / ZOOM_STEP)} />
      <IconButton icon={Scan} label={`Fit the ${subject ?? 'graph'}`} onClick={camera.fit} />
    </>
  );
}

type SaveMenuProps = Pick<CanvasToolsProps, 'drawing' | 'name' | 'snapshot'> & { readonly label: string };

export function SaveMenu({ label, drawing, name, snapshot }: SaveMenuProps): ReactNode {
  const saveTikz = async (): Promise<void> =>
    download(new Blob([(await import('./tikz.ts')).tikzOf(drawing)]), `${name}.tex`);
  const exports: MenuItem[] = [
    { title: 'Save as SVG', run: () => download(svgBlob(snapshot()), `${name}.svg`) },
    { title: 'Save as PNG', run: () => void pngOf(snapshot()).then((png) => download(png, `${name}.png`)) },
    { title: 'Save as DOT', run: () => download(new Blob([dotOf(drawing)]), `${name}.dot`) },
    { title: 'Save as TikZ', run: () => void saveTikz() },
  ];
  return (
    <Menu items={exports}>
      <IconButton icon={Download} label={label} />
    </Menu>
  );
}

type BlockSearchProps = Pick<CanvasToolsProps, 'drawing' | 'camera'> & { readonly onPick: () => void };

function BlockSearch({ drawing, camera, onPick }: BlockSearchProps): ReactNode {
  const items = drawing.blocks.map((block) => ({
    title: block.name,
    detail: block.lines.map((line) => line.wholeText ?? line.text).join('; '),
    run: (): void => {
      select(block);
      camera.centreOn(centreOf(block.box), Math.max(camera.transform.k, 1));
    },
  }));
  const elsewhere = drawing.elsewhere.map((block) => ({
    title: block.name,
    detail: 'not drawn',
    run: () => select(block),
  }));
  return <SearchList label="Block name or code" items={[...items, ...elsewhere]} onPick={onPick} />;
}
