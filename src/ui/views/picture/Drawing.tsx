import { useMemo, useState, type ReactNode } from 'react';
import type { PictureChannels } from '../../../formats/picture.ts';
import type { PictureFrame, PictureSize, Point, Probe } from '../../../protocol/index.ts';
import { Select } from '../../controls/Select.tsx';
import { useTouchScreen } from '../../controls/useTouchScreen.ts';
import { notify } from '../../state/notices.ts';
import { stepPixel } from '../../state/picture.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { cssColour } from './colours.ts';
import { spellPixel } from './layers.ts';
import { Legend } from './Legend.tsx';
import { OVERLAYS } from './overlays.ts';
import { channelChoices, paint } from './paint.ts';
import { Stage } from './Stage.tsx';

const SIZES: readonly PictureSize[] = [
  [32, 32],
  [64, 64],
  [128, 128],
  [256, 256],
  [512, 512],
  [1024, 1024],
  [192, 128],
  [384, 256],
  [768, 512],
  [640, 360],
];

const CHANNEL_TITLES: Record<PictureChannels, string> = {
  rgb: 'RGB',
  rgba: 'RGBA',
  r: 'Red',
  g: 'Green',
  b: 'Blue',
  a: 'Alpha',
};

interface DrawingProps {
  readonly frame: PictureFrame;
  /** The one that the frame was drawn with. */
  readonly probe: Probe | null;
  /** Stands beside the picture. */
  readonly aside: ReactNode;
  /** Further buttons. */
  readonly children: ReactNode;
}

/** A picture with its legend, the reading of one pixel, and the choices of what to show. */
export function Drawing({ frame, probe, aside, children }: DrawingProps): ReactNode {
  const { width, height, image, threads } = frame;
  const wanted = useWorkspace((workspace) => workspace.pictureChannels);
  const name = useWorkspace((workspace) => workspace.sourceName?.replace(/^.*\/|\..*$/g, '') || 'picture');
  const choices = channelChoices(image);
  const channels = choices.includes(wanted) ? wanted : 'rgb';
  const kind = probe?.kind ?? 'none';
  const overlay = useMemo(() => frame.probed && OVERLAYS[kind].render?.(frame.probed, frame), [frame, kind]);
  const painted = useMemo(() => paint(frame, channels, overlay), [frame, channels, overlay]);

  const inside = (point: Point | null): Point | null => (point && point.x < width && point.y < height ? point : null);
  const [pointedAt, setPointed] = useState<Point | null>(null);
  const [pointed, chosen] = [inside(pointedAt), inside(useWorkspace((workspace) => workspace.pixel))];
  const isTouch = useTouchScreen();
  const absence = threads ? 'not written' : 'discarded';
  const canStep = ({ x, y }: Point): boolean => threads?.[y * width + x] !== -1;
  const choose = ({ x, y }: Point): void => {
    if (canStep({ x, y })) return stepPixel({ x, y, thread: threads?.[y * width + x] });
    const text =
      frame.progress < 1
        ? 'No thread has written this texel yet. Try again when the picture is whole.'
        : 'No thread wrote this texel, so there is no wave to step through.';
    notify({ tone: 'info', text, leavesWithDocument: true });
  };
  const read = pointed ?? chosen;
  const at = read ? read.y * width + read.x : 0;
  const [red, green, blue] = painted.pixels.subarray(4 * at);

  return (
    <>
      <div className="picture-row">
        <Stage
          frame={frame}
          pixels={painted.pixels}
          name={name}
          pointed={pointed}
          chosen={chosen}
          onPoint={setPointed}
          onChoose={choose}
        >
          {children}
        </Stage>
        {aside}
      </div>
      <Legend entries={overlay?.legend ?? []} painted={painted} absence={absence} />
      <div className="bar picture-bar">
        <p className="picture-reading spacer truncated" role="status" aria-label="Pixel">
          {read ? (
            <>
              <i style={{ background: cssColour([red, green, blue]) }} />
              <span className="muted">{`(${read.x}, ${read.y})`}</span> {spellPixel(image, at, absence)}{' '}
              <span className="muted">{overlay?.readAt(at)}</span>
            </>
          ) : (
            <span className="picture-hint">
              {isTouch ? 'Tap a pixel to read it' : 'Click a pixel to step through its wave'}
            </span>
          )}
        </p>
        {isTouch && pointed && canStep(pointed) && (
          <button className="text-button" onClick={() => choose(pointed)}>
            Step it
          </button>
        )}
        {frame.outputs.length > 1 && (
          <Select
            label="Output"
            value={frame.output}
            options={frame.outputs.map(({ key, title }) => [key, title] as const)}
            onChange={(pictureOutput) => updateWorkspace({ pictureOutput })}
          />
        )}
        {choices.length > 1 && (
          <Select
            label="Channels"
            value={channels}
            options={choices.map((choice) => [choice, CHANNEL_TITLES[choice]] as const)}
            onChange={(pictureChannels) => updateWorkspace({ pictureChannels })}
          />
        )}
        <SizeChoice frame={frame} />
      </div>
    </>
  );
}

function SizeChoice({ frame: { width, height, isSizeFixed } }: { readonly frame: PictureFrame }): ReactNode {
  const size = useWorkspace((workspace) => workspace.pictureSize);
  const titleOf = (each: PictureSize): string => each.join(' × ');
  if (isSizeFixed) {
    return (
      <span className="muted picture-size" title="Your launch gives the size">
        {titleOf([width, height])}
      </span>
    );
  }
  const sizes = new Map([...SIZES, size].map((each) => [titleOf(each), each]));
  const resize = (title: string): void =>
    updateWorkspace({ pictureSize: [...(sizes.get(title) ?? size)], pixel: null });
  return (
    <Select
      label="Picture size"
      value={titleOf(size)}
      options={[...sizes.keys()].map((title) => [title, title] as const)}
      onChange={resize}
    />
  );
}
