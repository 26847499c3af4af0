import { ChevronLeft, ChevronRight, Pause, Play } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { IconButton } from './IconButton.tsx';

interface PlayerProps {
  /** What one position is, for the buttons' names: `pass`, `instruction`. */
  readonly unit: string;
  readonly position: number;
  readonly last: number;
  readonly intervalMs: number;
  readonly onSeek: (position: number) => void;
  readonly children?: ReactNode;
}

/** Back, play, forward and a scrubber, over the positions from 0 to `last`. */
export function Player({ unit, position, last, intervalMs, onSeek, children }: PlayerProps): ReactNode {
  const [playing, setPlaying] = useState(false);
  const advance = useEffectEvent(() => (position < last ? onSeek(position + 1) : setPlaying(false)));
  useEffect(() => {
    if (!playing) return undefined;
    const timer = setInterval(advance, intervalMs);
    return () => clearInterval(timer);
  }, [playing, intervalMs]);

  const seek = (target: number): void => {
    setPlaying(false);
    onSeek(Math.min(Math.max(target, 0), last));
  };
  const togglePlaying = (): void => {
    if (!playing && position === last) onSeek(0);
    setPlaying(!playing);
  };
  return (
    <div className="bar player">
      <IconButton icon={ChevronLeft} label={`Previous ${unit}`} onClick={() => seek(position - 1)} />
      <IconButton
        icon={playing ? Pause : Play}
        label={playing ? 'Pause' : `Play, one ${unit} at a time`}
        onClick={togglePlaying}
      />
      <IconButton icon={ChevronRight} label={`Next ${unit}`} onClick={() => seek(position + 1)} />
      <input
        type="range"
        className="slider"
        aria-label={`Current ${unit}`}
        max={last}
        value={position}
        onChange={(event) => seek(event.target.valueAsNumber)}
      />
      {children}
    </div>
  );
}
