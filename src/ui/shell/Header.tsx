import { CircleHelp, Link, SunMoon } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../controls/IconButton.tsx';
import { Menu } from '../controls/Menu.tsx';
import { PipelinePicker } from '../pipeline/PipelinePicker.tsx';
import { TargetPicker } from '../pipeline/TargetPicker.tsx';
import { useSession } from '../state/session.ts';
import { copyLink } from '../state/share.ts';
import { toggleTheme } from '../state/theme.ts';
import { EXAMPLE_COMMANDS, LESSON_COMMANDS, OPEN_COMMANDS, showDialog, TEACHING_COMMANDS } from './commands.ts';

export function Header(): ReactNode {
  const showsDump = useSession((session) => session.dump !== null);
  const machineCode = useSession((session) => session.summary?.machineCode);
  return (
    <header className="page-header">
      <h1>
        <img src="./icon.svg" alt="" width={20} height={20} />
        <span>Reconverge</span>
      </h1>
      <Menu items={EXAMPLE_COMMANDS}>
        <button className="btn">Examples</button>
      </Menu>
      <Menu items={[...LESSON_COMMANDS, ...TEACHING_COMMANDS]}>
        <button className="btn">Lessons</button>
      </Menu>
      <Menu items={OPEN_COMMANDS}>
        <button className="btn">Open</button>
      </Menu>
      <button className="btn" onClick={() => showDialog('my-work')}>
        My work
      </button>
      <div className="header-options">
        {!showsDump && !machineCode?.namesProcessor && <TargetPicker />}
        {!showsDump && !machineCode && <PipelinePicker />}
      </div>
      <div className="header-actions">
        <button className="btn filled" title="Copy a link to this exact view" onClick={() => void copyLink()}>
          <Link />
          Share
        </button>
        <IconButton icon={SunMoon} label="Switch theme" onClick={toggleTheme} />
        <IconButton icon={CircleHelp} label="Help and shortcuts" onClick={() => showDialog('help')} />
      </div>
    </header>
  );
}
