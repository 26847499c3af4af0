/** Getting files from the user, by a dialog or a drop. */
import { counted } from '../controls/words.ts';
import { openLaunch } from './launch.ts';
import { openFiles } from './open.ts';

export function pickFiles(
  kind: 'files' | 'folder',
  open: (files: readonly File[], name: string) => Promise<void> = openFiles,
): void {
  pick({ multiple: true, webkitdirectory: kind === 'folder' }, (files) => {
    const folder = files.at(0)?.webkitRelativePath.split('/')[0];
    void open(files, folder || nameOf(files));
  });
}

export function pickLaunch(): void {
  pick({ accept: '.json' }, ([file]) => void openLaunch(file));
}

function pick(
  options: Partial<Pick<HTMLInputElement, 'accept' | 'multiple' | 'webkitdirectory'>>,
  use: (files: File[]) => void,
): void {
  const input = Object.assign(document.createElement('input'), { type: 'file' }, options);
  input.addEventListener('change', () => use(Array.from(input.files ?? [])));
  input.click();
}

export async function openDropped(transfer: DataTransfer): Promise<void> {
  const entry = transfer.items.length === 1 ? transfer.items[0].webkitGetAsEntry() : null;
  if (entry?.isDirectory) return openFiles(await filesIn(entry as FileSystemDirectoryEntry), entry.name);
  const files = Array.from(transfer.files);
  return openFiles(files, nameOf(files));
}

function nameOf(files: readonly File[]): string {
  return files.length === 1 ? files[0].name : counted(files.length, 'file');
}

/** A reader hands out a folder's entries in batches, and then an empty one. */
async function filesIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const reader = folder.createReader();
  const files: File[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    for (const entry of batch.filter((candidate): candidate is FileSystemFileEntry => candidate.isFile)) {
      files.push(await new Promise((resolve, reject) => entry.file(resolve, reject)));
    }
  }
}
